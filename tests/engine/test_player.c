#include "core/moves.h"
#include "engine/player.h"
#include "engine/ranking.h"
#include "support/support.h"

enum { D3 = 19, C4 = 26, F5 = 37, E6 = 44, SMALL_HASH_BITS = 12 };

static ff_weights *weights;

static int set_up(void **state) {
    (void)state;
    assert_ok(ff_weights_from_text("edge: a1 b1 c1 d1 e1\nmiddle: c3 d3 c4 d4\ntables", &weights));
    ff_random random = ff_random_stream(2, 0);
    for (size_t i = 0; i < (size_t)FF_PLIES * weights->set->entries; i++)
        weights->tables[i] = (int16_t)((int)ff_random_below(&random, 101) - 50);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    ff_weights_free(weights);
    return 0;
}

static void open_player(ff_engine_player *player, ff_engine_settings settings) {
    settings.player.hash_bits = SMALL_HASH_BITS;
    settings.player.exact_empties = FF_EXACT_BY_LEVEL;
    settings.seed = 1;
    assert_ok(ff_engine_player_open(player, weights, &settings));
}

static uint64_t moves_played(ff_engine_player *player, ff_board board, int times) {
    uint64_t played = 0;
    while (times--) played |= ff_bit(ff_engine_player_move(player, board, NULL, NULL).move);
    return played;
}

static void varied_play_takes_every_move_within_the_loss_and_no_other(void **state) {
    (void)state;
    ff_engine_player player;
    open_player(&player, (ff_engine_settings){.player.budget.depth = 3, .vary = FF_DISC / 2});
    int choices = 0;
    for (int seed = 0; seed < 20; seed++) {
        const ff_board board = random_board(seed, 55 - seed);
        const ff_search_limits limits = ff_engine_player_limits(&player, board, NULL);
        ff_ranking all;
        ff_engine_player_forget(&player);
        ff_rank_moves(&player.search, board, &limits, FF_SQUARES, NULL, &all);
        uint64_t good = 0;
        for (int i = 0; i < all.count; i++)
            if (all.moves[0].score - all.moves[i].score <= FF_DISC / 2)
                good |= ff_bit(all.moves[i].move);
        if (moves_played(&player, board, 100) != good) fail_msg("seed %d", seed);
        choices += __builtin_popcountll(good) > 1 && good != ff_board_moves(board);
    }
    assert_true(choices >= 5);
    ff_engine_player_close(&player);
}

static void a_solved_game_is_played_perfectly_whatever_the_loss(void **state) {
    (void)state;
    ff_engine_player player;
    open_player(&player, (ff_engine_settings){.player.budget.depth = 4, .vary = FF_MAX_SCORE});
    const ff_board board = random_board(1, 8);
    assert_true(__builtin_popcountll(ff_board_moves(board)) > 1);
    assert_int_equal(__builtin_popcountll(moves_played(&player, board, 20)), 1);
    ff_engine_player_close(&player);
}

static void varied_play_keeps_to_its_nodes(void **state) {
    (void)state;
    enum { NODES = 20000, OVERRUN = 500 };
    ff_engine_player player;
    open_player(&player, (ff_engine_settings){.player.budget.nodes = NODES, .vary = 1});
    for (int seed = 0; seed < 20; seed++)
        assert_in_range(ff_engine_player_move(&player, random_board(seed, 40), NULL, NULL).nodes,
                        NODES / 2, NODES + OVERRUN);
    ff_engine_player_close(&player);
}

static void a_book_move_needs_no_search(void **state) {
    (void)state;
    ff_book_entry start = {.board = ff_board_canonical(FF_START), .value = 3, .leaf_score = 3};
    start.leaf_move = (uint8_t)__builtin_ctzll(ff_board_moves(start.board));
    const ff_book book = {.entries = &start, .count = 1};
    ff_engine_player player;
    open_player(&player, (ff_engine_settings){.player.budget.depth = 2, .book = &book});
    const ff_search_result known = ff_engine_player_move(&player, FF_START, NULL, NULL);
    assert_true(known.score == 3 && known.nodes == 0);
    assert_true(moves_played(&player, FF_START, 50) ==
                (ff_bit(D3) | ff_bit(C4) | ff_bit(F5) | ff_bit(E6)));
    assert_true(ff_engine_player_move(&player, random_board(0, 50), NULL, NULL).nodes > 0);
    ff_engine_player_close(&player);
}

static void what_was_pondered_to_the_end_is_played_at_once(void **state) {
    (void)state;
    const atomic_bool stop = false;
    const ff_board board = random_board(1, 40);
    ff_engine_player player;
    open_player(&player, (ff_engine_settings){.player.budget.depth = 5});
    const ff_search_result usual = ff_engine_player_move(&player, board, NULL, NULL);
    ff_engine_player_ponder(&player, board, NULL, &stop);
    const ff_search_result ready = ff_engine_player_move(&player, board, NULL, NULL);
    assert_true(ready.move == usual.move && ready.score == usual.score && ready.nodes == 0);

    player.settings.player.budget.depth = 6;
    assert_int_equal(ff_engine_player_move(&player, board, NULL, NULL).depth, 6);
    player.settings.player.budget.depth = 5;
    ff_engine_player_ponder(&player, random_board(2, 40), NULL, &stop);
    assert_int_equal(ff_engine_player_move(&player, board, NULL, NULL).nodes, usual.nodes);
    ff_engine_player_close(&player);
}

/* A search that takes no real time, and says that it reached `depth` in `seconds`. */
typedef struct {
    int depth, calls;
    double seconds;
} scripted;

static ff_search_result run_scripted(void *context, ff_board board,
                                     const ff_search_limits *limits) {
    (void)limits;
    scripted *script = context;
    script->calls++;
    return (ff_search_result){.move = __builtin_ctzll(ff_board_moves(board)),
                              .depth = script->depth,
                              .seconds = script->seconds};
}

static void under_a_clock_pondering_counts_as_the_moves_own_time(void **state) {
    (void)state;
    const atomic_bool interrupted = true;
    const ff_game_clock clock = {.running = true, .left = 60};
    scripted script = {.depth = 9, .seconds = 0.01};
    ff_engine_player player;
    open_player(&player,
                (ff_engine_settings){.own_search = {.context = &script, .run = run_scripted}});
    ff_engine_player_ponder(&player, FF_START, &clock, &interrupted);
    script.depth = 8;
    assert_int_equal(ff_engine_player_move(&player, FF_START, &clock, NULL).depth, 9);
    assert_int_equal(script.calls, 2); /* too brief, so the move had a search of its own */

    script = (scripted){.depth = 20, .seconds = 30};
    ff_engine_player_ponder(&player, FF_START, &clock, &interrupted);
    const ff_search_result ready = ff_engine_player_move(&player, FF_START, &clock, NULL);
    assert_true(ready.depth == 20 && ready.seconds == 0 && script.calls == 1);
    ff_engine_player_close(&player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varied_play_takes_every_move_within_the_loss_and_no_other),
        cmocka_unit_test(a_solved_game_is_played_perfectly_whatever_the_loss),
        cmocka_unit_test(varied_play_keeps_to_its_nodes),
        cmocka_unit_test(a_book_move_needs_no_search),
        cmocka_unit_test(what_was_pondered_to_the_end_is_played_at_once),
        cmocka_unit_test(under_a_clock_pondering_counts_as_the_moves_own_time)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
