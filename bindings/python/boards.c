/* The rules and the search, over arrays. */
#include "base/clock.h"
#include "binding.h"

static flipforge_board board_at(const uint64_t *movers, const uint64_t *opponents, size_t index) {
    return (flipforge_board){.mover = movers[index], .opponent = opponents[index]};
}

void flipforge_py_moves(const uint64_t *movers, const uint64_t *opponents, size_t count,
                        uint64_t *moves) {
    for (size_t i = 0; i < count; i++) moves[i] = flipforge_moves(board_at(movers, opponents, i));
}

size_t flipforge_py_play(uint64_t *movers, uint64_t *opponents, const int64_t *moves,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        flipforge_board board = board_at(movers, opponents, i);
        if (flipforge_is_over(board)) continue;
        const bool is_move = moves[i] >= 0 && moves[i] <= FLIPFORGE_PASS;
        if (!is_move || !flipforge_play(&board, (int)moves[i])) return i;
        movers[i] = board.mover;
        opponents[i] = board.opponent;
    }
    return count;
}

void flipforge_py_final_scores(const uint64_t *movers, const uint64_t *opponents, size_t count,
                               int32_t *scores) {
    for (size_t i = 0; i < count; i++)
        scores[i] = flipforge_final_score(board_at(movers, opponents, i));
}

bool flipforge_py_search(flipforge_search *search, const uint64_t *movers,
                         const uint64_t *opponents, size_t count, size_t *next, size_t step,
                         double patience, const flipforge_limits *limits, flipforge_result *results,
                         flipforge_error *error) {
    for (const double began = ff_now(); *next < count && ff_now() - began < patience; *next += step)
        if (!flipforge_search_run(search, board_at(movers, opponents, *next), limits,
                                  &results[*next], error))
            return false;
    return true;
}
