#include "base/threads.h"
#include "learn/learn.h"
#include "support/support.h"
#include "train/blas.h"
#include <stdlib.h>
#include <string.h>

enum { RUNS = 2 };

typedef struct {
    char folder[FF_PATH_MAX];
    ff_settings settings;
    ff_learn_result result;
} run;

static void define(run *self, const char *name) {
    static const char *const values[][2] = {{"rounds", "2"},  {"games", "40"},
                                            {"exact", "2"},   {"model", "tiny"},
                                            {"threads", "1"}, {"memory", "200M"}};
    snprintf(self->folder, sizeof self->folder, "%s", scratch_file(name));
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
        assert_ok(ff_settings_set(&self->settings, ff_setting_find(values[i][0]), values[i][0],
                                  values[i][1]));
}

static ff_error *learn(void *runs, int number) {
    run *self = (run *)runs + number;
    return ff_learn(&(ff_learn_request){.folder = self->folder, .settings = &self->settings},
                    &self->result);
}

static void runs_at_once_equal_a_run_alone_and_count_their_own_time(void **state) {
    (void)state;
    if (ff_blas_threads(RUNS) < RUNS) skip();
    setenv("FLIPFORGE_WEIGHTS_DIR", scratch_file("none"), true); /* spares loading the reference */
    static run alone;
    static run together[RUNS];
    define(&alone, "alone");
    define(&together[0], "first");
    define(&together[1], "second");
    assert_ok(learn(&alone, 0));
    const double before = ff_own_cpu_time();
    assert_ok(ff_parallel(RUNS, learn, together));
    const double taken = ff_own_cpu_time() - before;
    for (int i = 0; i < RUNS; i++) {
        assert_int_equal(together[i].result.last.weights_hash, alone.result.last.weights_hash);
        assert_true(together[i].result.last.cpu_seconds > 0);
    }
    assert_true(together[0].result.last.cpu_seconds + together[1].result.last.cpu_seconds <= taken);
    assert_ok(learn(&alone, 0));
    assert_true(alone.result.already_finished);
    assert_int_equal(alone.result.last.games, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_at_once_equal_a_run_alone_and_count_their_own_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
