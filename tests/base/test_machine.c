#include "base/file.h"
#include "base/system/quota.h"
#include "base/threads.h"
#include "support/support.h"
#include <math.h>
#include <string.h>

static void put(const char *name, const char *text) {
    assert_ok(ff_file_write(scratch_file(name), text, strlen(text)));
}

static ff_quota quota_of(const char *membership, const char *mount) {
    put("membership", membership);
    return ff_quota_read(scratch_file("membership"), scratch_file(mount));
}

static void the_tightest_quota_of_a_group_and_its_parents_holds(void **state) {
    (void)state;
    put("v2/jobs/cpu.max", "150000 100000\n");
    put("v2/jobs/memory.max", "max\n");
    put("v2/jobs/ours/cpu.max", "max 100000\n");
    put("v2/jobs/ours/memory.max", "900000\n");
    put("v2/jobs/ours/memory.high", "800000\n");
    put("v2/jobs/theirs/memory.max", "1000\n");
    const ff_quota quota = quota_of("0::/jobs/ours\n", "v2");
    assert_true(quota.processors == 1.5 && quota.memory == 800000);
}

static void a_version_1_container_shows_its_group_as_the_top_one(void **state) {
    (void)state;
    put("v1/cpu/cpu.cfs_quota_us", "50000\n");
    put("v1/cpu/cpu.cfs_period_us", "100000\n");
    put("v1/memory/memory.limit_in_bytes", "700000\n");
    const ff_quota quota =
        quota_of("5:pids:/box/1\n4:memory:/box/1\n2:cpuacct,cpu:/box/1\n0::/\n", "v1");
    assert_true(quota.processors == 0.5 && quota.memory == 700000);
}

static void absent_unlimited_and_odd_files_set_no_quota(void **state) {
    (void)state;
    put("odd/cpu/cpu.cfs_quota_us", "-1\n");
    put("odd/cpu/cpu.cfs_period_us", "100000\n");
    put("odd/cpu.max", "5000");
    put("odd/memory.max", "");
    const ff_quota quota = quota_of("1:cpu:/\nnonsense\n\n0::/\n", "odd");
    assert_true(isinf(quota.processors) && isinf(quota.memory));
    assert_true(isinf(ff_quota_read(scratch_file("absent"), scratch_file("odd")).memory));
}

static void threads_that_meet_often_never_outnumber_the_processors(void **state) {
    (void)state;
    assert_int_equal(ff_useful_threads(FF_MAX_THREADS), ff_cpu_count());
    assert_int_equal(ff_useful_threads(1), 1);
}

static void a_thread_gives_up_spinning_while_it_fails_and_takes_it_up_again(void **state) {
    (void)state;
    enum { WAITS = 2000 };
    atomic_uint counter = 0;
    ff_spinner spinner = {0};
    int spins = 0;
    for (int wait = 0; wait < WAITS; wait++) {
        spins += spinner.to_skip == 0;
        assert_false(ff_spin_for_change(&spinner, &counter, 0));
    }
    assert_in_range(spins, 2, WAITS / 50);
    counter = 1;
    for (int wait = 0; wait < WAITS; wait++) assert_true(ff_spin_for_change(&spinner, &counter, 0));
    assert_true(spinner.failures == 0 && spinner.to_skip == 0);
}

enum { CROWD = 16, MEETINGS = 200 };

typedef struct {
    ff_barrier barrier;
    atomic_int arrivals;
} meeting;

static ff_error *meet(void *context, int thread) {
    (void)thread;
    meeting *all = context;
    bool in_step = true;
    for (int number = 1; number <= MEETINGS; number++) {
        all->arrivals++;
        ff_barrier_wait(&all->barrier);
        in_step &= all->arrivals == number * CROWD;
        ff_barrier_wait(&all->barrier);
    }
    return in_step ? NULL : FF_FAIL("a thread passed the barrier early");
}

static void a_barrier_holds_a_crowd_of_threads_in_step(void **state) {
    (void)state;
    meeting all = {.barrier = FF_BARRIER(CROWD)};
    assert_ok(ff_parallel(CROWD, meet, &all));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_of_a_group_and_its_parents_holds),
        cmocka_unit_test(a_version_1_container_shows_its_group_as_the_top_one),
        cmocka_unit_test(absent_unlimited_and_odd_files_set_no_quota),
        cmocka_unit_test(threads_that_meet_often_never_outnumber_the_processors),
        cmocka_unit_test(a_thread_gives_up_spinning_while_it_fails_and_takes_it_up_again),
        cmocka_unit_test(a_barrier_holds_a_crowd_of_threads_in_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
