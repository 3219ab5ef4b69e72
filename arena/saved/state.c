#include "arena/saved/state.h"
#include "base/clock.h"
#include "base/json/changes.h"
#include "base/memory.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#define VERSION_KEY "\"version\":"
enum {
    CHECKSUM_WIDTH = 17, /* sixteen hexadecimal digits and a space */
    SECONDS_BETWEEN_FLUSHES = 5,
    RESULT_DIGITS = 10,
    NAME_SIZE = 64
};

typedef struct {
    char file[NAME_SIZE], format[NAME_SIZE];
} names;

static names names_of(const ff_state_format *format) {
    names out;
    snprintf(out.file, sizeof out.file, "%s.state", format->job);
    snprintf(out.format, sizeof out.format, "flipforge-%s-state", format->job);
    return out;
}

/* Releases `object`. */
static ff_error *add_line(ff_journal_file *journal, json_t *object) {
    FF_SCOPED char *text = FF_OWN(object ? json_dumps(object, JSON_COMPACT) : NULL);
    json_decref(object);
    char *line = NULL;
    if (!text || asprintf(&line, "%016" PRIx64 " %s", XXH3_64bits(text, strlen(text)), text) < 0)
        return FF_NO_MEMORY();
    ff_error *error = ff_journal_add(journal, line);
    free(line);
    return error;
}

/* NULL if the line is damaged. */
static json_t *parse_line(const char *line) {
    if (strlen(line) < CHECKSUM_WIDTH) return NULL;
    const char *text = line + CHECKSUM_WIDTH;
    if (strtoull(line, NULL, 16) != XXH3_64bits(text, strlen(text))) return NULL;
    return json_loads(text, 0, NULL);
}

typedef struct {
    const ff_state_format *format;
    const ff_state_reader *reader;
    const json_t *wanted; /* the settings to resume with, or NULL */
    bool has_header;
    int version;
    bool refused; /* the reading ended for a reason other than damage */
} reading;

static ff_error *not_ours(const ff_state_format *format) {
    return FF_FAIL("it is damaged, or not a saved %s; use another folder", format->job);
}

static ff_error *take_header(reading *self, json_t *header) {
    const char *format = "";
    json_int_t version = 0;
    json_t *settings = NULL;
    if (json_unpack(header, "{ss sI so}", "format", &format, "version", &version, "settings",
                    &settings) != 0 ||
        strcmp(format, names_of(self->format).format) != 0)
        return not_ours(self->format);
    if (version > self->format->version)
        return FF_FAIL("it has version %lld, newer than this program's %d; upgrade flipforge",
                       version, self->format->version);
    self->version = (int)version;
    if (self->wanted)
        FF_TRY(ff_refuse_changed_settings(settings, self->wanted,
                                          "repeat the first command, or use another folder"));
    const ff_state_reader *reader = self->reader;
    return reader->take_settings ? reader->take_settings(reader->context, settings) : NULL;
}

static ff_error *take_line(void *context, const char *line) {
    reading *self = context;
    json_auto_t *object = parse_line(line);
    bool damaged = !object;
    ff_error *error = NULL;
    if (!self->has_header)
        error = take_header(self, object);
    else if (object && self->reader->take_record)
        error = self->reader->take_record(self->reader->context, object, &damaged);
    self->has_header = true;
    self->refused = error != NULL;
    return error || !damaged ? error : FF_FAIL("the line is damaged");
}

static ff_error *read_lines(reading *self, const char *folder, ff_journal_file *journal) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, names_of(self->format).file));
    ff_error *error = ff_journal_read(journal, path, take_line, self);
    if (journal->damaged && !self->refused) {
        ff_error_free(error);
        error = NULL;
    }
    if (!error && journal->has_tail && !journal->lines) error = not_ours(self->format);
    if (!error) return NULL;
    return FF_WRAP(error, "cannot %s '%s'", self->wanted ? "resume from" : "read", path);
}

ff_error *ff_state_file_read(const char *folder, const ff_state_format *format,
                             const ff_state_reader *reader) {
    reading self = {.format = format, .reader = reader};
    ff_journal_file journal;
    FF_TRY(read_lines(&self, folder, &journal));
    if (self.has_header) return NULL;
    return FF_FAIL("'%s' holds no saved %s; name a folder of %s --out", folder, format->job,
                   format->job);
}

/* Without the state file, a file that the job would write is somebody else's. */
static ff_error *refuse_foreign_files(const char *folder, const ff_state_format *format) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, names_of(format).file));
    if (ff_path_exists(path)) return NULL;
    const char *const outputs[] = {format->output, FF_RESULT_FILE};
    for (size_t i = 0; i < FF_COUNT(outputs); i++) {
        if (!outputs[i]) continue;
        FF_TRY(ff_path_join(path, folder, outputs[i]));
        if (ff_path_exists(path))
            return FF_FAIL("'%s' exists and belongs to no saved %s; use another folder", path,
                           format->job);
    }
    return NULL;
}

/* The lines after a damaged one may be games that cannot be played again. */
static ff_error *keep_damaged_copy(const char *path) {
    char wanted[FF_PATH_MAX + sizeof ".damaged"];
    char copy[FF_PATH_MAX];
    snprintf(wanted, sizeof wanted, "%s.damaged", path);
    FF_TRY(ff_unused_path(wanted, copy));
    char *data = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, SIZE_MAX / 2, &data, &size));
    ff_error *error = ff_file_write(copy, data, size);
    free(data);
    return error;
}

ff_error *ff_state_file_open(ff_state_file *state, const char *folder,
                             const ff_state_format *format, const json_t *settings,
                             const ff_state_reader *reader, const ff_progress *progress) {
    if (!settings) return FF_NO_MEMORY();
    const names own = names_of(format);
    FF_TRY(refuse_foreign_files(folder, format));
    FF_TRY(ff_make_folders(folder));
    FF_TRY(ff_lock_take(&state->lock, folder, own.file, format->job, progress));
    reading self = {.format = format, .reader = reader, .wanted = settings};
    FF_TRY(read_lines(&self, folder, &state->journal));
    if (state->journal.damaged) FF_TRY(keep_damaged_copy(state->journal.path));
    state->was_damaged = state->journal.has_tail;
    state->version = format->version;
    state->old_version = self.version < format->version ? self.version : 0;
    state->flushed = ff_now();
    ff_error *error = NULL;
    if (!self.has_header)
        error = add_line(&state->journal, json_pack("{ss si sO}", "format", own.format, "version",
                                                    format->version, "settings", settings));
    /* Even after a failure, since half a header would bar the folder for good. */
    ff_error *flushing = ff_journal_flush(&state->journal);
    if (error) ff_error_free(flushing);
    return error ? error : flushing;
}

/* Changes the one digit, and the checksum. */
static bool restate_version(char *header, int version) {
    char *stated = strstr(header, VERSION_KEY);
    if (!stated) return false;
    stated[strlen(VERSION_KEY)] = (char)('0' + version);
    const char *text = header + CHECKSUM_WIDTH;
    snprintf(header, CHECKSUM_WIDTH, "%016" PRIx64, XXH3_64bits(text, strcspn(text, "\n")));
    header[CHECKSUM_WIDTH - 1] = ' ';
    return true;
}

/* An older program would take new records for damage, and cut them off. The header is changed in
 * place, since the lock is on this very file. */
static ff_error *raise_version(ff_state_file *state) {
    FILE *stream = fopen(state->journal.path, "r+e");
    if (!stream) return FF_ERRNO("cannot write '%s'", state->journal.path);
    char *header = NULL;
    size_t room = 0;
    const bool written = getline(&header, &room, stream) > CHECKSUM_WIDTH &&
                         restate_version(header, state->version) &&
                         fseek(stream, 0, SEEK_SET) == 0 && fputs(header, stream) >= 0;
    free(header);
    if (fclose(stream) != 0 || !written) return FF_ERRNO("cannot write '%s'", state->journal.path);
    state->old_version = 0;
    return NULL;
}

ff_error *ff_state_file_add(ff_state_file *state, json_t *record) {
    ff_error *error = state->old_version ? raise_version(state) : NULL;
    if (error) json_decref(record);
    FF_TRY(error ? error : add_line(&state->journal, record));
    if (ff_now() < state->flushed + SECONDS_BETWEEN_FLUSHES) return NULL;
    state->flushed = ff_now();
    return ff_journal_flush(&state->journal);
}

void ff_state_file_close(ff_state_file *state) {
    ff_lock_release(&state->lock);
}

ff_error *ff_save_json(const char *folder, const char *name, const json_t *value) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    const size_t layout = JSON_INDENT(2) | JSON_REAL_PRECISION(RESULT_DIGITS);
    FF_SCOPED char *text = FF_OWN(json_dumps(value, layout));
    if (!text) return FF_NO_MEMORY();
    const size_t length = strlen(text);
    text[length] = '\n';
    return ff_file_write(path, text, length + 1);
}
