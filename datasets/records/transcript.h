/* Finding moves in text, however they are separated, numbered, marked and annotated. */
#pragma once
#include "datasets/records/record.h"
#include "datasets/records/source.h"

/* Moves that follow each other in a text. Nothing says yet that they are legal. */
typedef struct {
    uint8_t moves[FF_MAX_PLIES]; /* squares and passes; more than a game can have are dropped */
    int count, squares;
    int longest_word; /* in squares: 3 for "f5d6c3 d3", and 1 for "f5 d6" */
    long number;      /* the one before the first move, or 0 */
    int first_word_count;
    const char *first_word_end;
    const char *end;  /* after the last move */
    const char *stop; /* the first thing that is neither a move nor what goes between moves */
    bool cut;         /* `stop` is within a word, as in "f5d6z9" */
} ff_move_run;

/* The moves that the text begins with. */
void ff_scan_moves(const char *text, ff_move_run *run);
/* The first word that begins with a square, or NULL. */
const char *ff_find_moves(const char *text);
/* Whether four squares follow each other anywhere, even within a word: no title has that. */
bool ff_has_run_of_squares(const char *text);
/* Whether the line is a list of numbers, too long to be a title. */
bool ff_is_number_list(const char *line);
/* The standard start, or the Reversi start if the first move is in the centre. */
ff_game ff_start_of(const ff_move_run *run);

/* Plays the run. What follows it is ignored with a note, unless it may be moves with a typo. */
FF_CHECKED ff_error *ff_play_run(ff_source *source, const ff_move_run *run, ff_game *game);
/* Reads a game from the standard start, past any name or other columns before it. `run` gets its
 * moves. Changes the text. */
FF_CHECKED ff_error *ff_read_transcript(ff_source *source, char *text, ff_game *game,
                                        ff_move_run *run);
/* Notes that the text before a record is ignored, if it is more than a number and punctuation. */
void ff_say_text_before(ff_source *source, const char *line, const char *record);
void ff_say_text_after(ff_source *source, const char *text);
