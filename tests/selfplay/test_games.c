#include "base/isa.h"
#include "selfplay/selfplay.h"
#include "support/random_weights.h"
#include <math.h>

static ff_positions played(const ff_weights *weights, const ff_selfplay_settings *settings,
                           uint64_t games, int threads) {
    ff_positions rows = {0};
    assert_ok(ff_selfplay(weights, settings, 0, games, threads, NULL, &rows));
    return rows;
}

/* Frees `other`. */
static void assert_same_rows(const ff_positions *rows, ff_positions other) {
    assert_int_equal(rows->count, other.count);
    assert_memory_equal(rows->rows, other.rows, rows->count * sizeof *rows->rows);
    free(other.rows);
}

static void games_depend_on_neither_threads_nor_instruction_set_nor_batching(void **state) {
    (void)state;
    for (int trial = 0; trial < 6; trial++) {
        ff_weights *weights = random_weights(SMALL_SET, trial % 2 * 32, 1);
        ff_selfplay_settings settings = ff_selfplay_defaults();
        settings.depth = 1 + trial / 2;
        const ff_positions rows = played(weights, &settings, 30, 1);
        for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
            if (ff_isa_supported(isa)) ff_isa_select(isa);
            assert_same_rows(&rows, played(weights, &settings, 30, 2 + (int)isa));
        }
        ff_positions halves = played(weights, &settings, 11, 1);
        assert_ok(ff_selfplay(weights, &settings, 11, 19, 1, NULL, &halves));
        assert_same_rows(&rows, halves);
        settings.seed++;
        const ff_positions others = played(weights, &settings, 30, 1);
        assert_memory_not_equal(rows.rows, others.rows, 100 * sizeof *rows.rows);
        free(others.rows);
        free(rows.rows);
        ff_weights_free(weights);
    }
}

/* Games that are played out, with few random moves, drawn evenly. */
static ff_selfplay_settings plain_settings(void) {
    return (ff_selfplay_settings){.seed = 1,
                                  .depth = 2,
                                  .exact_empties = 8,
                                  .opening_moves = 16,
                                  .exploration = 0.05,
                                  .blend = 0.7,
                                  .margin = 0.7};
}

/* In units of FF_DISC. A pass costs no depth. */
static int minimax(const ff_weights *weights, ff_board board, int depth) {
    if (ff_board_is_over(board)) return FF_DISC * ff_board_final_score(board);
    uint64_t moves = ff_board_moves(board);
    if (!moves) return -minimax(weights, ff_board_pass(board), depth);
    if (!depth) return ff_evaluate(weights, board);
    int best = -2 * FF_MAX_SCORE;
    for (; moves; moves &= moves - 1) {
        const int score =
            -minimax(weights, ff_board_play(board, __builtin_ctzll(moves)), depth - 1);
        if (score > best) best = score;
    }
    return best;
}

static float expected_label(const ff_position *row, float next, float blend) {
    if (row->move == FF_PASS) return -next;
    if (row->flags & (FF_EXACT | FF_EXPLORATORY)) return row->score;
    return (1 - blend) * row->score - blend * next;
}

/* Checks that the rows are whole, legal games, labelled by the rule. Returns the number of passes
 * before the exact part. */
static int check_games(const ff_positions *all, const ff_selfplay_settings *settings) {
    int passes = 0;
    for (const ff_position *row = all->rows; row < all->rows + all->count; row++) {
        assert_true(ff_board_is_legal(row->board, row->move));
        const ff_board after = ff_board_play(row->board, row->move);
        const bool last = row + 1 == all->rows + all->count || row[1].game != row->game;
        assert_true(last ? ff_board_is_over(after) : ff_board_equal(after, row[1].board));
        assert_true(last || (row->flags ^ row[1].flags) & FF_WHITE_TO_MOVE);
        assert_int_equal(-row->result, last ? ff_board_final_score(after) : row[1].result);
        const float next = last ? (float)ff_board_final_score(after) : row[1].label;
        assert_float_equal(row->label, expected_label(row, next, (float)settings->blend), 1e-4);
        assert_int_equal(!(row->flags & FF_EXACT),
                         ff_board_empties(row->board) > settings->exact_empties);
        passes += row->move == FF_PASS && !(row->flags & FF_EXACT);
    }
    return passes;
}

static void passes_are_rows_with_the_negated_label_inside_openings_too(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 2);
    ff_selfplay_settings settings = plain_settings();
    settings.depth = 1;
    settings.exact_empties = 2;
    settings.exploration = 0;
    settings.opening_moves = 200; /* so most games are random throughout */
    const ff_positions all = played(weights, &settings, 500, 2);
    assert_true(check_games(&all, &settings) > 20);
    int opening_passes = 0; /* with no exploration, a later random move is in the opening */
    for (size_t i = 0; i + 1 < all.count; i++)
        opening_passes += all.rows[i].move == FF_PASS && all.rows[i + 1].flags & FF_EXPLORATORY;
    assert_true(opening_passes > 5);
    free(all.rows);
    ff_weights_free(weights);
}

static void scores_equal_minimax_and_exact_labels_equal_perfect_play(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 3);
    ff_selfplay_settings settings = plain_settings();
    settings.margin = 200; /* prunes nothing */
    for (settings.depth = 1; settings.depth <= 3; settings.depth++) {
        settings.exact_empties = settings.depth == 1 ? 7 : 4;
        const ff_positions all = played(weights, &settings, settings.depth == 3 ? 6 : 40, 1);
        check_games(&all, &settings);
        for (const ff_position *row = all.rows; row < all.rows + all.count; row++) {
            const int depth = row->flags & FF_EXACT ? 64 : settings.depth;
            const int score = minimax(weights, row->board, depth);
            if (lroundf(row->score * FF_DISC) != score)
                fail_msg("depth %d, row %d", settings.depth, (int)(row - all.rows));
            if (row->flags & FF_EXACT) assert_true(row->label == row->result);
            if (row->flags & FF_EXPLORATORY || row->move == FF_PASS) continue;
            assert_int_equal(-minimax(weights, ff_board_play(row->board, row->move), depth - 1),
                             score);
        }
        free(all.rows);
    }
    ff_weights_free(weights);
}

static ff_selfplay_settings guided(int depth) {
    ff_selfplay_settings settings = plain_settings();
    settings.depth = depth;
    settings.exact_empties = 4;
    settings.exploration = 0.4;
    settings.temperature = settings.balance = 3;
    settings.carry = 1;
    return settings;
}

static void the_lookahead_without_a_margin_is_minimax_and_labels_carry(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 3);
    for (int depth = 1; depth <= 4; depth++) {
        ff_selfplay_settings settings = guided(depth);
        settings.margin = 200;
        const ff_positions all = played(weights, &settings, depth < 4 ? 4 : 1, 1);
        assert_same_rows(&all, played(weights, &settings, depth < 4 ? 4 : 1, 2));
        int carried = 0;
        for (const ff_position *row = all.rows; row < all.rows + all.count; row++) {
            if (row->flags & FF_EXACT) continue;
            assert_int_equal(lroundf(row->score * FF_DISC), minimax(weights, row->board, depth));
            if (!(row->flags & FF_EXPLORATORY)) continue;
            const double expected = (double)minimax(weights, row[1].board, depth - 1) / FF_DISC;
            const double label = row->score - settings.blend * (row[1].label - expected);
            assert_float_equal(row->label, fmax(-64, fmin(label, 64)), 1e-3);
            carried++;
        }
        assert_true(carried > 5);
        free(all.rows);
    }
    ff_weights_free(weights);
}

/* The mean of what the moves played lose at depth 1, or with `lead` of the lead that they leave. */
static double mean_discs(const ff_weights *weights, const ff_selfplay_settings *settings,
                         bool lead) {
    const ff_positions all = played(weights, settings, 40, 1);
    double total = 0;
    for (const ff_position *row = all.rows; row < all.rows + all.count; row++) {
        const int after = -minimax(weights, ff_board_play(row->board, row->move), 0);
        total += lead ? abs(after) : minimax(weights, row->board, 1) - after;
    }
    free(all.rows);
    return total / FF_DISC / (double)all.count;
}

/* Every move of a game is drawn, to its very end. */
static ff_selfplay_settings all_random(void) {
    ff_selfplay_settings settings = plain_settings();
    settings.depth = 1;
    settings.exact_empties = 0;
    settings.exploration = 1;
    return settings;
}

static void random_moves_follow_the_temperature_and_openings_the_balance(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 3);
    ff_selfplay_settings even = all_random();
    ff_selfplay_settings drawn = even;
    drawn.temperature = 0.5;
    assert_true(mean_discs(weights, &drawn, false) < mean_discs(weights, &even, false) / 3);
    even.opening_moves = drawn.opening_moves = 1000; /* most games are openings throughout */
    drawn.balance = 0.5;
    assert_true(mean_discs(weights, &drawn, true) < mean_discs(weights, &even, true) * 0.7);
    ff_weights_free(weights);
}

static void random_moves_give_back_a_large_lead(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 3);
    ff_selfplay_settings greedy = all_random();
    greedy.temperature = 0.25;
    ff_selfplay_settings modest = greedy;
    modest.lead = 0.5;
    assert_true(mean_discs(weights, &modest, true) < mean_discs(weights, &greedy, true) * 0.8);
    ff_weights_free(weights);
}

static void most_decided_games_end_early_and_without_a_result(void **state) {
    (void)state;
    enum { GAMES = 200 };
    ff_weights *weights = random_weights(SMALL_SET, 0, 3);
    ff_selfplay_settings settings = guided(1);
    settings.resign = 2;
    const ff_positions all = played(weights, &settings, GAMES, 1);
    int resigned = 0;
    for (const ff_position *row = all.rows; row < all.rows + all.count; row++) {
        const bool last = row + 1 == all.rows + all.count || row[1].game != row->game;
        if (row->result != FF_NO_RESULT) continue;
        assert_true(row->move == FF_PASS || last == (fabsf(row->score) > 2));
        assert_true(!last || row->label == row->score);
        resigned += last;
    }
    assert_in_range(resigned, 0.7 * GAMES, 0.9 * GAMES);
    free(all.rows);
    ff_weights_free(weights);
}

static void the_reversi_start_gives_parallel_centres_too(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 4);
    ff_selfplay_settings settings = plain_settings();
    settings.depth = 1;
    for (int reversi = 0; reversi < 2; reversi++) {
        settings.reversi = reversi;
        const ff_positions all = played(weights, &settings, 300, 2);
        check_games(&all, &settings);
        int crossed = 0, parallel = 0;
        for (const ff_position *row = all.rows; row < all.rows + all.count; row++) {
            if (ff_board_empties(row->board) < 60) continue;
            assert_false(row->flags & FF_WHITE_TO_MOVE);
            const uint64_t black = row->board.mover;
            assert_int_equal(__builtin_popcountll(black), 2);
            ++*(black == FF_START.mover || black == FF_START.opponent ? &crossed : &parallel);
        }
        assert_true(crossed > 0);
        assert_int_equal(parallel > 0, reversi);
        free(all.rows);
    }
    ff_weights_free(weights);
}

static void a_stop_adds_no_rows(void **state) {
    (void)state;
    ff_weights *weights = random_weights(SMALL_SET, 0, 5);
    const ff_selfplay_settings settings = plain_settings();
    const atomic_bool stop = true;
    ff_positions rows = {0};
    assert_fails(ff_selfplay(weights, &settings, 0, 50, 2, &(ff_progress){.stop = &stop}, &rows),
                 "interrupted");
    assert_int_equal(rows.count, 0);
    free(rows.rows);
    ff_weights_free(weights);
}

/* An engine that plays the first move, and scores a position by its empties. */
typedef bool silence(ff_board board);

static float score_by_empties(ff_board board) {
    return (float)ff_board_empties(board) / 4;
}

static ff_error *advise(void *context, int thread, const ff_game *game, ff_advice *out) {
    (void)thread;
    silence *const *is_silent = context;
    if (!ff_board_equal(ff_game_prefix(game, game->count).board, game->board))
        return FF_FAIL("the moves do not lead to the board");
    *out = (ff_advice){.move = __builtin_ctzll(ff_board_moves(game->board)),
                       .score = (*is_silent)(game->board) ? NAN : score_by_empties(game->board)};
    return NULL;
}

static bool has_one_move(ff_board board) {
    return __builtin_popcountll(ff_board_moves(board)) == 1;
}

static bool is_midgame(ff_board board) {
    return ff_board_empties(board) >= 20 && ff_board_empties(board) <= 30;
}

static bool always(ff_board board) {
    (void)board;
    return true;
}

static ff_positions played_by_engine(silence *is_silent) {
    const ff_outside_engine engine = {
        .gives_scores = is_silent != always, .advise = advise, .context = &is_silent};
    ff_games_order order = {
        .player = ff_engine_player(&engine, NULL), .settings = plain_settings(), .games.count = 60};
    order.settings.exploration = 0.3;
    order.settings.carry = 1;
    order.settings.exact_empties = 2;
    ff_cluster alone = ff_cluster_alone(2);
    ff_positions rows = {0};
    assert_ok(ff_selfplay_on(&(ff_selfplay_rank){.cluster = &alone}, &order, NULL, &rows));
    return rows;
}

static void an_only_move_without_a_score_is_worth_what_it_leads_to(void **state) {
    (void)state;
    const ff_positions all = played_by_engine(has_one_move);
    int forced = 0;
    for (const ff_position *row = all.rows; row + 1 < all.rows + all.count; row++) {
        if (!has_one_move(row->board) || row->flags & FF_EXACT || row[1].flags & FF_EXACT) continue;
        if (row[1].game != row->game) continue;
        assert_true(row->score == -row[1].score);
        forced++;
    }
    assert_true(forced > 10);
    free(all.rows);
}

static void a_missing_score_is_never_a_label(void **state) {
    (void)state;
    const ff_positions all = played_by_engine(is_midgame);
    int unscored = 0;
    for (const ff_position *row = all.rows; row < all.rows + all.count; row++) {
        assert_true(fabsf(row->label) <= FF_SQUARES);
        if (!isnan(row->score)) continue;
        /* It has the label of the position that the engine's own move led to. */
        assert_false(row->flags & FF_EXPLORATORY);
        assert_true(ff_board_equal(ff_board_play(row->board, row->move), row[1].board));
        assert_true(row->label == -row[1].label);
        unscored++;
    }
    assert_true(unscored > 50);
    free(all.rows);
}

static void an_engine_without_scores_is_labelled_by_results(void **state) {
    (void)state;
    const ff_positions all = played_by_engine(always);
    assert_true(all.count > 3000);
    for (size_t i = 0; i < all.count; i++) assert_true(all.rows[i].label == all.rows[i].result);
    free(all.rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_depend_on_neither_threads_nor_instruction_set_nor_batching),
        cmocka_unit_test(passes_are_rows_with_the_negated_label_inside_openings_too),
        cmocka_unit_test(scores_equal_minimax_and_exact_labels_equal_perfect_play),
        cmocka_unit_test(the_lookahead_without_a_margin_is_minimax_and_labels_carry),
        cmocka_unit_test(random_moves_follow_the_temperature_and_openings_the_balance),
        cmocka_unit_test(random_moves_give_back_a_large_lead),
        cmocka_unit_test(most_decided_games_end_early_and_without_a_result),
        cmocka_unit_test(the_reversi_start_gives_parallel_centres_too),
        cmocka_unit_test(an_only_move_without_a_score_is_worth_what_it_leads_to),
        cmocka_unit_test(a_missing_score_is_never_a_label),
        cmocka_unit_test(an_engine_without_scores_is_labelled_by_results),
        cmocka_unit_test(a_stop_adds_no_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
