#include "datasets/shard.h"
#include "examples.h"
#include "train/fit.h"

enum { ROWS = 10000 };

static const char *shard_of(ff_position *rows, size_t count) {
    const char *path = scratch_file("data.h5");
    assert_ok(ff_shard_write(path, rows, count, &(ff_shard_origin){0}, NULL));
    free(rows);
    return path;
}

/* A board that no other game has. */
static ff_board board_of_game(uint64_t game) {
    const uint64_t discs = ff_mix(game + 1);
    return (ff_board){.mover = discs & ~FF_START.opponent, .opponent = FF_START.opponent};
}

/* Each row carries its own number as its score. */
static const char *numbered_shard(size_t count) {
    ff_position *rows = calloc(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (ff_position){.board = board_of_game(i / GAME_ROWS),
                                .game = i / GAME_ROWS,
                                .score = (float)i,
                                .move = FF_NO_MOVE};
    return shard_of(rows, count);
}

static void check_feed(size_t total, uint64_t memory, double share) {
    const char *path = numbered_shard(total);
    ff_feed *feed = NULL;
    const ff_feed_settings settings = {.memory = memory, .validation = share, .seed = 3};
    assert_ok(ff_feed_open(&path, 1, &settings, &feed));
    const ff_positions *held = ff_feed_validation(feed);
    assert_true(held->count > 0 && (double)held->count < 1.5 * share * (double)total);
    assert_int_equal(held->count + ff_feed_size(feed), total);
    FF_SCOPED uint8_t *visits = FF_OWN(calloc(total, 1));
    for (int epoch = 0; epoch < 2; epoch++)
        for (size_t count = 1; count;) {
            const ff_position *rows = NULL;
            assert_ok(ff_feed_next(feed, &rows, &count));
            assert_true((count + held->capacity) * sizeof *rows <= memory);
            for (size_t i = 0; i < count; i++) visits[(size_t)rows[i].score]++;
        }
    for (size_t i = 0; i < held->count; i++) visits[(size_t)held->rows[i].score] += 10;
    for (size_t i = 0; i < total; i++)
        if ((visits[i] != 2 && visits[i] != 10) || visits[i] != visits[i - i % GAME_ROWS])
            fail_msg("row %zu of %zu was given %d times", i, total, visits[i]);
    ff_feed_close(feed);
}

static void whole_games_are_held_out_and_the_rest_given_once_an_epoch(void **state) {
    (void)state;
    check_feed(5003, 1 << 20, 0.1);             /* all in memory */
    check_feed(50003, FF_FEED_MIN_MEMORY, 0.3); /* many blocks; too many games to hold out */
    check_feed(600003, 1 << 30, 0.01);          /* several chunks */
}

static void copies_of_a_game_fall_on_one_side(void **state) {
    (void)state;
    enum { GAMES = 2000, SIZE = GAMES * GAME_ROWS };
    ff_position *rows = examples(1, 2 * SIZE);
    size_t count = SIZE;
    /* The copies are turned, are numbered otherwise, and lack their first position. */
    for (size_t i = 0; i < SIZE; i++) {
        const uint64_t game = rows[i].game;
        rows[i].score = (float)game;
        if (i % GAME_ROWS == 0) continue;
        rows[count] = rows[i];
        rows[count].board = ff_board_transform(rows[i].board, (int)(game % 8));
        rows[count++].game = GAMES + game;
    }
    const char *path = shard_of(rows, count);
    ff_feed *feed = NULL;
    assert_ok(
        ff_feed_open(&path, 1, &(ff_feed_settings){.memory = 1 << 24, .validation = 0.3}, &feed));
    const ff_positions *held = ff_feed_validation(feed);
    assert_in_range(held->count, count / 4, count / 3);
    int held_rows[GAMES] = {0};
    for (size_t i = 0; i < held->count; i++) held_rows[(int)held->rows[i].score]++;
    for (int game = 0; game < GAMES; game++)
        if (held_rows[game] && held_rows[game] != 2 * GAME_ROWS - 1) fail_msg("game %d", game);
    ff_feed_close(feed);
}

/* The next chunk's size, and a hash of its rows. */
static uint64_t next_chunk(ff_feed *feed, size_t *count) {
    const ff_position *rows = NULL;
    assert_ok(ff_feed_next(feed, &rows, count));
    uint64_t hash = 0;
    for (size_t i = 0; i < *count; i++) hash = ff_mix(hash + (uint64_t)rows[i].score);
    return hash;
}

static void a_feed_that_skips_ahead_goes_on_as_one_that_gave_it_all(void **state) {
    (void)state;
    enum { CALLS = 8 };
    const char *path = numbered_shard(640007);
    /* Two blocks of two chunks. */
    const ff_feed_settings settings = {.memory = 20 << 20, .validation = 0.01, .seed = 3};
    ff_feed *steady = NULL;
    assert_ok(ff_feed_open(&path, 1, &settings, &steady));
    int epochs = 0;
    uint64_t given = 0;
    for (int call = 0; call < CALLS; call++) {
        size_t count = 0;
        const uint64_t expected = next_chunk(steady, &count);
        if (call > 3) {
            ff_feed *skipping = NULL;
            assert_ok(ff_feed_open(&path, 1, &settings, &skipping));
            assert_ok(ff_feed_skip(skipping, epochs, given));
            size_t found = 0;
            assert_int_equal(next_chunk(skipping, &found), expected);
            assert_int_equal(found, count);
            ff_feed_close(skipping);
        }
        given += count;
        epochs += !count;
    }
    assert_int_equal(epochs, 1);
    ff_feed_close(steady);
}

static ff_fit_result fitted(const char *path, ff_fit_settings settings) {
    ff_trainer *trainer = trainer_of(SMALL_SET, "linear");
    ff_fit_result result;
    assert_ok(ff_fit(trainer, &path, 1, &settings, &result));
    ff_trainer_free(trainer);
    return result;
}

static void fitting_noise_stops_early_and_keeps_the_starting_weights(void **state) {
    (void)state;
    ff_position *rows = examples(1, ROWS);
    ff_random random = ff_random_stream(1, 1);
    for (int i = 0; i < ROWS; i++) rows[i].label = (float)random_within(&random, 20);
    ff_fit_settings settings = ff_fit_defaults();
    settings.epochs = 30;
    settings.feed.validation = 0.3;
    const ff_fit_result result = fitted(shard_of(rows, ROWS), settings);
    assert_int_equal(result.epochs, settings.patience);
    assert_int_equal(result.best.number, 0);
    assert_int_equal(ff_evaluate(result.weights, random_board(1, 30)), 0);
    ff_weights_free(result.weights);
}

static void ask_to_stop(void *stop, const ff_epoch *epoch) {
    if (epoch->number == 2) atomic_store((atomic_bool *)stop, true);
}

static void a_stop_keeps_the_best_epoch_so_far(void **state) {
    (void)state;
    atomic_bool stop = false;
    const ff_progress progress = {.stop = &stop};
    ff_fit_settings settings = ff_fit_defaults();
    settings.feed.progress = &progress;
    settings.on_epoch = ask_to_stop;
    settings.context = &stop;
    const ff_fit_result result = fitted(shard_of(examples(1, ROWS), ROWS), settings);
    assert_true(result.interrupted);
    assert_int_equal(result.epochs, 2);
    assert_int_equal(result.best.number, 2);
    assert_int_not_equal(ff_evaluate(result.weights, random_board(1, 30)), 0);
    ff_weights_free(result.weights);
}

static void a_single_game_is_trained_on_and_not_held_out(void **state) {
    (void)state;
    const char *path = shard_of(examples(1, GAME_ROWS), GAME_ROWS);
    ff_fit_settings settings = ff_fit_defaults();
    settings.feed.validation = 0.5;
    for (settings.feed.seed = 0; settings.feed.seed < 6; settings.feed.seed++) {
        const ff_fit_result result = fitted(path, settings);
        assert_int_equal(result.positions, GAME_ROWS);
        assert_int_equal(result.best.number, settings.epochs);
        ff_weights_free(result.weights);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_games_are_held_out_and_the_rest_given_once_an_epoch),
        cmocka_unit_test(copies_of_a_game_fall_on_one_side),
        cmocka_unit_test(a_feed_that_skips_ahead_goes_on_as_one_that_gave_it_all),
        cmocka_unit_test(fitting_noise_stops_early_and_keeps_the_starting_weights),
        cmocka_unit_test(a_stop_keeps_the_best_epoch_so_far),
        cmocka_unit_test(a_single_game_is_trained_on_and_not_held_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
