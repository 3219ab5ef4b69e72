#include "fixtures.h"
#include "search/player.h"

typedef struct {
    ff_weights *weights;
    ff_search *search;
    atomic_bool stop;
    int stop_at_depth, count, selective_endings;
    ff_search_result last;
} watch;

static int set_up(void **state) {
    watch *seen = *state = test_calloc(1, sizeof(watch));
    seen->weights = make_weights(50);
    seen->search = make_search(seen->weights, 14, 1);
    return 0;
}

static int tear_down(void **state) {
    watch *seen = *state;
    ff_search_free(seen->search);
    ff_weights_free(seen->weights);
    test_free(seen);
    return 0;
}

static void observe(void *context, const ff_search_result *result) {
    watch *seen = context;
    assert_true(result->depth >= seen->last.depth && result->nodes > seen->last.nodes);
    seen->count++;
    seen->selective_endings += result->depth > 10 && !result->exact; /* at 20 empties */
    seen->last = *result;
    if (result->depth == seen->stop_at_depth) seen->stop = true;
}

static void every_limit_leaves_a_legal_move(void **state) {
    watch *seen = *state;
    seen->stop = true;
    const ff_search_limits limits[] = {{.depth = FF_MAX_DEPTH, .nodes = 1},
                                       {.depth = FF_MAX_DEPTH, .seconds = 1e-9},
                                       {.exact_empties = 60, .stop = &seen->stop}};
    for (unsigned seed = 0; seed < 180; seed++) {
        const ff_board board = random_board(seed, 1 + (int)seed / 3);
        const ff_search_result result = ff_search_run(seen->search, board, &limits[seed % 3]);
        assert_true(ff_board_is_over(board) || ff_board_is_legal(board, result.move));
    }
}

static void a_node_limit_is_kept(void **state) {
    const watch *seen = *state;
    ff_search *team = make_search(seen->weights, 14, 3);
    for (uint64_t nodes = 100; nodes <= 1000000; nodes *= 10) {
        const ff_search_limits limits = {.depth = 40, .nodes = nodes, .selective = true};
        const ff_board board = random_board(nodes, 44);
        assert_in_range(ff_search_run(seen->search, board, &limits).nodes, nodes, nodes + 300);
        const ff_search_result shared = ff_search_run(team, board, &limits);
        assert_in_range(shared.nodes, nodes, nodes + 10000);
        assert_true(ff_board_is_legal(board, shared.move));
    }
    ff_search_free(team);
}

static void a_limited_search_without_probcut_gives_the_plain_score(void **state) {
    const watch *seen = *state;
    for (unsigned seed = 0; seed < 20; seed++) {
        const ff_board board = random_board(seed, 40);
        ff_search_clear(seen->search);
        const ff_search_result limited = ff_search_run(
            seen->search, board, &(ff_search_limits){.depth = FF_MAX_DEPTH, .nodes = 10000});
        ff_search_clear(seen->search);
        const ff_search_limits plain = {.depth = limited.depth};
        assert_int_equal(limited.score, ff_search_run(seen->search, board, &plain).score);
    }
}

static void a_stopped_search_leaves_nothing_false_in_the_table(void **state) {
    const watch *seen = *state;
    for (unsigned seed = 0; seed < 10; seed++) {
        const ff_board board = random_board(seed, seed % 2 ? 17 : 30);
        ff_search_limits limits = {.depth = 6, .exact_empties = 17};
        const ff_search_result whole = ff_search_run(seen->search, board, &limits);
        ff_search_clear(seen->search);
        for (limits.nodes = 50; limits.nodes < whole.nodes / 2; limits.nodes *= 2)
            ff_search_run(seen->search, board, &limits);
        limits.nodes = 0;
        assert_int_equal(ff_search_run(seen->search, board, &limits).score, whole.score);
    }
}

static void each_depth_is_reported_until_the_stop(void **state) {
    watch *seen = *state;
    seen->stop_at_depth = 5;
    const ff_search_limits limits = {
        .depth = 30, .stop = &seen->stop, .on_iteration = observe, .context = seen};
    const ff_search_result result = ff_search_run(seen->search, FF_START, &limits);
    assert_int_equal(seen->count, 5);
    assert_int_equal(result.depth, 5);
    assert_false(result.exact);
    assert_int_equal(result.score, minimax(seen->weights, FF_START, 5));
}

static void a_selective_endgame_comes_before_the_exact_one(void **state) {
    watch *seen = *state;
    const ff_board board = random_board(3, 20);
    ff_search_limits limits = {.depth = 20, .selective = true};
    const ff_search_result bold = ff_search_run(seen->search, board, &limits);
    assert_true(bold.depth == 20 && !bold.exact && bold.score % (2 * FF_DISC) == 0);

    ff_search_clear(seen->search);
    limits = (ff_search_limits){
        .depth = FF_MAX_DEPTH, .selective = true, .on_iteration = observe, .context = seen};
    const ff_search_result sure = ff_search_run(seen->search, board, &limits);
    assert_true(sure.exact && seen->selective_endings > 0 && sure.nodes > bold.nodes);
}

static void a_selective_depth_near_the_end_becomes_a_solve(void **state) {
    const watch *seen = *state;
    for (unsigned seed = 0; seed < 10; seed++) {
        const ff_board board = random_board(seed, 18);
        if (ff_board_empties(board) != 18) continue;
        const ff_search_limits limits = {.depth = 9 + (int)seed, .selective = true};
        const ff_search_result result = ff_search_run(seen->search, board, &limits);
        assert_int_equal(result.depth, limits.depth);
        assert_false(result.exact);
        assert_int_equal(result.score % (2 * FF_DISC), 0);
    }
}

static void each_depth_of_a_selective_solve_looks_further(void **state) {
    const watch *seen = *state;
    uint64_t before = 0;
    for (int depth = 9; depth <= 12; depth++) {
        const ff_search_limits limits = {.depth = depth, .selective = true};
        uint64_t nodes = 0;
        for (unsigned seed = 0; seed < 20; seed++) {
            ff_search_clear(seen->search);
            nodes += ff_search_run(seen->search, random_board(seed, 18), &limits).nodes;
        }
        assert_true(nodes > before);
        before = nodes;
    }
}

static void a_clock_never_runs_out(void **state) {
    const watch *seen = *state;
    const ff_search_player player = {.search = seen->search};
    for (int increment = 0; increment <= 5; increment += 5) {
        ff_game_clock clock = {.running = true, .left = 2, .increment = increment};
        for (int empties = 60; empties > 0; empties -= 2) {
            const ff_search_limits limits =
                ff_search_player_limits(&player, random_board(1, empties), &clock);
            assert_true(limits.aim_seconds > 0 && limits.aim_seconds <= limits.seconds);
            assert_true(limits.seconds < clock.left);
            ff_game_clock_charge(&clock, limits.seconds);
        }
    }
    const ff_game_clock spent = {.running = true, .left = -1};
    assert_true(ff_search_player_limits(&player, FF_START, &spent).seconds > 0); /* 0 is no limit */
}

static void no_iteration_begins_long_after_the_aim(void **state) {
    const watch *seen = *state;
    const ff_search_limits limits = {.depth = 8, .seconds = 1000, .aim_seconds = 1e-12};
    assert_int_equal(ff_search_run(seen->search, FF_START, &limits).depth, 1);
}

static void absurd_sizes_are_refused(void **state) {
    (void)state;
    ff_search *search = NULL;
    assert_fails(ff_search_new(NULL, 64, 1, &search), "hash table");
    assert_fails(ff_search_new(NULL, 10, 0, &search), "threads");
}

#define WATCHED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WATCHED(every_limit_leaves_a_legal_move),
        WATCHED(a_node_limit_is_kept),
        WATCHED(a_limited_search_without_probcut_gives_the_plain_score),
        WATCHED(a_stopped_search_leaves_nothing_false_in_the_table),
        WATCHED(each_depth_is_reported_until_the_stop),
        WATCHED(a_selective_endgame_comes_before_the_exact_one),
        WATCHED(a_selective_depth_near_the_end_becomes_a_solve),
        WATCHED(each_depth_of_a_selective_solve_looks_further),
        WATCHED(a_clock_never_runs_out),
        WATCHED(no_iteration_begins_long_after_the_aim),
        cmocka_unit_test(absurd_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
