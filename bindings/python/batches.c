/* Positions for training. The trainer's feed reads its data anew for each epoch, in one order. That
 * would be most of a batch's cost here, so the package keeps what fits in memory. */
#include "base/memory.h"
#include "base/random.h"
#include "base/system/c_locale.h"
#include "binding.h"
#include "datasets/files.h"
#include <string.h>

enum { ROWS_AHEAD = 16 }; /* that are fetched while one is copied */

static ff_error *open_reader(const char *const *paths, int count, const ff_dataset_options *options,
                             ff_keyed_reader **out) {
    *out = calloc(1, sizeof **out);
    return *out ? ff_dataset_open(paths, count, options, &(*out)->dataset) : FF_NO_MEMORY();
}

void flipforge_py_pass_close(ff_keyed_reader *reader) {
    if (reader) ff_dataset_close(reader->dataset);
    free(reader);
}

/* Returns how many there were. `out` may be `rows`. */
static size_t copy_training_rows(const ff_game_sample *held_out, const ff_position *rows,
                                 size_t count, ff_position *out) {
    size_t copied = 0;
    for (size_t i = 0; i < count; i++)
        if (!held_out->below || !ff_game_sample_has(held_out, &rows[i])) out[copied++] = rows[i];
    return copied;
}

static ff_error *survey(ff_keyed_reader *reader, ff_position *kept, size_t capacity,
                        const ff_progress *progress, flipforge_py_survey *out) {
    ff_game_sample *held_out = &out->held_out;
    uint64_t total = 0;
    for (size_t count = 1; count; total += count) {
        const ff_position *rows = NULL;
        if (ff_progress_stopped(progress)) return FF_STOPPED();
        FF_TRY(ff_keyed_read(reader, SIZE_MAX, &rows, &count));
        if (held_out->below) ff_game_sample_offer(held_out, rows, count);
        if (total + count <= capacity) memcpy(kept + total, rows, count * sizeof *rows);
    }
    if (!total) return FF_FAIL("the data holds no labelled positions");
    while (held_out->kept.count == total) ff_game_sample_halve(held_out);
    out->positions = total - held_out->kept.count;
    out->all_kept = total <= capacity;
    if (!out->all_kept) return ff_keyed_rewind(reader); /* which refuses a pipe */
    if (held_out->kept.count) copy_training_rows(held_out, kept, total, kept);
    return NULL;
}

ff_error *flipforge_py_survey_data(const flipforge_py_source *source, double share, size_t room,
                                   uint64_t seed, ff_position *kept, size_t capacity,
                                   const ff_progress *progress, flipforge_py_survey *out) {
    FF_IN_C_LOCALE;
    FF_TRY(ff_game_sample_start(&out->held_out, share, room, seed));
    const ff_dataset_options options = {.reading = ff_py_reading(source), .progress = progress};
    ff_keyed_reader *reader = NULL;
    ff_error *error = open_reader(source->paths, source->path_count, &options, &reader);
    if (!error) error = survey(reader, kept, capacity, progress, out);
    flipforge_py_pass_close(reader);
    return error;
}

void flipforge_py_shuffle(uint32_t *places, size_t count, uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    for (uint32_t place = 0; place < count; place++) {
        uint32_t *drawn = &places[ff_random_below(&random, place + 1)];
        places[place] = *drawn;
        *drawn = place;
    }
}

static bool are_shards(const ff_data_files *files) {
    bool any = false;
    for (const ff_data_file *file = files->items; file < files->items + files->count; file++) {
        if (file->left_out) continue;
        if (!file->shard) return false;
        any = true;
    }
    return any;
}

static ff_error *open_shuffled(const ff_data_files *files, uint64_t seed,
                               const ff_dataset_options *options, ff_keyed_reader **out) {
    FF_SCOPED const char **paths = FF_OWN(calloc(files->count, sizeof *paths));
    FF_SCOPED uint32_t *order = FF_OWN(calloc(files->count, sizeof *order));
    if (!paths || !order) return FF_NO_MEMORY();
    flipforge_py_shuffle(order, files->count, seed);
    int count = 0;
    for (size_t i = 0; i < files->count; i++) {
        const ff_data_file *file = &files->items[order[i]];
        if (!file->left_out) paths[count++] = file->path;
    }
    return open_reader(paths, count, options, out);
}

ff_error *flipforge_py_pass_open(const flipforge_py_source *source, uint64_t seed,
                                 ff_keyed_reader **out) {
    FF_IN_C_LOCALE;
    ff_dataset_options options = {.reading = ff_py_reading(source)};
    options.reading.only_warn = true; /* the survey has judged the data */
    ff_data_files files = {0};
    ff_error *error = NULL;
    for (int i = 0; i < source->path_count && !error; i++)
        error = ff_data_files_add(&files, source->paths[i]);
    /* Another file of a folder may be no data, which is an error once it is named. */
    if (!error)
        error = are_shards(&files) ? open_shuffled(&files, seed, &options, out)
                                   : open_reader(source->paths, source->path_count, &options, out);
    ff_data_files_free(&files);
    return error;
}

ff_error *flipforge_py_pass_read(ff_keyed_reader *reader, const flipforge_py_survey *survey,
                                 ff_position *rows, size_t count, const ff_progress *progress) {
    FF_IN_C_LOCALE;
    for (size_t filled = 0; filled < count;) {
        const ff_position *some = NULL;
        size_t read = 0;
        if (ff_progress_stopped(progress)) return FF_STOPPED();
        FF_TRY(ff_keyed_read(reader, count - filled, &some, &read));
        if (!read) return FF_FAIL("the data changed during training");
        filled += copy_training_rows(&survey->held_out, some, read, rows + filled);
    }
    return NULL;
}

void flipforge_py_gather(const ff_position *rows, const uint32_t *places, size_t count,
                         ff_position *out) {
    for (size_t i = 0; i < count; i++) {
        if (i + ROWS_AHEAD < count) {
            const ff_position *coming = &rows[places[i + ROWS_AHEAD]];
            __builtin_prefetch(coming);
            __builtin_prefetch(&coming->result); /* it may be in the next cache line */
        }
        out[i] = rows[places[i]];
    }
}
