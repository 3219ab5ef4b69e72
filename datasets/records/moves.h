/* The grammar of moves, as docs/reading.md states it:
 *
 *     transcript = [name] moves [remark]
 *     moves      = word { gap word }         a word is one move, or several written together
 */
#pragma once
#include "datasets/records/lines.h"
#include "datasets/records/record.h"

/* Moves that follow each other in a text. Nothing says yet that they are legal. */
typedef struct {
    uint8_t moves[FF_MAX_PLIES]; /* squares and passes; more than a game can have are dropped */
    int count, words;
    long number;             /* the move number before the first, or 0 */
    unsigned marks;          /* a bit for each mark that stands between them */
    const char *start, *end; /* of the first move and of the last */
    const char *stop;        /* the first word after them that is no part of a gap */
} ff_move_list;

/* The moves that the text begins with. */
void ff_scan_moves(const char *text, ff_move_list *list);
/* The standard start, or the Reversi start if the first move is in the centre. */
ff_game ff_start_of(const ff_move_list *list);
/* Plays the moves. What follows them must be a remark, and is noted. */
FF_CHECKED ff_error *ff_play_moves(ff_lines *lines, const ff_move_list *list, ff_game *game);

/* Whether the text is meant as a transcript, even if it has a fault. */
bool ff_holds_moves(const char *text);
/* Plays a transcript, or a list of squares as numbers, from the start. `list` gets its moves. */
FF_CHECKED ff_error *ff_read_transcript(ff_lines *lines, const char *text, ff_game *game,
                                        ff_move_list *list);
/* Whether words and no mark come before the moves, as in the title "Games after f5d6". */
bool ff_is_sentence(const char *text, const ff_move_list *list);

/* Whether two squares are written together anywhere, even within a word. */
bool ff_has_joined_squares(const char *text, size_t length);
/* Whether the word that the text begins with is too like a move to be a name: "z9", "f55". */
bool ff_is_mistyped_move(const char *text);
/* How many whole numbers the text is made of; 0 if it has anything else. */
int ff_count_numbers(const char *text);
