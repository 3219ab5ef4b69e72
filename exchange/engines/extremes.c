#include "exchange/engines/extremes.h"
#include "base/random.h"
#include "exchange/engines/engine.h"
#include <limits.h>
#include <stdlib.h>

enum { GAMES = 400, RANDOM_TURNS = 6, LATER_ONE_IN = 8 /* moves is random too */ };

static int pattern_sum(const ff_weights *weights, ff_board board) {
    uint32_t entries[FF_ENTRIES_ROOM];
    ff_feature_set_look_up(weights->set, board, entries);
    const int count = weights->set->lookups;
    const int16_t *table = ff_ply_table(weights, ff_ply(board));
    int sum = 0;
    for (int i = 0; i < count; i++) sum += table[entries[i]];
    return sum;
}

/* The move after which sign * sum is greatest. */
static int steer(const ff_weights *weights, ff_board board, int sign, int *largest) {
    int best = INT_MIN;
    int choice = FF_PASS;
    for (uint64_t moves = ff_board_moves(board); moves; moves &= moves - 1) {
        const int move = __builtin_ctzll(moves);
        const int sum = sign * pattern_sum(weights, ff_board_play(board, move));
        if (abs(sum) > *largest) *largest = abs(sum);
        if (sum <= best) continue;
        best = sum;
        choice = move;
    }
    return choice;
}

int ff_largest_sum(const ff_weights *weights) {
    int largest = abs(pattern_sum(weights, FF_START));
    for (int game = 0; game < GAMES; game++) {
        ff_random random = ff_random_stream(0, (uint64_t)game);
        ff_board board = FF_START;
        /* The game's two low bits say whether each colour pulls the sum up or down. */
        for (int turn = 0; !ff_board_is_over(board); turn++) {
            int move = steer(weights, board, game >> turn % 2 & 1 ? 1 : -1, &largest);
            if (move != FF_PASS &&
                (turn < RANDOM_TURNS || ff_random_below(&random, LATER_ONE_IN) == 0))
                move = ff_random_bit(&random, ff_board_moves(board));
            board = ff_board_play(board, move);
        }
    }
    return largest;
}
