#include "learn/journal.h"
#include "base/memory.h"
#include "learn/settings/plan.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINE = 8192 };

static ff_error *make_room(ff_journal *journal) {
    if (journal->count == FF_MAX_ROUNDS) return FF_FAIL("the limit is %d rounds", FF_MAX_ROUNDS);
    if (journal->count + 1 < journal->capacity) return NULL;
    const int capacity = 2 * journal->capacity + 64;
    ff_round_metrics *rounds = realloc(journal->rounds, (size_t)capacity * sizeof *rounds);
    if (!rounds) return FF_NO_MEMORY();
    rounds[0] = (ff_round_metrics){0};
    journal->rounds = rounds;
    journal->capacity = capacity;
    return NULL;
}

static ff_error *add_line(ff_journal *journal, const char *line, size_t length) {
    FF_TRY(make_room(journal));
    json_error_t problem;
    json_t *object = json_loadb(line, length, 0, &problem);
    if (!object) return FF_FAIL("%s", problem.text);
    ff_round_metrics *round = &journal->rounds[journal->count + 1];
    const ff_round_metrics *before = round - 1;
    ff_error *error = ff_metrics_from_json(object, round);
    json_decref(object);
    if (error) return error;
    if (round->round != before->round + 1 || round->games != before->games + round->plan.games ||
        round->positions < before->positions || round->plan.window > before->plan.window + 1 ||
        round->plan.window >= round->round)
        return FF_FAIL("it does not follow from round %d", before->round);
    journal->count++;
    return NULL;
}

static ff_error *read_lines(ff_journal *journal, FILE *stream) {
    char line[MAX_LINE];
    size_t length = 0;
    bool torn = false; /* a power cut can leave zeros where the last lines were to be */
    for (int c = 0; !torn && (c = getc_unlocked(stream)) != EOF;) {
        torn = c == '\0';
        if (length == MAX_LINE) return FF_FAIL("it is longer than %d bytes", MAX_LINE);
        line[length++] = (char)c;
        if (c != '\n') continue;
        FF_TRY(add_line(journal, line, length));
        journal->size += length;
        length = 0;
    }
    return ferror(stream) ? ff_error_from_errno() : NULL;
}

ff_error *ff_journal_open(ff_journal *journal, const char *path) {
    *journal = (ff_journal){0};
    snprintf(journal->path, sizeof journal->path, "%s", path);
    FF_TRY(make_room(journal));
    if (!ff_path_exists(path)) return NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FF_ERRNO("cannot open '%s'", path);
    ff_error *error = read_lines(journal, stream);
    fclose(stream);
    if (!error) return NULL;
    return FF_WRAP(error, "'%s' is damaged at line %d (delete from there on, and the run resumes)",
                   path, journal->count + 1);
}

void ff_journal_close(ff_journal *journal) {
    free(journal->rounds);
    journal->rounds = NULL;
}

/* Returns the length, newline included, or 0 without memory. */
static size_t format_line(const ff_round_metrics *round, char line[MAX_LINE]) {
    json_t *object = ff_metrics_to_json(round);
    const size_t length = json_dumpb(object, line, MAX_LINE - 1, JSON_REAL_PRECISION(12));
    json_decref(object);
    if (length == 0 || length >= MAX_LINE) return 0;
    line[length] = '\n';
    return length + 1;
}

static bool write_at(int descriptor, const char *bytes, size_t length, size_t offset) {
    for (size_t done = 0; done < length;) {
        const ssize_t part =
            pwrite(descriptor, bytes + done, length - done, (off_t)(offset + done));
        if (part <= 0) return false;
        done += (size_t)part;
    }
    return true;
}

ff_error *ff_journal_append(ff_journal *journal, const ff_round_metrics *round) {
    FF_TRY(make_room(journal));
    char line[MAX_LINE];
    const size_t length = format_line(round, line);
    if (!length) return FF_NO_MEMORY();
    const int descriptor = open(journal->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) return FF_ERRNO("cannot write '%s'", journal->path);
    ff_error *error = NULL;
    if (ftruncate(descriptor, (off_t)journal->size) != 0 ||
        !write_at(descriptor, line, length, journal->size))
        error = FF_ERRNO("cannot write '%s'", journal->path);
    if (close(descriptor) != 0 && !error) error = FF_ERRNO("cannot write '%s'", journal->path);
    if (error) return error;
    journal->size += length;
    journal->rounds[++journal->count] = *round;
    return NULL;
}

ff_error *ff_journal_sync(const ff_journal *journal) {
    const int descriptor = open(journal->path, O_WRONLY | O_CLOEXEC);
    ff_error *error = descriptor >= 0 && fdatasync(descriptor) == 0
                          ? NULL
                          : FF_ERRNO("cannot write '%s'", journal->path);
    if (descriptor >= 0) close(descriptor);
    return error;
}

ff_error *ff_journal_rewrite(ff_journal *journal) {
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, journal->path));
    size_t size = 0;
    for (int round = 1; round <= journal->count; round++) {
        char line[MAX_LINE];
        const size_t length = format_line(&journal->rounds[round], line);
        if (!length) {
            ff_atomic_abandon(&file);
            return FF_NO_MEMORY();
        }
        size += fwrite(line, 1, length, file.stream);
    }
    FF_TRY(ff_atomic_commit(&file));
    journal->size = size;
    return NULL;
}
