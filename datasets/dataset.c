#include "datasets/dataset.h"
#include "base/file.h"
#include "datasets/files.h"
#include "datasets/records/reader.h"
#include "datasets/shard.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct ff_dataset {
    ff_dataset_options options;
    ff_data_files files;
    size_t next_file;
    ff_shard *shard; /* at most one of these two is open */
    ff_records *records;
    ff_position held[FF_RECORD_ROWS]; /* the rows of the last record */
    size_t held_count, held_given;
    bool lone_position; /* that record was no game */
    uint64_t games, game_in_file;
    bool file_has_rows;
    ff_dataset_counts counts;
};

ff_error *ff_dataset_open(const char *const *paths, int count, const ff_dataset_options *options,
                          ff_dataset **out) {
    ff_dataset *dataset = *out = calloc(1, sizeof *dataset);
    if (!dataset) return FF_NO_MEMORY();
    if (options) dataset->options = *options;
    ff_error *error = NULL;
    for (int i = 0; i < count && !error; i++)
        error = ff_data_files_add(&dataset->files, paths[i], dataset->options.progress);
    if (!error) return NULL;
    ff_dataset_close(dataset);
    *out = NULL;
    return error;
}

static void close_file(ff_dataset *dataset) {
    ff_shard_close(dataset->shard);
    ff_records_close(dataset->records);
    dataset->shard = NULL;
    dataset->records = NULL;
    dataset->held_count = dataset->held_given = 0;
    dataset->file_has_rows = dataset->lone_position = false;
}

static ff_error *open_file(ff_dataset *dataset) {
    const ff_data_file *file = &dataset->files.items[dataset->next_file++];
    const ff_dataset_options *options = &dataset->options;
    if (file->shard) return ff_shard_open(file->path, &dataset->shard);
    return ff_records_open(file->path, options->reading.skip_bad, options->progress,
                           &dataset->records);
}

static void finish_file(ff_dataset *dataset) {
    if (dataset->records) {
        const ff_record_counts counts = ff_records_counts(dataset->records);
        dataset->counts.bad_records += counts.bad;
        dataset->counts.other_games += counts.other;
    }
    close_file(dataset);
}

/* A file that a folder happens to hold need not be data. */
static ff_error *excuse(const ff_dataset *dataset, ff_error *error) {
    const ff_data_file *file = &dataset->files.items[dataset->next_file - 1];
    if (!file->in_folder || ff_records_recognised(dataset->records)) return error;
    char text[1024], note[1100];
    snprintf(note, sizeof note, "left out %s", ff_error_text(error, text, sizeof text));
    ff_progress_note(dataset->options.progress, note);
    ff_error_free(error);
    return NULL;
}

static ff_error *hold_next_record(ff_dataset *dataset) {
    const ff_position last = dataset->held[0];
    dataset->held_count = dataset->held_given = 0;
    while (!dataset->held_count) {
        const ff_record *record = NULL;
        ff_error *error = ff_records_next(dataset->records, &record);
        if (!error && !ff_records_recognised(dataset->records))
            error = FF_FAIL("'%s' is empty: it has no games or positions",
                            dataset->files.items[dataset->next_file - 1].path);
        if (error) return excuse(dataset, error);
        if (!record) return NULL;
        dataset->held_count = ff_record_rows(record, dataset->held);
        const bool continues = dataset->lone_position && !record->game.count &&
                               ff_position_follows(last.board, record->game.start);
        dataset->lone_position = !record->game.count;
        for (size_t i = 0; i < dataset->held_count; i++)
            dataset->held[i].game = last.game + !continues;
    }
    return NULL;
}

static ff_error *read_file(ff_dataset *dataset, ff_position *rows, size_t capacity, size_t *count) {
    if (dataset->shard) return ff_shard_next(dataset->shard, rows, capacity, count);
    if (dataset->held_given == dataset->held_count) FF_TRY(hold_next_record(dataset));
    const size_t left = dataset->held_count - dataset->held_given;
    *count = left < capacity ? left : capacity;
    memcpy(rows, dataset->held + dataset->held_given, *count * sizeof *rows);
    dataset->held_given += *count;
    return NULL;
}

/* Numbers the games and drops unwanted rows. Returns how many remain. */
static size_t admit(ff_dataset *dataset, ff_position *rows, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const bool unlabelled = isnan(rows[i].label);
        dataset->counts.unlabelled_rows += unlabelled;
        if (unlabelled && !dataset->options.unlabelled) continue;
        dataset->games += !dataset->file_has_rows || rows[i].game != dataset->game_in_file;
        dataset->file_has_rows = true;
        dataset->game_in_file = rows[i].game;
        if (kept != i) rows[kept] = rows[i];
        rows[kept++].game = dataset->games - 1;
    }
    return kept;
}

static void note_unlabelled(ff_dataset *dataset) {
    if (dataset->counts.unlabelled_rows && !dataset->options.unlabelled) {
        char note[160];
        snprintf(note, sizeof note, "left out %llu positions with no label; see 'data relabel'",
                 (unsigned long long)dataset->counts.unlabelled_rows);
        ff_progress_note(dataset->options.progress, note);
    }
    dataset->options.progress = NULL; /* later passes would say the same again */
}

ff_error *ff_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity, size_t *count) {
    for (*count = 0; *count < capacity;) {
        if (!dataset->shard && !dataset->records) {
            if (dataset->next_file == dataset->files.count) {
                note_unlabelled(dataset);
                break;
            }
            FF_TRY(open_file(dataset));
        }
        size_t got = 0;
        ff_error *error = read_file(dataset, rows + *count, capacity - *count, &got);
        if (error || !got) finish_file(dataset);
        if (error) return error;
        *count += admit(dataset, rows + *count, got);
    }
    return NULL;
}

ff_error *ff_dataset_rewind(ff_dataset *dataset) {
    for (size_t i = 0; i < dataset->next_file; i++) {
        const char *path = dataset->files.items[i].path;
        struct stat status;
        if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
            return FF_FAIL("'%s' is a pipe, and must be read twice; save it to a file first", path);
    }
    close_file(dataset);
    dataset->next_file = 0;
    dataset->games = 0;
    dataset->counts = (ff_dataset_counts){0};
    return NULL;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool ff_dataset_holds(const ff_dataset *dataset, const char *path) {
    struct stat wanted, status;
    if (stat(path, &wanted) != 0) return false;
    for (size_t i = 0; i < dataset->files.count; i++) {
        const char *own = dataset->files.items[i].path;
        const int failed =
            strcmp(own, "-") == 0 ? fstat(fileno(stdin), &status) : stat(own, &status);
        if (!failed && same_file(&wanted, &status)) return true;
    }
    return false;
}

ff_dataset_counts ff_dataset_count(const ff_dataset *dataset) {
    return dataset->counts;
}

void ff_dataset_close(ff_dataset *dataset) {
    if (!dataset) return;
    close_file(dataset);
    ff_data_files_free(&dataset->files);
    free(dataset);
}
