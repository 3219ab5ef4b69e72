/* Positions that a small pattern set can learn. */
#pragma once
#include "support/random_weights.h"
#include "train/trainer.h"

enum { GAME_ROWS = 10 };

static inline float example_label(ff_board board) {
    const uint64_t corners = 0x8100000000000081U;
    return (float)(6 * (__builtin_popcountll(board.mover & corners) -
                        __builtin_popcountll(board.opponent & corners)) +
                   __builtin_popcountll(ff_board_moves(board)) -
                   __builtin_popcountll(ff_board_moves(ff_board_pass(board))));
}

/* GAME_ROWS positions from each of some random games, for the caller to free. */
static inline ff_position *examples(uint64_t seed, size_t count) {
    ff_position *rows = calloc(count, sizeof *rows);
    assert_non_null(rows);
    for (size_t i = 0; rows && i < count; i++) {
        const uint64_t game = i / GAME_ROWS;
        const int empties = 54 - 5 * (int)(i % GAME_ROWS) - (int)(game % 5);
        const ff_board board = random_board(seed << 32 | game, empties);
        rows[i] = (ff_position){board, game, example_label(board), .move = FF_NO_MOVE,
                                .result = FF_NO_RESULT};
    }
    return rows;
}

static inline ff_trainer *trainer_of(const char *features, const char *layers) {
    char text[FF_MODEL_TEXT];
    snprintf(text, sizeof text, "%s\n%s", features, layers);
    ff_model model;
    assert_ok(ff_model_parse(text, &model));
    ff_trainer *trainer = NULL;
    assert_ok(ff_trainer_new(&model, 1, &trainer));
    return trainer;
}

static inline ff_weights *rounded(const ff_trainer *trainer, int threads) {
    ff_weights *weights = NULL;
    assert_ok(ff_trainer_weights(trainer, threads, &weights));
    return weights;
}
