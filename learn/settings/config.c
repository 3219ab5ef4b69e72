#include "learn/settings/config.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text/plain.h"
#include "base/text/text.h"
#include "exchange/model_file.h"
#include "learn/settings/upgrade.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

#define FORMAT "flipforge-settings"
enum { MAX_LINE = FF_PATH_MAX + 60, MAX_LINES = 2 * FF_MAX_ROUNDS, CHECKSUM_LINE = 64 };

typedef struct {
    ff_text *text;
    const char *folder; /* of the file, with its last slash; may be empty */
    ff_settings *out;
    bool seen[FF_SET_COUNT];
    int pairs;
    int version; /* that the file states, or 0 */
} reading;

/* Takes off quotes, and a comment that follows. */
static ff_error *bare_value(char *value, char **out) {
    const bool quoted = *value == '"' || *value == '\'';
    char *end = quoted ? strchr(value + 1, *value) : value;
    if (!end) return FF_USAGE("the closing quote is missing");
    if (quoted) *end++ = '\0';
    for (char *c = end; *c; c++)
        if (strchr("#;", *c) && (c == end || isspace((unsigned char)c[-1]))) {
            *c = '\0';
            break;
        }
    end = ff_text_trim(end);
    if (quoted && *end) return FF_USAGE("there is text after the closing quote");
    *out = quoted ? value + 1 : end;
    return NULL;
}

static ff_error *take_setting(reading *self, const char *name, const char *value) {
    const ff_upgraded_setting today = ff_upgrade_setting(self->version, name, value);
    if (today.dropped) return NULL;
    value = today.value;
    const ff_setting setting = ff_setting_find(today.name);
    if (setting == FF_SET_COUNT)
        return FF_USAGE("there is no setting '%.60s'; learn --help lists them", name);
    if (self->seen[setting]) return FF_USAGE("%s is given twice", name);
    self->seen[setting] = true;
    if (self->seen[FF_SET_MINUTES] && self->seen[FF_SET_ROUNDS])
        return FF_USAGE("give minutes or rounds, not both");
    char beside[FF_PATH_MAX];
    const bool is_model = setting == FF_SET_MODEL || setting == FF_SET_FEATURES;
    const bool built_in = is_model && ff_model_is_built_in(value);
    const bool is_path = is_model || setting == FF_SET_INIT || setting == FF_SET_OPENINGS;
    if (is_path && !built_in && *value && *value != '/') {
        FF_TRY(ff_path_join(beside, self->folder, value));
        /* A bare name that is not there may be that of a shipped evaluator, such as 0.1.0. */
        const bool is_file_name =
            strchr(value, '/') || (strchr(value, '.') && !isdigit((unsigned char)*value));
        if (ff_path_exists(beside) || is_file_name) value = beside;
    }
    return ff_settings_set(self->out, setting, name, value);
}

/* Files of earlier versions do not name their release. */
static ff_error *imply_release(reading *self, int version) {
    const char *release = ff_release_of_version(version);
    if (!release || self->out->given[FF_SET_RELEASE]) return NULL;
    return ff_settings_set(self->out, FF_SET_RELEASE, "version", release);
}

static ff_error *take_version(reading *self, const char *value) {
    FF_TRY(ff_parse_int("version", value, 1, INT32_MAX, &self->version));
    if (self->version <= FF_SETTINGS_VERSION) return imply_release(self, self->version);
    return FF_USAGE("version %d is newer than this program's %d; upgrade flipforge", self->version,
                    FF_SETTINGS_VERSION);
}

static ff_error *take_plan(reading *self, const char *text) {
    char upgraded[FF_PLAN_TEXT];
    const bool old = ff_upgrade_plan(text, upgraded);
    if (old) FF_TRY(imply_release(self, FF_LAST_OLD_VERSION));
    ff_round_plan plan;
    FF_TRY(ff_plan_parse(old ? upgraded : text, &plan));
    return ff_plans_add(&self->out->plans, &plan);
}

static ff_error *take_pair(reading *self, const char *name, char *value) {
    self->pairs++;
    FF_TRY(bare_value(value, &value));
    if (strncmp(name, "--", 2) == 0) name += 2;
    if (strcasecmp(name, "format") == 0)
        return strcasecmp(value, FORMAT) == 0 ? NULL : FF_USAGE("the format is not " FORMAT);
    if (strcasecmp(name, "version") == 0) return take_version(self, value);
    if (strcasecmp(name, "plan") == 0) return take_plan(self, value);
    return take_setting(self, name, value);
}

static ff_error *take_line(reading *self, char *line) {
    if (ff_text_line_number(self->text) > MAX_LINES)
        return FF_USAGE("the limit is %d lines", MAX_LINES);
    line = ff_text_trim(line);
    if (strlen(line) > MAX_LINE) return FF_USAGE("it is longer than %d bytes", MAX_LINE);
    const bool is_section = *line == '[' && strchr(line, ']');
    if (!*line || *line == '#' || *line == ';' || is_section) return NULL;
    char *sign = strpbrk(line, "=:");
    if (!sign) return FF_USAGE("expected 'name = value', not '%.60s'", line);
    *sign = '\0';
    /* Only the name is made plain, since the value may be a path. */
    FF_SCOPED char *name = FF_OWN(ff_plain_text(line));
    if (!name) return FF_NO_MEMORY();
    return take_pair(self, ff_text_trim(name), ff_text_trim(sign + 1));
}

static ff_error *take_lines(reading *self) {
    const char *name = ff_text_name(self->text);
    while (true) {
        char *line = NULL;
        FF_TRY(ff_text_line(self->text, &line));
        if (!line) return self->pairs ? NULL : FF_USAGE("%s holds no settings", name);
        ff_error *error = take_line(self, line);
        if (error)
            return FF_WRAP(error, "%s, line %" PRIu64, name, ff_text_line_number(self->text));
    }
}

static ff_error *read_text(ff_text *text, const char *folder, ff_settings *out) {
    ff_error *error = take_lines(&(reading){.text = text, .folder = folder, .out = out});
    ff_text_close(text);
    return error;
}

ff_error *ff_config_read(const char *path, ff_settings *out) {
    const char *slash = strrchr(path, '/');
    char folder[FF_PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path + 1) : 0, path);
    ff_text *text = NULL;
    FF_TRY(ff_text_open(path, &text));
    return read_text(text, folder, out);
}

ff_error *ff_config_read_memory(const void *data, size_t size, ff_settings *out) {
    ff_text *text = NULL;
    FF_TRY(ff_text_open_memory("settings", data, size, &text));
    return read_text(text, "", out);
}

static void print_settings(FILE *stream, const ff_settings *settings) {
    fprintf(stream,
            "# To repeat the run: flipforge learn NEW_FOLDER --config THIS_FILE\n"
            "format = " FORMAT "\nversion = %d\n\n",
            FF_SETTINGS_VERSION);
    char text[FF_PATH_MAX];
    for (ff_setting setting = 0; setting < FF_SET_COUNT; setting++)
        if (setting != FF_SET_THREADS && *ff_settings_text(settings, setting, text))
            fprintf(stream, "%s = %s\n", ff_setting_about(setting)->name, text);
    if (settings->plans.count)
        fputs("\n# One for each round. Without these lines, the schedule decides.\n", stream);
    for (int i = 0; i < settings->plans.count; i++)
        fprintf(stream, "plan = %s\n", ff_plan_text(&settings->plans.items[i], text));
}

/* The file's last line, by which an edit shows. Returns its length, which is always the same. */
static size_t checksum_line(const char *text, size_t size, char line[CHECKSUM_LINE]) {
    return (size_t)snprintf(line, CHECKSUM_LINE, "# checksum %016" PRIx64 "\n",
                            XXH3_64bits(text, size));
}

ff_error *ff_config_write(const char *path, const ff_settings *settings) {
    FF_SCOPED char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return FF_NO_MEMORY();
    print_settings(stream, settings);
    char line[CHECKSUM_LINE];
    const bool whole =
        fflush(stream) == 0 && checksum_line(text, size, line) && fputs(line, stream) >= 0;
    if (fclose(stream) != 0 || !whole) return FF_NO_MEMORY();
    return ff_file_write(path, text, size);
}

bool ff_config_is_as_written(const char *path) {
    FF_SCOPED char *text = NULL;
    size_t size = 0;
    ff_error_free(ff_file_read(path, (size_t)FF_MAX_ROUNDS * FF_PLAN_TEXT, &text, &size));
    char line[CHECKSUM_LINE];
    const size_t length = checksum_line("", 0, line);
    if (!text || size < length) return false;
    checksum_line(text, size - length, line);
    return strcmp(text + size - length, line) == 0;
}
