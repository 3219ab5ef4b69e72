#include "datasets/records/record.h"
#include "core/notation.h"
#include "datasets/records/replay.h"
#include <math.h>

void ff_record_clear(ff_record *record) {
    record->game = ff_game_from(FF_START, FF_BLACK);
    record->line = 0;
    record->result = FF_NO_RESULT;
    record->known = (ff_known_score){.empties = FF_NO_EMPTIES, .move = FF_NO_MOVE};
    ff_tags_clear(&record->tags);
}

int ff_play_legal(ff_game *game, const uint8_t *moves, int count) {
    int played = 0;
    while (played < count) {
        /* The kernel leaves written passes and the Reversi start to the rules. */
        if (!ff_board_is_placing(game->board))
            played += FF_KERNEL_PICK(ff_replay)->play(game, moves + played, count - played);
        if (played == count) break;
        const bool surplus_pass = moves[played] == FF_PASS && ff_board_is_over(game->board);
        if (!surplus_pass && !ff_board_is_legal(game->board, moves[played])) break;
        ff_error_free(ff_game_play(game, moves[played++]));
    }
    return played;
}

ff_error *ff_play_all(ff_game *game, const uint8_t *moves, int count) {
    const int played = ff_play_legal(game, moves, count);
    return played < count ? ff_game_play(game, moves[played]) : NULL; /* which names the fault */
}

static ff_position last_row(const ff_record *record) {
    const ff_game *game = &record->game;
    const bool passes = game->count && !ff_board_moves(game->board);
    const ff_colour colour = passes ? ff_other_colour(game->colour) : game->colour;
    ff_position row =
        ff_game_row(passes ? ff_board_pass(game->board) : game->board, colour, record->result);
    row.move = (uint8_t)record->known.move;
    return row;
}

size_t ff_record_rows(const ff_record *record, ff_position rows[FF_RECORD_ROWS]) {
    const ff_game *game = &record->game;
    size_t count = FF_KERNEL_PICK(ff_replay)->rows(game, record->result, rows);
    const bool played_out = game->count && ff_board_is_over(game->board);
    if (!ff_board_is_placing(game->board) && !played_out) rows[count++] = last_row(record);
    if (!count || record->known.empties == FF_NO_EMPTIES) return count;
    const int index = ff_board_empties(rows[0].board) - record->known.empties;
    if (index < 0 || (size_t)index >= count) return count;
    ff_position *row = &rows[index];
    const float score = record->known.score;
    row->label = (row->flags & FF_WHITE_TO_MOVE ? -score : score) + 0.0F; /* never minus zero */
    if (record->known.exact) row->flags |= FF_EXACT;
    return count;
}
