#include "base/jobs.h"
#include "support/support.h"
#include <sched.h>

enum { JOBS = 300, THREADS = 4, MOST_ITEMS = 50 };

typedef struct {
    int64_t task;
    int count;
    int64_t items[MOST_ITEMS];
} record;

typedef struct {
    int64_t counted, sum;
    atomic_int received, ran, open_workers;
    int64_t failing, last;
    bool wrong;
    atomic_bool stop;
} books;

static ff_error *open_worker(void *context, void *worker, const atomic_bool *stop) {
    (void)stop;
    *(books **)worker = context;
    ((books *)context)->open_workers++;
    return NULL;
}

static void close_worker(void *worker) {
    (*(books **)worker)->open_workers--;
}

static void fill(record *job, int64_t number) {
    job->count = (int)(number % MOST_ITEMS);
    for (int i = 0; i < job->count; i++) job->items[i] = number + i;
}

static ff_error *run(void *context, void *worker, int64_t number, void *result) {
    (void)worker;
    books *all = context;
    all->ran++;
    if (all->failing && number == all->failing) return FF_FAIL("job %d failed", (int)number);
    for (int turns = (int)(number % 3); turns > 0; turns--) sched_yield();
    fill(result, number);
    return NULL;
}

static size_t measure(const void *result) {
    return offsetof(record, items) + (size_t)((const record *)result)->count * sizeof(int64_t);
}

static ff_error *count(void *context, int64_t number, const void *result, bool *done) {
    books *all = context;
    const record *job = result;
    all->wrong |= number != all->counted++ || job->count != number % MOST_ITEMS;
    for (int i = 0; i < job->count; i++) all->wrong |= job->items[i] != number + i;
    all->sum += job->task;
    *done = all->last && number == all->last;
    return NULL;
}

static ff_error *receive(void *context, int64_t number, const void *result, bool *done) {
    (void)number, (void)result, (void)done;
    ((books *)context)->received++;
    return NULL;
}

static ff_jobs usual_jobs(books *all) {
    return (ff_jobs){.end = JOBS,
                     .threads = THREADS,
                     .context = all,
                     .worker_size = sizeof(books *),
                     .result_size = sizeof(record),
                     .task_size = sizeof(int64_t),
                     .open = open_worker,
                     .close = close_worker,
                     .run = run,
                     .measure = measure,
                     .count = count};
}

static void results_of_any_size_are_counted_in_order(void **state) {
    (void)state;
    books all = {0};
    const ff_jobs jobs = usual_jobs(&all);
    assert_ok(ff_jobs_run(&jobs, NULL));
    assert_int_equal(all.counted, JOBS);
    assert_false(all.wrong);
    assert_int_equal(all.open_workers, 0);
}

static ff_error *choose_by_sum(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)number, (void)choice;
    ((record *)result)->task = ((books *)context)->sum + 1;
    return NULL;
}

static void a_task_may_depend_on_the_results_before_its_lead(void **state) {
    (void)state;
    books all = {0};
    ff_jobs jobs = usual_jobs(&all);
    jobs.end = 20;
    jobs.lead = 1;
    jobs.choose = choose_by_sum;
    assert_ok(ff_jobs_run(&jobs, NULL));
    assert_int_equal(all.sum, (1 << 20) - 1);
}

static ff_error *know_the_even(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)context;
    if (number % 2) return NULL;
    fill(result, number);
    *choice = FF_JOB_KNOWN;
    return NULL;
}

static void known_results_are_counted_without_being_run(void **state) {
    (void)state;
    books all = {0};
    ff_jobs jobs = usual_jobs(&all);
    jobs.choose = know_the_even;
    jobs.receive = receive;
    assert_ok(ff_jobs_run(&jobs, NULL));
    assert_int_equal(all.counted, JOBS);
    assert_false(all.wrong);
    assert_int_equal(all.ran, JOBS / 2);
    assert_int_equal(all.received, JOBS / 2);
}

/* Each result opens two more jobs, up to JOBS. */
static ff_error *grow_a_tree(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)result;
    if (number > 2 * (int64_t)((books *)context)->received || number == JOBS) *choice = FF_JOB_NONE;
    return NULL;
}

static void jobs_end_when_none_runs_and_none_is_chosen(void **state) {
    (void)state;
    books all = {0};
    ff_jobs jobs = usual_jobs(&all);
    jobs.end = INT64_MAX;
    jobs.choose = grow_a_tree;
    jobs.receive = receive;
    jobs.count = NULL;
    assert_ok(ff_jobs_run(&jobs, NULL));
    assert_int_equal(all.received, JOBS);
}

static void an_error_or_a_last_result_or_a_stop_ends_the_jobs(void **state) {
    (void)state;
    books all = {.failing = 40};
    const ff_jobs jobs = usual_jobs(&all);
    assert_fails(ff_jobs_run(&jobs, NULL), "job 40 failed");
    assert_true(all.counted <= 40);
    assert_int_equal(all.open_workers, 0);

    all = (books){.last = 40};
    assert_ok(ff_jobs_run(&jobs, NULL));
    assert_int_equal(all.counted, 41);

    all = (books){.stop = true};
    assert_ok(ff_jobs_run(&jobs, &(ff_progress){.stop = &all.stop}));
    assert_int_equal(all.ran, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_of_any_size_are_counted_in_order),
        cmocka_unit_test(a_task_may_depend_on_the_results_before_its_lead),
        cmocka_unit_test(known_results_are_counted_without_being_run),
        cmocka_unit_test(jobs_end_when_none_runs_and_none_is_chosen),
        cmocka_unit_test(an_error_or_a_last_result_or_a_stop_ends_the_jobs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
