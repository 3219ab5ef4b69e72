#include "core/perft.h"
#include "core/moves.h"

FF_KERNEL_DECLARE(ff_perft_kernel, ff_perft_count);

/* With no move there is still one leaf: the pass, or the end. */
FF_INLINE uint64_t count_last_ply(ff_board board) {
    const uint64_t moves = ff_moves(board);
    return moves ? (uint64_t)__builtin_popcountll(moves) : 1;
}

uint64_t FF_KERNEL(ff_perft_count)(ff_board board, int depth) {
    if (depth == 1) return count_last_ply(board);
    uint64_t moves = ff_moves(board), leaves = 0;
    if (!moves) {
        const ff_board passed = ff_board_pass(board);
        return ff_moves(passed) ? FF_KERNEL(ff_perft_count)(passed, depth - 1) : 1;
    }
    for (; moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        const ff_board next = ff_after(board, square, ff_flips(board, square));
        leaves += depth == 2 ? count_last_ply(next) : FF_KERNEL(ff_perft_count)(next, depth - 1);
    }
    return leaves;
}
