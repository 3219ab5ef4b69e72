#include "datasets/member.h"
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include "base/memory.h"
#include "datasets/shard.h"
#include <inttypes.h>

enum {
    MAX_PACKED_SHARD_BYTES = 1 << 30, /* HDF5 cannot stream, so it is unpacked into memory */
    HELD_ROWS = FF_H5_CHUNK_ROWS,
    COLUMNS_TEXT = 600
};

struct ff_member {
    const ff_member_options *options;
    char name[FF_PATH_MAX];
    ff_shard *shard; /* at most one of these two */
    ff_records *records;
    bool other_format; /* an HDF5 file, but not a shard */
    bool reported, ended;
    ff_plausibility check;
    ff_record record;              /* a shard's row, as ff_member_next_record gives it */
    ff_position last_start;        /* the first row of the last record */
    bool after_lone_position;      /* that record was no game */
    size_t held_count, held_given; /* rows that were read, and how many of them given */
    ff_position held[];
};

static ff_error *new_member(const char *name, const ff_member_options *options, size_t held_rows,
                            ff_member **out) {
    ff_member *member = *out = calloc(1, sizeof *member + held_rows * sizeof *member->held);
    if (!member) return FF_NO_MEMORY();
    member->options = options;
    snprintf(member->name, sizeof member->name, "%s", name);
    return NULL;
}

static ff_error *close_on_error(ff_error *error, ff_member **member) {
    if (!error) return NULL;
    ff_member_close(*member);
    *member = NULL;
    return error;
}

static ff_error *open_shard(ff_member *member, ff_shard_source source) {
    const ff_reading *reading = &member->options->given.reading;
    source.label_column = reading->label_column;
    FF_TRY(ff_shard_open(&source, &member->shard));
    if (!ff_shard_is_foreign(member->shard)) return NULL;
    char columns[COLUMNS_TEXT];
    ff_shard_describe(member->shard, columns, sizeof columns);
    ff_progress_notef(member->options->notes, "%s: %s", member->name, columns);
    const bool by_colour =
        reading->score_for == FF_SCORE_FOR_BLACK || reading->score_for == FF_SCORE_FOR_WHITE;
    if (!by_colour || ff_shard_has_colours(member->shard)) return NULL;
    return FF_FAIL("'%s' has no 'flags' to say which colour moves, as --score-for needs",
                   member->name);
}

ff_error *ff_member_open_shard(const char *path, const ff_member_options *options,
                               ff_member **out) {
    ff_error *error = new_member(path, options, HELD_ROWS, out);
    if (!*out) return error;
    return close_on_error(open_shard(*out, (ff_shard_source){.path = path}), out);
}

static ff_error *unpack_shard(ff_member *member, ff_input *input) {
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    FF_TRY(ff_input_read_all(input, MAX_PACKED_SHARD_BYTES, &data, &size));
    const ff_shard_source source = {.path = member->name, .data = FF_OWN(data), .size = size};
    member->other_format = ff_shard_is_other_format(&source);
    return member->other_format ? NULL : open_shard(member, source);
}

ff_error *ff_member_open(ff_input *input, const ff_member_options *options, ff_member **out) {
    size_t size = 0;
    const uint8_t *head = ff_input_head(input, &size);
    const bool shard = ff_h5_has_signature(head, size);
    ff_error *error =
        new_member(ff_input_name(input), options, shard ? HELD_ROWS : FF_RECORD_ROWS, out);
    if (!*out) return error;
    if (shard) return close_on_error(unpack_shard(*out, input), out);
    return close_on_error(ff_records_open(input, &options->given.reading, options->notes,
                                          options->given.live, &(*out)->records),
                          out);
}

void ff_member_close(ff_member *member) {
    if (!member) return;
    ff_shard_close(member->shard);
    ff_records_close(member->records);
    free(member);
}

bool ff_member_is_not_data(const ff_member *member) {
    return member->other_format || (member->records && !ff_records_format(member->records));
}

bool ff_member_is_shard(const ff_member *member) {
    return member->shard != NULL;
}

ff_record_counts ff_member_counts(const ff_member *member) {
    return member->records ? ff_records_counts(member->records) : (ff_record_counts){0};
}

ff_error *ff_member_blame(const ff_member *member, ff_error *error) {
    if (member->records) return ff_records_blame(member->records, error);
    return FF_WRAP(error, "'%s', row %" PRIu64, member->name, member->record.line - 1);
}

static void report(ff_member *member, const ff_position *first, const ff_game *game) {
    const ff_dataset_options *options = &member->options->given;
    const bool wanted = !member->reported && options->on_file;
    member->reported = true;
    if (!wanted) return;
    char columns[COLUMNS_TEXT] = "";
    if (member->shard) ff_shard_describe(member->shard, columns, sizeof columns);
    const ff_file_report file = {
        .name = member->name,
        .format = member->shard ? "shard" : ff_records_format(member->records),
        .columns = member->shard ? columns : ff_records_columns(member->records),
        .first = *first,
        .game = game};
    options->on_file(options->context, &file);
}

static ff_error *finish(ff_member *member) {
    const ff_dataset_options *options = &member->options->given;
    if (member->ended) return NULL;
    member->ended = true;
    member->check.has_stated_sides = member->records != NULL;
    ff_error *error =
        ff_plausibility_check(&member->check, member->name, &options->reading, options->progress);
    if (error && member->shard && !ff_shard_is_foreign(member->shard))
        return FF_WRAP(error, "an earlier flipforge imported this unchecked; to mend it, import "
                              "its source again with the flag below");
    ff_plausibility *pool = member->options->small_files;
    if (error || !ff_plausibility_pool(pool, &member->check)) return error;
    return ff_plausibility_check(pool, "the small files together", &options->reading,
                                 options->progress);
}

/* Another tool's shard is read as the flags say, as text is. */
static void apply_flags(const ff_reading *reading, ff_position *row) {
    if (ff_swaps_sides(reading)) {
        row->board = ff_board_pass(row->board);
        row->flags ^= FF_WHITE_TO_MOVE;
        row->move = FF_NO_MOVE;
    }
    if (ff_negates_scores(reading, ff_position_colour(row))) row->label = 0 - row->label;
}

static ff_error *read_shard(ff_member *member, ff_position *rows, size_t capacity, size_t *count) {
    const ff_reading *reading = &member->options->given.reading;
    FF_TRY(ff_shard_next(member->shard, rows, capacity, count));
    if (!*count) return finish(member);
    for (size_t i = 0; !ff_shard_was_checked(member->shard) && i < *count; i++) {
        if (ff_shard_is_foreign(member->shard)) apply_flags(reading, &rows[i]);
        ff_plausibility_add(&member->check, reading, &rows[i]);
    }
    report(member, rows, NULL);
    return NULL;
}

/* Reads a record, and holds its rows. Lone positions that follow each other count as one game. */
static ff_error *read_record(ff_member *member, const ff_record **out) {
    member->held_count = 0;
    member->held_given = 0;
    if (member->other_format)
        return FF_FAIL("'%s' holds weights, or something else than positions", member->name);
    FF_TRY(ff_records_next(member->records, out));
    const ff_record *record = *out;
    if (!record) return finish(member);
    member->held_count = ff_record_rows(record, member->held);
    const bool lone = !record->game.count;
    const bool continues = lone && member->after_lone_position &&
                           ff_position_follows(member->last_start.board, record->game.start);
    member->after_lone_position = lone;
    if (!member->held_count) return NULL;
    for (size_t i = 0; i < member->held_count; i++)
        member->held[i].game = member->last_start.game + !continues;
    member->last_start = member->held[0];
    /* A game needs no check: replaying it has proved its sides, and its labels are its result. */
    if (lone) ff_plausibility_add(&member->check, &member->options->given.reading, member->held);
    report(member, member->held, lone ? NULL : &record->game);
    return NULL;
}

ff_error *ff_member_read(ff_member *member, ff_position *rows, size_t capacity, size_t *count) {
    if (member->shard) return read_shard(member, rows, capacity, count);
    const ff_record *record = NULL;
    while (member->held_given == member->held_count && !member->ended)
        FF_TRY(read_record(member, &record));
    const size_t left = member->held_count - member->held_given;
    *count = left < capacity ? left : capacity;
    memcpy(rows, member->held + member->held_given, *count * sizeof *rows);
    member->held_given += *count;
    return NULL;
}

ff_error *ff_member_next_record(ff_member *member, const ff_record **record) {
    *record = NULL;
    if (!member->shard) return read_record(member, record);
    if (member->held_given == member->held_count) {
        member->held_given = 0;
        FF_TRY(read_shard(member, member->held, HELD_ROWS, &member->held_count));
        if (!member->held_count) return NULL;
    }
    const ff_position *row = &member->held[member->held_given++];
    const uint64_t number = member->record.line + 1;
    ff_record_clear(&member->record);
    member->record.game = ff_game_from(row->board, ff_position_colour(row));
    member->record.line = number;
    *record = &member->record;
    return NULL;
}
