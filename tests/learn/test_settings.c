#include "base/memory.h"
#include "base/random.h"
#include "learn/settings/config.h"
#include "support/support.h"
#include <string.h>

static ff_round_plan random_plan(uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    ff_round_plan plan = {.games = 1 + ff_random_below(&random, FF_MAX_ROUND_GAMES),
                          .play = ff_selfplay_defaults(),
                          .window = (int)ff_random_below(&random, 100),
                          .replay = 4 * ff_random_unit(&random),
                          .rate_begin = ff_random_unit(&random),
                          .rate_end = 1e-7 * ff_random_unit(&random)};
    plan.play.blend = ff_random_unit(&random);
    plan.clip = seed % 2;
    plan.shape.replicas = (int)(seed % 3);
    return ff_plan_as_written(&plan);
}

static void a_written_file_reads_back_exactly(void **state) {
    (void)state;
    static const char *const values[FF_SET_COUNT] = {[FF_SET_MINUTES] = "0.30000000000000004",
                                                     [FF_SET_MODEL] = "network",
                                                     [FF_SET_FEATURES] = "edax",
                                                     [FF_SET_WIDTH] = "64",
                                                     [FF_SET_START] = "reversi",
                                                     [FF_SET_SEED] = "18446744073709551615",
                                                     [FF_SET_EXACT] = "0",
                                                     [FF_SET_MEMORY] = "1536.5M",
                                                     [FF_SET_DISK] = "3G"};
    ff_settings written = {0}, read = {0};
    for (ff_setting i = 0; i < FF_SET_COUNT; i++)
        if (values[i]) assert_ok(ff_settings_set(&written, i, "value", values[i]));
    for (uint64_t seed = 0; seed < 200; seed++) {
        const ff_round_plan plan = random_plan(seed);
        assert_ok(ff_plans_add(&written.plans, &plan));
    }
    const char *path = scratch_file("settings.ini");
    assert_ok(ff_config_write(path, &written));
    assert_ok(ff_config_read(path, &read));
    char text[FF_PATH_MAX];
    for (ff_setting i = 0; i < FF_SET_COUNT; i++)
        assert_string_equal(ff_settings_text(&read, i, text), values[i] ? values[i] : "");
    assert_int_equal(read.plans.count, 200);
    for (int i = 0; i < 200; i++)
        if (!ff_plan_equal(&read.plans.items[i], &written.plans.items[i])) fail_msg("seed %d", i);
    ff_settings_free(&written);
    ff_settings_free(&read);
}

static void mistakes_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"seed = 1\nminuets = 2\n", "line 2: there is no setting 'minuets'"},
        {"seed = 1\n\nseed = 2\n", "line 3: seed is given twice"},
        {"rounds = 1\nminutes = 1\n", "not both"},
        {"depth = deep\n", "line 1: depth must be a whole number"},
        {"# nothing\n", "holds no settings"},
        {"depth =\n", "needs a value"},
        {"just words\n", "expected 'name = value'"},
        {"init = \"a.h5\n", "closing quote"},
        {"init = \"a\" b\n", "after the closing quote"},
        {"version = 3\n", "upgrade"},
        {"format = other\n", "format"},
        {"plan = games=5\n", "lacks 'depth'"},
        {"plan = games=5 games=5\n", "twice"},
        {"plan = games=0\n", "games must be"},
        {"plan = colour=5\n", "no 'colour'"}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_settings settings = {0};
        assert_fails(ff_config_read_memory(cases[i][0], strlen(cases[i][0]), &settings),
                     cases[i][1]);
        ff_settings_free(&settings);
    }
    char endless[6000];
    memset(endless, 'x', sizeof endless);
    assert_fails(ff_config_read_memory(endless, sizeof endless, &(ff_settings){0}), "longer than");
}

static void quotes_protect_what_would_be_a_comment(void **state) {
    (void)state;
    static const char text[] = "init = '/my runs/a #1' ; the first\nfeatures = /sets/b#2 # mine\n";
    ff_settings settings = {0};
    assert_ok(ff_config_read_memory(text, sizeof text - 1, &settings));
    assert_string_equal(settings.init, "/my runs/a #1");
    assert_string_equal(settings.features, "/sets/b#2");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_written_file_reads_back_exactly),
                                       cmocka_unit_test(mistakes_are_named_with_their_line),
                                       cmocka_unit_test(quotes_protect_what_would_be_a_comment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
