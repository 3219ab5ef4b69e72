/* core/moves.h in plain C. Include that instead. */
#pragma once

/* Moves along one axis. `run` holds the discs that can be turned along it. */
FF_INLINE uint64_t ff_axis_moves(uint64_t mover, uint64_t run, int step) {
    const uint64_t up_pairs = run & run << step, down_pairs = up_pairs >> step;
    uint64_t up = run & mover << step, down = run & mover >> step;
    /* A run has at most six discs: two single steps, then two double ones. */
    up |= run & up << step;
    down |= run & down >> step;
    up |= up_pairs & up << 2 * step;
    down |= down_pairs & down >> 2 * step;
    up |= up_pairs & up << 2 * step;
    down |= down_pairs & down >> 2 * step;
    return up << step | down >> step;
}

FF_INLINE uint64_t ff_moves(ff_board board) {
    const uint64_t inner = board.opponent & FF_INNER_COLUMNS;
    return (ff_axis_moves(board.mover, inner, 1) | ff_axis_moves(board.mover, board.opponent, 8) |
            ff_axis_moves(board.mover, inner, 7) | ff_axis_moves(board.mover, inner, 9)) &
           ~(board.mover | board.opponent);
}

/* Each ray's run ends at the nearest square that is not the opponent's. Going up a carry finds
 * that square, and going down a count of leading zeros. */
FF_INLINE uint64_t ff_axis_flips(ff_board board, uint64_t up, uint64_t down) {
    const uint64_t above = ((board.opponent | ~up) + 1) & up & board.mover;
    const uint64_t nearest = (uint64_t)1 << (63 ^ __builtin_clzll((down & ~board.opponent) | 1));
    const uint64_t below = nearest & down & board.mover;
    return ((above - (above != 0)) & up) | (-(below + below) & down);
}

FF_INLINE uint64_t ff_flips(ff_board board, int square) {
    const ff_rays *rays = &ff_rays_from[square];
    return ff_axis_flips(board, rays->up[0], rays->down[0]) |
           ff_axis_flips(board, rays->up[1], rays->down[1]) |
           ff_axis_flips(board, rays->up[2], rays->down[2]) |
           ff_axis_flips(board, rays->up[3], rays->down[3]);
}
