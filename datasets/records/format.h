/* What a reader of a record format provides. A format is one file, and one row in reader.c. */
#pragma once
#include "datasets/records/lines.h"
#include "datasets/records/record.h"

typedef enum { FF_FOUND_NOTHING, FF_FOUND_RECORD, FF_FOUND_OTHER_GAME } ff_found;

typedef struct {
    size_t state_bytes; /* the `state` that each function gets; it starts as zeros */
    /* Whether the line, which `lines` holds, is the first of the file's records. */
    ff_error *(*recognise)(ff_lines *lines, void *state, const char *line, bool *recognised);
    /* Fills `record`, which arrives blank. On a bad record it sets `record->line` to the fault's
     * line, and leaves the lines ready for the next. */
    ff_error *(*next)(ff_lines *lines, void *state, ff_record *record, ff_found *found);
    /* What the format is called, after a first call of `next`; NULL if the file proved not to be
     * data. */
    const char *(*name)(const void *state);
    void (*close)(void *state); /* may be NULL */
} ff_record_format;

extern const ff_record_format ff_tree_format, ff_json_format, ff_pgn_format, ff_table_format,
    ff_plain_format;

/* Whether a line of plain text or of a table is meant as a record, even if it has a fault. */
bool ff_line_holds_record(const char *line);
/* Whether a line above the records may name the columns of a table. */
bool ff_is_header(const ff_reading *reading, const char *line);

/* Plays the SGF game at `text`, and on a fault leaves `text` there. */
FF_CHECKED ff_error *ff_sgf_read(const char **text, ff_record *record, ff_found *found);

/* WTHOR is binary, so it has no `recognise`, but these. */
extern const ff_record_format ff_wthor_format;
bool ff_wthor_recognise(const ff_input *input);
/* Whether it is one of WTHOR's lists of players and tournaments. */
bool ff_wthor_is_name_list(const ff_input *input);
