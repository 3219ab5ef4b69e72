#include "core/notation.h"
#include "fixtures.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const ff_search_limits exactly = {.exact_empties = FF_MAX_DEPTH, .selective = true};

static int alpha_beta(ff_board board, int alpha, int beta) {
    uint64_t moves = ff_board_moves(board);
    if (!moves && ff_board_is_over(board)) return ff_board_final_score(board);
    if (!moves) return -alpha_beta(ff_board_pass(board), -beta, -alpha);
    for (; moves && alpha < beta; moves &= moves - 1) {
        const int score = -alpha_beta(ff_board_play(board, __builtin_ctzll(moves)), -beta, -alpha);
        if (score > alpha) alpha = score;
    }
    return alpha;
}

static void check_solved(ff_search *search, ff_board board) {
    const int expected = alpha_beta(board, -64, 64);
    int move = 0;
    assert_int_equal(ff_search_solve(search, board, &move), expected);
    if (ff_board_is_over(board))
        assert_int_equal(move, FF_NO_MOVE);
    else
        assert_true(ff_board_is_legal(board, move) &&
                    alpha_beta(ff_board_play(board, move), -64, 64) == -expected);
    const ff_search_result result = ff_search_run(search, board, &exactly);
    assert_true(result.exact);
    assert_int_equal(result.score, FF_DISC * expected);
    assert_line_gives_score(NULL, board, &result);
}

/* Lopsided boards bring wipe-outs, stable discs and squares that nobody can play. */
static ff_board lopsided_board(unsigned seed, int empties) {
    ff_random random = ff_random_stream(seed, 2);
    uint64_t discs = UINT64_MAX, few = UINT64_MAX;
    for (int i = 0; i < empties; i++) discs ^= (uint64_t)1 << ff_random_bit(&random, discs);
    for (unsigned i = 0; i <= seed % 5; i++) few &= ff_random_next(&random);
    const ff_board board = {discs & few, discs & ~few};
    return seed % 2 ? board : ff_board_pass(board);
}

static void solving_equals_alpha_beta_on_every_instruction_set(void **state) {
    (void)state;
    const ff_isa best = ff_isa_current();
    ff_weights *weights = make_weights(50);
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (!ff_isa_supported(isa)) continue;
        ff_isa_select(isa);
        ff_search *search = make_search(isa % 2 ? NULL : weights, 12, 1);
        for (unsigned seed = 400 * isa; seed < 400 * (isa + 1); seed++) {
            check_solved(search, random_board(seed, (int)seed % 11));
            check_solved(search, lopsided_board(seed, (int)seed % 11));
        }
        ff_search_free(search);
    }
    ff_isa_select(best);
    ff_weights_free(weights);
}

static void a_perfect_game_keeps_its_score(void **state) {
    (void)state;
    ff_weights *weights = make_weights(50);
    ff_search *search = make_search(weights, 14, 1);
    for (unsigned seed = 0; seed < 20; seed++) {
        ff_board board = seed % 2 ? random_board(seed, 16) : lopsided_board(seed / 2, 16);
        int move = 0;
        for (int score = ff_search_solve(search, board, &move); move != FF_NO_MOVE;) {
            board = ff_board_play(board, move), score = -score;
            if (seed % 4 < 2) ff_search_clear(search);
            assert_int_equal(ff_search_solve(search, board, &move), score);
        }
    }
    ff_search_free(search);
    ff_weights_free(weights);
}

static void ffo_1_to_19_are_solved(void **state) {
    (void)state;
    FILE *file = fopen(shared_file("ffo/fforum-1-19.obf"), "r");
    assert_non_null(file);
    ff_weights *weights = make_weights(50);
    ff_search *alone = make_search(NULL, 16, 1), *team = make_search(weights, 16, 2);
    int problems = 0;
    for (char line[512]; fgets(line, sizeof line, file) && strchr(line, ':'); problems++) {
        ff_game game;
        assert_ok(ff_game_parse(line, &game));
        const long published = strtol(strchr(line, ':') + 1, NULL, 10);
        int move = 0;
        assert_int_equal(ff_search_solve(alone, game.board, &move), published);
        const ff_search_result result = ff_search_run(team, game.board, &exactly);
        assert_int_equal(result.score, FF_DISC * published);
        assert_line_gives_score(NULL, game.board, &result);
    }
    assert_int_equal(problems, 19);
    fclose(file);
    ff_search_free(alone);
    ff_search_free(team);
    ff_weights_free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solving_equals_alpha_beta_on_every_instruction_set),
        cmocka_unit_test(a_perfect_game_keeps_its_score),
        cmocka_unit_test(ffo_1_to_19_are_solved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
