#include "base/threads.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/system/c_locale.h"
#include "base/system/process.h"
#include "base/system/quota.h"
#include <errno.h>
#include <math.h>

enum {
    STACK_BYTES = 8 << 20, /* as on Linux; macOS would give a sixteenth, too little to search */
    SPIN_TURNS = 8000,     /* some tens or hundreds of microseconds, by the processor */
    MOST_FAILURES = 8      /* from then on, one wait in 128 spins */
};

int ff_cpu_count(void) {
    return (int)fmin(ff_allowed_processors(), ceil(ff_process_quota().processors));
}

int ff_useful_threads(int wanted) {
    if (wanted <= 1) return 1;
    const int processors = ff_cpu_count();
    return wanted < processors ? wanted : processors;
}

typedef struct {
    void *(*run)(void *argument);
    void *argument;
} thread_task;

static void *run_task(void *owned) {
    const thread_task task = *(thread_task *)owned;
    free(owned);
    FF_IN_C_LOCALE;
    return task.run(task.argument);
}

int ff_thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    thread_task *task = malloc(sizeof *task);
    if (!task) return ENOMEM;
    *task = (thread_task){.run = run, .argument = argument};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int failure = pthread_create(thread, &attributes, run_task, task);
    pthread_attr_destroy(&attributes);
    if (failure) free(task);
    return failure;
}

void ff_wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    const double end = ff_clock_read(CLOCK_REALTIME) + seconds;
    const struct timespec until = {.tv_sec = (time_t)end, .tv_nsec = (long)(fmod(end, 1) * 1e9)};
    pthread_cond_timedwait(condition, lock, &until);
}

typedef struct {
    ff_error *(*work)(void *context, int thread);
    void *context;
    pthread_mutex_t gate; /* held until it is known whether all threads started */
    bool cancelled;
} team;

typedef struct {
    team *team;
    int number;
    pthread_t thread;
    ff_error *error;
    double cpu_seconds;
} member;

static _Thread_local double helpers_cpu_seconds;

double ff_own_cpu_time(void) {
    return ff_clock_read(CLOCK_THREAD_CPUTIME_ID) + helpers_cpu_seconds;
}

static void *run_member(void *argument) {
    member *self = argument;
    pthread_mutex_lock(&self->team->gate);
    pthread_mutex_unlock(&self->team->gate);
    if (!self->team->cancelled) self->error = self->team->work(self->team->context, self->number);
    self->cpu_seconds = ff_own_cpu_time();
    return NULL;
}

ff_error *ff_parallel(int threads, ff_error *(*work)(void *context, int thread), void *context) {
    if (threads <= 1) return work(context, 0);
    member *members = calloc((size_t)threads, sizeof *members);
    if (!members) return FF_NO_MEMORY();
    team all = {.work = work, .context = context, .gate = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&all.gate);
    int started = 1;
    for (; started < threads; started++) {
        members[started] = (member){.team = &all, .number = started};
        if (ff_thread_start(&members[started].thread, run_member, &members[started])) break;
    }
    all.cancelled = started < threads;
    pthread_mutex_unlock(&all.gate);
    ff_error *error =
        all.cancelled ? FF_FAIL("cannot start %d threads; use fewer", threads) : work(context, 0);
    for (int i = 1; i < started; i++) {
        pthread_join(members[i].thread, NULL);
        helpers_cpu_seconds += members[i].cpu_seconds;
        if (error)
            ff_error_free(members[i].error);
        else
            error = members[i].error;
    }
    free(members);
    return error;
}

static bool spin(const atomic_uint *counter, unsigned seen) {
    for (int turn = 0; turn < SPIN_TURNS; turn++) {
        if (atomic_load(counter) != seen) return true;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    return false;
}

bool ff_spin_for_change(ff_spinner *spinner, const atomic_uint *counter, unsigned seen) {
    if (spinner->to_skip) {
        spinner->to_skip--;
        return atomic_load(counter) != seen;
    }
    if (spin(counter, seen)) {
        spinner->failures = 0;
        return true;
    }
    /* One long wait happens on an idle machine too, so the first failure skips none. */
    spinner->to_skip = (1 << spinner->failures) - 1;
    if (spinner->failures < MOST_FAILURES - 1) spinner->failures++;
    return false;
}

void ff_barrier_wait(ff_barrier *barrier) {
    static _Thread_local ff_spinner spinner;
    if (barrier->threads == 1) return;
    const unsigned generation = atomic_load(&barrier->generation);
    if (atomic_fetch_add(&barrier->waiting, 1) == barrier->threads - 1) {
        atomic_store(&barrier->waiting, 0);
        pthread_mutex_lock(&barrier->lock);
        atomic_fetch_add(&barrier->generation, 1);
        pthread_mutex_unlock(&barrier->lock);
        pthread_cond_broadcast(&barrier->moved);
        return;
    }
    if (ff_spin_for_change(&spinner, &barrier->generation, generation)) return;
    pthread_mutex_lock(&barrier->lock);
    while (atomic_load(&barrier->generation) == generation)
        pthread_cond_wait(&barrier->moved, &barrier->lock);
    pthread_mutex_unlock(&barrier->lock);
}
