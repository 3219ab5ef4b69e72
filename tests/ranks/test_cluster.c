/* The test starts this program again under mpirun, where rank 0 checks the claims. */
#include "base/ranks/cluster.h"
#include "base/threads.h"
#include "support/support.h"
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

enum {
    JOBS = FF_MAX_THREADS, /* more than rank 0 can take at once */
    MOST_BYTES = 20000,
    NAP_NS = 1000000,
    NO_MPI = 77
};

typedef struct {
    int64_t task;
    int rank;
    size_t size;
    char bytes[MOST_BYTES];
} record;

typedef enum { ANSWER, FAIL, ASK_TO_STOP } behaviour;

typedef struct {
    int64_t shared;
    behaviour others; /* what the other rank does with a job */
    atomic_bool stop, heard_from_other;
    int64_t counted;
} work;

static void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
}

static ff_error *share(void *context) {
    work *self = context;
    ff_cluster_share(&self->shared, sizeof self->shared);
    ff_cluster_share(&self->others, sizeof self->others);
    self->stop = false;
    return NULL;
}

static ff_error *choose(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)context, (void)choice;
    ((record *)result)->task = 3 * number;
    return NULL;
}

static ff_error *keep_stop(void *context, void *worker, const atomic_bool *stop) {
    (void)context;
    *(const atomic_bool **)worker = stop;
    return NULL;
}

static ff_error *run(void *context, void *worker, int64_t number, void *result) {
    work *self = context;
    const atomic_bool *stop = *(const atomic_bool **)worker;
    record *job = result;
    job->rank = ff_transport_rank();
    job->size = (size_t)(number * 997 % MOST_BYTES);
    memset(job->bytes, (char)(job->task + self->shared), job->size);
    /* Rank 0 holds back, so that the other is sure to get jobs. */
    while (job->rank == 0 && !self->heard_from_other && !*stop) nap();
    if (job->rank == 0 || self->others == ANSWER) return NULL;
    if (self->others == FAIL) return FF_FAIL("out of cheese");
    self->stop = true;
    while (!*stop) nap();
    return NULL;
}

static size_t measure(const void *result) {
    return offsetof(record, bytes) + ((const record *)result)->size;
}

static ff_error *receive(void *context, int64_t number, const void *result, bool *done) {
    (void)number, (void)done;
    if (((const record *)result)->rank) ((work *)context)->heard_from_other = true;
    return NULL;
}

static ff_error *count(void *context, int64_t number, const void *result, bool *done) {
    (void)done;
    work *self = context;
    const record *job = result;
    bool right = number == self->counted++ && job->size == (size_t)(number * 997 % MOST_BYTES);
    for (size_t i = 0; i < job->size; i++)
        right &= job->bytes[i] == (char)(3 * number + self->shared);
    return right ? NULL : FF_FAIL("job %d is wrong", (int)number);
}

static ff_jobs jobs_for(work *self) {
    return (ff_jobs){.end = JOBS,
                     .context = self,
                     .worker_size = sizeof(void *),
                     .result_size = sizeof(record),
                     .task_size = sizeof(int64_t),
                     .share = share,
                     .choose = choose,
                     .open = keep_stop,
                     .run = run,
                     .measure = measure,
                     .receive = receive,
                     .count = count};
}

static void lead(ff_cluster *cluster) {
    assert_int_equal(cluster->all_threads, ff_cpu_count());
    work self = {.others = FAIL};
    ff_jobs jobs = jobs_for(&self);
    assert_fails(ff_cluster_run(cluster, &jobs, NULL), "rank 1: out of cheese");

    self = (work){.others = ASK_TO_STOP};
    assert_ok(ff_cluster_run(cluster, &jobs, NULL));
    assert_int_equal(self.counted, 0);

    for (int brief = 0; brief < 2; brief++) {
        self = (work){.shared = 5 + brief};
        jobs.brief = brief;
        assert_ok(ff_cluster_run(cluster, &jobs, NULL));
        assert_int_equal(self.counted, JOBS);
        assert_true(self.heard_from_other);
    }
}

static int be_a_rank(void) {
    ff_cluster cluster;
    ff_error *error = ff_cluster_open(&cluster, FF_MAX_THREADS);
    if (error) return NO_MPI;
    work self = {0};
    const ff_jobs jobs = jobs_for(&self);
    if (ff_cluster_leads(&cluster))
        lead(&cluster);
    else
        assert_ok(ff_cluster_serve(&cluster, &jobs, 1, &(ff_progress){.stop = &self.stop}));
    ff_cluster_close(&cluster);
    return 0;
}

static void ranks_share_the_processors_the_jobs_their_errors_and_a_stop(void **program) {
    // clang-format off
    const char *const command[] = {
        "mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
        "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
        "--mca", "btl_vader_single_copy_mechanism", "none",
        "-x", "ASAN_OPTIONS=detect_leaks=0", /* Open MPI's own */
        "-x", "CMOCKA_TEST_ABORT=1", /* so that a failed assertion says which */
        "-n", "2", *program, "rank", NULL};
    // clang-format on
    pid_t launcher = 0;
    int status = 0;
    if (ff_cpu_count() < 2 ||
        posix_spawnp(&launcher, command[0], NULL, NULL, (char *const *)command, environ) != 0)
        skip();
    assert_int_equal(waitpid(launcher, &status, 0), launcher);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NO_MPI) skip();
    assert_int_equal(status, 0);
}

int main(int argc, char **argv) {
    if (argc > 1) return be_a_rank();
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(
        ranks_share_the_processors_the_jobs_their_errors_and_a_stop, argv[0])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
