#include "base/memory.h"
#include "base/random.h"
#include "learn/settings/config.h"
#include "support/support.h"
#include <string.h>

static ff_round_plan random_plan(uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    ff_round_plan plan = {.games = 1 + ff_random_below(&random, FF_MAX_ROUND_GAMES),
                          .play = ff_selfplay_defaults(),
                          .rate_begin = ff_random_unit(&random),
                          .rate_end = 1e-7 * ff_random_unit(&random)};
    plan.play.blend = ff_random_unit(&random);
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
                                                     [FF_SET_PLAY] = "3",
                                                     [FF_SET_MEMORY] = "1573376K",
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
        {"version = 4\n", "upgrade"},
        {"format = other\n", "format"},
        {"plan = games=5\n", "lacks 'rate_begin'"},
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

static void assert_reads_as(const char *text, ff_setting setting, const char *expected) {
    ff_settings settings = {0};
    char found[FF_PATH_MAX];
    assert_ok(ff_config_read_memory(text, strlen(text), &settings));
    assert_string_equal(ff_settings_text(&settings, setting, found), expected);
    ff_settings_free(&settings);
}

static void old_settings_mean_what_they_meant(void **state) {
    (void)state;
    assert_reads_as("version = 1\npatterns = default", FF_SET_FEATURES, "network");
    assert_reads_as("patterns = edax", FF_SET_FEATURES, "edax");
    assert_reads_as("version = 2\nmodel = default", FF_SET_MODEL, "standard");
    assert_reads_as("version = 3\nmodel = default", FF_SET_MODEL, "default");
    assert_reads_as("version = 2\nmemory = 500", FF_SET_MEMORY, "500M");
    assert_reads_as("version = 2\ndisk = 8G", FF_SET_DISK, "");
    assert_reads_as("version = 2\ndisk = 2G", FF_SET_DISK, "2G");
    assert_reads_as("version = 3\ndisk = 8G", FF_SET_DISK, "8G");
    assert_reads_as("version = 1", FF_SET_RELEASE, "0.1.0");
}

static void a_plan_leaves_out_defaults_and_an_old_one_zeros(void **state) {
    (void)state;
    static const char text[] = "plan = games=5 rate_begin=1 rate_end=1\n"
                               "plan = games=5 window=2 replay=1 rate_begin=1 rate_end=1 carry=0.5 "
                               "clip=1 lookahead=4\n";
    ff_settings settings = {0};
    assert_ok(ff_config_read_memory(text, sizeof text - 1, &settings));
    const ff_round_plan *plans = settings.plans.items;
    assert_true(plans[0].play.temperature == ff_selfplay_defaults().temperature);
    assert_true(plans[1].play.temperature == 0 && plans[1].play.carry == 0.5);
    assert_string_equal(settings.release, "0.2.0");
    ff_settings_free(&settings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_file_reads_back_exactly),
        cmocka_unit_test(old_settings_mean_what_they_meant),
        cmocka_unit_test(a_plan_leaves_out_defaults_and_an_old_one_zeros),
        cmocka_unit_test(mistakes_are_named_with_their_line),
        cmocka_unit_test(quotes_protect_what_would_be_a_comment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
