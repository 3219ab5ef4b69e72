#include "datasets/dataset.h"
#include "base/destination.h"
#include "datasets/files.h"
#include "datasets/member.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_NOTES = 200, NOTE_BYTES = 2048 };

struct ff_dataset {
    ff_member_options options;
    ff_progress notes; /* on their way to the given progress */
    uint64_t note_count;
    ff_plausibility small_files;

    ff_data_files files;
    size_t next_file;
    ff_input *input; /* the file being read, unless it is a shard on disk */
    ff_member *member;
    bool file_is_sound; /* it has held data, or WTHOR's names, which come with data */
    uint64_t members_read;
    bool ended;

    uint64_t games, game_in_member;
    bool member_has_rows;
    ff_dataset_counts counts;
};

/* Notes quote users' files, and a folder of thousands must not bury the warnings. */
static void pass_note_on(void *context, const char *line) {
    ff_dataset *dataset = context;
    if (++dataset->note_count > MAX_NOTES) return;
    char text[NOTE_BYTES];
    snprintf(text, sizeof text, "%s", line);
    for (char *c = text; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = ' ';
    ff_progress_note(dataset->options.given.progress, text);
}

ff_error *ff_dataset_open(const char *const *paths, int count, const ff_dataset_options *options,
                          ff_dataset **out) {
    ff_dataset *dataset = *out = calloc(1, sizeof *dataset);
    if (!dataset) return FF_NO_MEMORY();
    if (options) dataset->options.given = *options;
    dataset->notes = (ff_progress){.note = pass_note_on, .context = dataset};
    dataset->options.notes = &dataset->notes;
    dataset->options.small_files = &dataset->small_files;
    ff_error *error = NULL;
    for (int i = 0; i < count && !error; i++) error = ff_data_files_add(&dataset->files, paths[i]);
    if (!error) return NULL;
    ff_dataset_close(dataset);
    *out = NULL;
    return error;
}

static void close_member(ff_dataset *dataset) {
    if (!dataset->member) return;
    const ff_record_counts counts = ff_member_counts(dataset->member);
    dataset->counts.bad_records += counts.bad;
    dataset->counts.other_games += counts.other;
    ff_member_close(dataset->member);
    dataset->member = NULL;
    dataset->member_has_rows = false;
}

static void close_file(ff_dataset *dataset) {
    close_member(dataset);
    ff_input_close(dataset->input);
    dataset->input = NULL;
}

static const ff_data_file *current_file(const ff_dataset *dataset) {
    return &dataset->files.items[dataset->next_file - 1];
}

static void leave_out(ff_dataset *dataset, const char *name, const char *reason) {
    dataset->counts.files_left_out++;
    ff_progress_notef(&dataset->notes, "left out '%s', %s", name, reason);
}

static ff_error *open_file(ff_dataset *dataset) {
    const ff_data_file *file = &dataset->files.items[dataset->next_file++];
    dataset->file_is_sound = false;
    if (file->left_out) {
        leave_out(dataset, file->path, file->left_out);
        return NULL;
    }
    if (file->shard) {
        dataset->members_read++;
        return ff_member_open_shard(file->path, &dataset->options, &dataset->member);
    }
    FF_TRY(ff_input_open(file->path, &dataset->input));
    ff_input_limit(dataset->input, dataset->options.given.reading.unpack_limit);
    return NULL;
}

/* An archive that was named must hold some data. */
static ff_error *end_file(ff_dataset *dataset) {
    const ff_data_file *file = current_file(dataset);
    close_file(dataset);
    if (file->in_folder || dataset->file_is_sound) return NULL;
    if (ff_has_extension(file->path, ".xlsx") || ff_has_extension(file->path, ".ods"))
        return FF_FAIL("'%s' is a spreadsheet; save it as CSV", file->path);
    return FF_FAIL("the archive '%s' holds no position or game", file->path);
}

static ff_error *open_next_in_file(ff_dataset *dataset) {
    ff_input *input = dataset->input;
    bool found = false;
    FF_TRY(ff_input_next(input, &found));
    if (!found) return end_file(dataset);
    if (ff_wthor_is_name_list(input)) {
        dataset->file_is_sound = true;
        leave_out(dataset, ff_input_name(input),
                  "which is a WTHOR file of names, and holds no games");
    } else if (ff_input_in_archive(input) && ff_is_companion(ff_input_name(input))) {
        leave_out(dataset, ff_input_name(input), "which by its name is not data");
    } else {
        dataset->members_read++;
        return ff_member_open(input, &dataset->options, &dataset->member);
    }
    return NULL;
}

static ff_error *end_pass(ff_dataset *dataset) {
    ff_dataset_options *given = &dataset->options.given;
    const ff_dataset_counts *counts = &dataset->counts;
    const ff_progress *progress = given->progress;
    dataset->ended = true;
    if (dataset->note_count > MAX_NOTES)
        ff_progress_notef(progress, "%" PRIu64 " more notes on the files are not shown",
                          dataset->note_count - MAX_NOTES);
    if (counts->files_left_out > 1)
        ff_progress_notef(progress, "files left out: %" PRIu64, counts->files_left_out);
    if (counts->unlabelled_rows && !given->unlabelled)
        ff_progress_notef(progress,
                          "left out %" PRIu64 " positions with no label; see 'data relabel'",
                          counts->unlabelled_rows);
    /* Later passes would say and check the same again. */
    given->progress = NULL;
    given->on_file = NULL;
    given->reading.only_warn = true;
    const bool nothing = !dataset->members_read && counts->files_left_out;
    return nothing ? FF_FAIL("none of the files holds a position or a game") : NULL;
}

/* Leaves a member open, unless the dataset has ended. */
static ff_error *find_member(ff_dataset *dataset) {
    while (!dataset->member && !dataset->ended) {
        if (!dataset->input && dataset->next_file == dataset->files.count) return end_pass(dataset);
        ff_error *error = dataset->input ? open_next_in_file(dataset) : open_file(dataset);
        if (!error) continue;
        close_file(dataset);
        return error;
    }
    return NULL;
}

/* Closes the member, at its end or after an error. What a folder or an archive happens to hold
 * need not be data, so that error becomes a note. */
static ff_error *end_member(ff_dataset *dataset, ff_error *error) {
    const ff_input *input = dataset->input;
    const bool input_failed = input && ff_input_failed(input);
    const bool unasked = current_file(dataset)->in_folder || (input && ff_input_in_archive(input));
    if (error && error->kind == FF_FAILED && unasked && !input_failed &&
        ff_member_is_not_data(dataset->member)) {
        char text[NOTE_BYTES];
        ff_progress_notef(&dataset->notes, "left out %s", ff_error_text(error, text, sizeof text));
        dataset->counts.files_left_out++;
        dataset->members_read--;
        ff_error_free(error);
        error = NULL;
    } else {
        dataset->file_is_sound = true;
    }
    if (input_failed)
        close_file(dataset);
    else
        close_member(dataset);
    return error;
}

/* Numbers the games and drops unwanted rows. Returns how many remain. */
static size_t admit(ff_dataset *dataset, ff_position *rows, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const bool unlabelled = isnan(rows[i].label);
        dataset->counts.unlabelled_rows += unlabelled;
        if (unlabelled && !dataset->options.given.unlabelled) continue;
        dataset->games += !dataset->member_has_rows || rows[i].game != dataset->game_in_member;
        dataset->member_has_rows = true;
        dataset->game_in_member = rows[i].game;
        if (kept != i) rows[kept] = rows[i];
        rows[kept++].game = dataset->games - 1;
    }
    return kept;
}

ff_error *ff_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity, size_t *count) {
    for (*count = 0; *count < capacity;) {
        FF_TRY(find_member(dataset));
        if (!dataset->member) break;
        size_t got = 0;
        ff_error *error = ff_member_read(dataset->member, rows + *count, capacity - *count, &got);
        if (error || !got)
            FF_TRY(end_member(dataset, error));
        else
            *count += admit(dataset, rows + *count, got);
    }
    return NULL;
}

ff_error *ff_dataset_next_record(ff_dataset *dataset, const ff_record **record) {
    for (*record = NULL; !*record;) {
        FF_TRY(find_member(dataset));
        if (!dataset->member) break;
        ff_error *error = ff_member_next_record(dataset->member, record);
        if (error || !*record) FF_TRY(end_member(dataset, error));
    }
    return NULL;
}

bool ff_dataset_in_shard(const ff_dataset *dataset) {
    return ff_member_is_shard(dataset->member);
}

ff_error *ff_dataset_blame(const ff_dataset *dataset, ff_error *error) {
    return ff_member_blame(dataset->member, error);
}

ff_error *ff_dataset_rewind(ff_dataset *dataset) {
    for (size_t i = 0; i < dataset->next_file; i++) {
        const ff_data_file *file = &dataset->files.items[i];
        struct stat status;
        if (file->left_out) continue;
        if (strcmp(file->path, "-") == 0 ||
            (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode)))
            return FF_FAIL("'%s' is a pipe, and must be read twice; save it to a file first",
                           file->path);
    }
    close_file(dataset);
    dataset->next_file = 0;
    dataset->members_read = 0;
    dataset->ended = false;
    dataset->games = 0;
    dataset->counts = (ff_dataset_counts){0};
    dataset->small_files = (ff_plausibility){0};
    return NULL;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool ff_dataset_holds(const ff_dataset *dataset, const char *path) {
    struct stat wanted, status;
    if (stat(path, &wanted) != 0) return false;
    for (size_t i = 0; i < dataset->files.count; i++) {
        const ff_data_file *file = &dataset->files.items[i];
        if (file->left_out) continue;
        const int failed = strcmp(file->path, "-") == 0 ? fstat(fileno(stdin), &status)
                                                        : stat(file->path, &status);
        if (!failed && same_file(&wanted, &status)) return true;
    }
    return false;
}

ff_error *ff_dataset_check_output(const ff_dataset *dataset, const char *path, bool force) {
    const char *input = ff_dataset_holds(dataset, path) ? path : NULL;
    return ff_destination_check(path,
                                (ff_overwrite){.force = force, .inputs = &input, .input_count = 1});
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
