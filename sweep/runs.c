#include "sweep/runs.h"
#include "arena/drivers/log.h"
#include "base/jobs.h"
#include "base/threads.h"
#include "train/blas.h"
#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

enum { NUMBER_SIZE = 32 };

typedef struct {
    const ff_sweep *sweep;
    ff_sweep_trial *trials;
    int count;
    const ff_progress *progress;
    FILE *log;
} runner;

/* One thread's voice in the log. */
typedef struct {
    FILE *log;
    const char *name;
    ff_progress progress;
} narrator;

FF_PRINTF(4)
static ff_error *set_number(ff_settings *settings, ff_setting setting, const char *format, ...) {
    char text[NUMBER_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ff_settings_set(settings, setting, ff_setting_about(setting)->name, text);
}

static ff_error *settings_of(const ff_sweep *sweep, const ff_sweep_trial *trial,
                             ff_settings *settings) {
    FF_TRY(set_number(settings, FF_SET_THREADS, "%d", 1));
    FF_TRY(set_number(settings, FF_SET_SEED, "%d", trial->seed));
    FF_TRY(sweep->rounds ? set_number(settings, FF_SET_ROUNDS, "%d", sweep->rounds)
                         : set_number(settings, FF_SET_MINUTES, "%.15g", sweep->minutes));
    if (sweep->rounds && sweep->games) {
        const uint64_t rounds = (uint64_t)sweep->rounds;
        FF_TRY(
            set_number(settings, FF_SET_GAMES, "%" PRIu64, (sweep->games + rounds - 1) / rounds));
    }
    for (int i = 0; i < sweep->grid.count; i++) {
        const ff_sweep_axis *axis = &sweep->grid.axes[i];
        FF_TRY(ff_settings_set(settings, axis->setting, axis->name,
                               ff_sweep_grid_value(&sweep->grid, trial->combination, i)));
    }
    return NULL;
}

static void log_note(void *context, const char *line) {
    const narrator *own = context;
    ff_log_line(own->log, own->name, getpid(), FF_LOG_EVENT, line);
}

static ff_error *open_narrator(void *context, void *worker, const atomic_bool *stop) {
    narrator *own = worker;
    own->log = ((const runner *)context)->log;
    own->progress = (ff_progress){.note = log_note, .context = own, .stop = stop};
    return NULL;
}

static ff_error *learn(const ff_sweep *sweep, ff_sweep_trial *trial, ff_settings *settings,
                       const ff_progress *progress) {
    char folder[FF_PATH_MAX];
    FF_TRY(ff_path_join(folder, sweep->folder, trial->name));
    FF_TRY(settings_of(sweep, trial, settings));
    const ff_learn_request request = {
        .folder = folder, .settings = settings, .progress = progress, .draw = sweep->draw};
    ff_learn_result result;
    FF_TRY(ff_learn(&request, &result));
    trial->cpu_seconds = result.last.cpu_seconds;
    trial->games = (int64_t)result.last.games;
    return NULL;
}

static ff_error *run_trial(void *context, void *worker, int64_t number, void *result) {
    (void)result;
    const runner *self = context;
    narrator *own = worker;
    ff_sweep_trial *trial = &self->trials[number];
    own->name = trial->name;
    ff_settings settings = {0};
    ff_error *error = learn(self->sweep, trial, &settings, &own->progress);
    ff_settings_free(&settings);
    return error ? FF_WRAP(error, "the run %s", trial->name) : NULL;
}

/* Minutes are those of the wall clock, so they are equal only while each run has a processor. */
static int runs_at_once(const ff_sweep *sweep) {
    const int threads = sweep->conditions->threads;
    return ff_blas_threads(sweep->rounds ? threads : ff_useful_threads(threads));
}

static ff_error *note_trial(void *context, int64_t number, const void *result, bool *done) {
    (void)result;
    (void)done;
    const runner *self = context;
    ff_progress_notef(self->progress, "run %d of %d is finished: %s", (int)number + 1, self->count,
                      self->trials[number].name);
    return NULL;
}

ff_error *ff_sweep_learn(const ff_sweep *sweep, ff_sweep_trial *trials, int count,
                         const ff_progress *progress) {
    const int combinations = ff_sweep_grid_size(&sweep->grid);
    for (int i = 0; i < count; i++) {
        trials[i] = (ff_sweep_trial){.combination = i % combinations, .seed = 1 + i / combinations};
        char name[FF_PATH_MAX];
        ff_sweep_grid_name(&sweep->grid, trials[i].combination, name);
        snprintf(trials[i].name, sizeof trials[i].name, "%s/seed-%d", name, trials[i].seed);
    }
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, sweep->folder, "learn.log"));
    runner self = {.sweep = sweep, .trials = trials, .count = count, .progress = progress};
    FF_TRY(ff_log_open(path, &self.log));
    const ff_jobs jobs = {.end = count,
                          .threads = runs_at_once(sweep),
                          .context = &self,
                          .worker_size = sizeof(narrator),
                          .result_size = 1,
                          .open = open_narrator,
                          .run = run_trial,
                          .count = note_trial};
    ff_error *error = ff_jobs_run(&jobs, progress);
    fclose(self.log);
    if (error || !ff_progress_stopped(progress)) return error;
    return ff_error_new(FF_INTERRUPTED, NULL, "interrupted; the same command resumes");
}
