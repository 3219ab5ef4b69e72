/* What the readers of record formats share. A format is one file and one row in reader.c. */
#pragma once
#include "base/text/text.h"
#include "datasets/records/reader.h"

enum { FF_HEADER_MAX = 2048 };

/* Where a table keeps each thing: a column from 0, or -1. */
typedef struct {
    char delimiter;
    int record, side, label, exact, move;
} ff_table_layout;

typedef struct {
    ff_input *input;
    ff_text *text;
    char *rest;                 /* what is unread of the current line, or NULL */
    bool broken;                /* the file itself failed, so skipping a record will not help */
    char header[FF_HEADER_MAX]; /* the last line of text before the first record */
    ff_table_layout table;
    struct {
        uint64_t games, read;
        int solved_empties;
    } wthor;
} ff_source;

typedef enum { FF_FOUND_NOTHING, FF_FOUND_RECORD, FF_FOUND_OTHER_GAME } ff_found;

/* Fills `record`, which arrives as a game at the standard start. On a bad record it sets
 * `record->line` to the fault's line and leaves the source ready for the next. */
typedef ff_error *ff_format_next(ff_source *source, ff_record *record, ff_found *found);
/* Whether a line can be the first of a file's records. */
typedef bool ff_format_recognise(ff_source *source, const char *line);

ff_format_next ff_wthor_next, ff_tree_next, ff_pgn_next, ff_table_next, ff_transcript_next;
ff_format_recognise ff_tree_recognise, ff_pgn_recognise, ff_table_recognise,
    ff_board_line_recognise, ff_transcript_recognise;
/* Consumes the header, if it is WTHOR's. */
FF_CHECKED ff_error *ff_wthor_recognise(ff_source *source, bool *recognised);

/* `rest` if there is one, else the next line, with plain spaces. NULL at the end. */
FF_CHECKED ff_error *ff_source_line(ff_source *source, char **line);
/* The same, but passes over blank lines, rules and comment lines. */
FF_CHECKED ff_error *ff_source_content(ff_source *source, char **line);
/* The same, and passes over the header where joined files repeat it. Sets the record's line. */
FF_CHECKED ff_error *ff_source_row(ff_source *source, ff_record *record, char **line);
bool ff_is_comment(const char *line);
/* Ends the line before any comment, and trims it. */
char *ff_cut_comment(char *line);

/* How many moves the text begins with. `rest` gets what follows them and their separators. */
int ff_leading_moves(const char *text, const char **rest);
bool ff_looks_like_board(const char *text);
/* Plays a transcript, which may end with a result. Changes the text. */
FF_CHECKED ff_error *ff_transcript_parse(char *text, ff_record *record);
/* Reads a board, with any side to move, scores or moves after it. */
FF_CHECKED ff_error *ff_board_line_parse(char *text, ff_record *record);
/* Takes the whole text as the score of the record's start, for its mover. */
FF_CHECKED ff_error *ff_record_set_score(ff_record *record, const char *text, bool exact);
/* Plays a move, or FF_PASS, that the file says is by `colour`. */
FF_CHECKED ff_error *ff_play_as(ff_game *game, ff_colour colour, int move);
/* The number of the move that comes next, passes not counted. */
int ff_next_move_number(const ff_game *game);
