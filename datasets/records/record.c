/* Filling in a record, and turning it into rows. */
#include "core/notation.h"
#include "datasets/records/format.h"
#include "datasets/records/replay.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int ff_next_move_number(const ff_game *game) {
    return ff_board_empties(game->start) - ff_board_empties(game->board) + 1;
}

ff_error *ff_play_as(ff_game *game, ff_colour colour, int move) {
    if (game->colour != colour && !ff_board_moves(game->board)) FF_TRY(ff_game_play(game, FF_PASS));
    const bool stuck = move != FF_PASS && !ff_board_moves(game->board);
    if ((game->colour != colour || stuck) && !ff_board_is_over(game->board))
        return FF_FAIL("move %d (%s) is illegal: it is not %s's turn", ff_next_move_number(game),
                       ff_move_name(move), colour == FF_BLACK ? "Black" : "White");
    return ff_game_play(game, move);
}

ff_error *ff_record_set_score(ff_record *record, const char *text, bool exact) {
    char number[40], *end = NULL;
    const bool typeset_minus = strncmp(text, "\u2212", 3) == 0;
    const int length =
        snprintf(number, sizeof number, "%s%s", typeset_minus ? "-" : "", text + 3 * typeset_minus);
    char *comma = strchr(number, ',');
    if (comma) *comma = '.';
    const float score = strtof(number, &end);
    if (!length || end - number != length || strpbrk(number, "xX") || !(fabsf(score) <= 64))
        return FF_FAIL("'%.20s' is not a score; write a margin in discs, from -64 to 64", text);
    record->known.empties = ff_board_empties(record->game.start);
    record->known.score = record->game.start_colour == FF_BLACK ? score : -score;
    record->known.exact = exact;
    return NULL;
}

static ff_position last_row(const ff_record *record) {
    const ff_game *game = &record->game;
    const bool passes = game->count && !ff_board_moves(game->board);
    const bool white = (game->colour == FF_WHITE) != passes, known = record->result != FF_NO_RESULT;
    const int margin = known && white ? -record->result : record->result;
    return (ff_position){.board = passes ? ff_board_pass(game->board) : game->board,
                         .label = known ? (float)margin : NAN,
                         .score = NAN,
                         .move = (uint8_t)record->known.move,
                         .flags = white ? FF_WHITE_TO_MOVE : 0,
                         .result = (int8_t)margin};
}

size_t ff_record_rows(const ff_record *record, ff_position rows[FF_RECORD_ROWS]) {
    const ff_game *game = &record->game;
    size_t count = FF_KERNEL_PICK(ff_replay)->rows(game, record->result, rows);
    if (!ff_board_is_placing(game->board) && !(game->count && ff_board_is_over(game->board)))
        rows[count++] = last_row(record);
    if (!count || record->known.empties < 0) return count;
    const int index = ff_board_empties(rows[0].board) - record->known.empties;
    if (index < 0 || (size_t)index >= count) return count;
    ff_position *row = &rows[index];
    const float score = record->known.score;
    row->label = (row->flags & FF_WHITE_TO_MOVE ? -score : score) + 0.0F; /* never minus zero */
    if (record->known.exact) row->flags |= FF_EXACT;
    return count;
}
