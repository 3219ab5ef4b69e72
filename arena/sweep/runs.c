#include "arena/sweep/runs.h"
#include "arena/drivers/process.h"
#include "base/jobs.h"
#include "base/memory.h"
#include <stdarg.h>

enum { SECONDS_TO_SAVE = 60, SECONDS_PER_WAIT = 600, OTHER_WORDS = 8 };

typedef struct {
    const ff_sweep *sweep;
    ff_sweep_trial *trials;
    int count;
    const ff_progress *progress;
    FILE *log;
} runner;

typedef struct {
    char *words[FF_MAX_SWEEP_AXES + OTHER_WORDS + 1];
    int count;
    bool incomplete; /* for lack of memory */
} command;

__attribute__((format(printf, 2, 3))) static void add_word(command *learn, const char *format,
                                                           ...) {
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&learn->words[learn->count], format, arguments) < 0)
        learn->incomplete = true;
    else
        learn->count++;
    va_end(arguments);
}

static command learn_command(const ff_sweep *sweep, const ff_sweep_trial *trial) {
    command learn = {0};
    add_word(&learn, "/proc/self/exe");
    add_word(&learn, "learn");
    add_word(&learn, "--json");
    add_word(&learn, "--threads=1");
    add_word(&learn, "--minutes=%.15g", sweep->minutes);
    add_word(&learn, "--seed=%d", trial->seed);
    for (int axis = 0; axis < sweep->grid.count; axis++)
        add_word(&learn, "--%s=%s", sweep->grid.axes[axis].name,
                 ff_sweep_grid_value(&sweep->grid, trial->combination, axis));
    add_word(&learn, "--");
    add_word(&learn, "%s/%s", sweep->folder, trial->name);
    return learn;
}

/* A run prints one line, at its end. A stop cuts the wait short, as a hang. */
static ff_fault await_result(ff_process *process, const char **line) {
    ff_fault fault = FF_FAULT_HANG;
    while (fault == FF_FAULT_HANG && !atomic_load(process->stop)) {
        ff_process_allow(process, SECONDS_PER_WAIT);
        fault = ff_process_read(process, line);
    }
    return fault;
}

static ff_error *read_result(ff_process *process, ff_sweep_trial *trial) {
    const char *line = NULL;
    const ff_fault fault = await_result(process, &line);
    if (atomic_load(process->stop)) {
        kill(process->pid, SIGTERM); /* on which it saves */
        return NULL;
    }
    if (fault) return FF_FAIL("the run %s %s", trial->name, process->detail);
    json_auto_t *result = json_loads(line, 0, NULL);
    if (json_unpack(result, "{sF sI}", "cpu_seconds", &trial->cpu_seconds, "games",
                    &trial->games) != 0)
        return FF_FAIL("the run %s printed no result", trial->name);
    return NULL;
}

static ff_error *open_process(void *context, void *worker, const atomic_bool *stop) {
    ff_process *process = worker;
    process->stop = stop;
    process->log = ((const runner *)context)->log;
    return NULL;
}

static ff_error *run_trial(void *context, void *worker, int64_t number, void *result) {
    (void)result;
    const runner *self = context;
    ff_process *process = worker;
    ff_sweep_trial *trial = &self->trials[number];
    process->name = trial->name;
    command learn = learn_command(self->sweep, trial);
    ff_error *error = learn.incomplete ? FF_NO_MEMORY() : NULL;
    if (!error && ff_process_start(process, learn.words, NULL))
        error = FF_FAIL("%s", process->detail);
    for (int i = 0; i < learn.count; i++) free(learn.words[i]);
    if (!error) error = read_result(process, trial);
    ff_process_close(process, SECONDS_TO_SAVE);
    return error;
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
    self.log = fopen(path, "ae");
    if (!self.log) return FF_ERRNO("cannot write '%s'", path);
    setlinebuf(self.log);
    const ff_jobs jobs = {.end = count,
                          .threads = sweep->conditions->threads,
                          .context = &self,
                          .worker_size = sizeof(ff_process),
                          .result_size = 1,
                          .open = open_process,
                          .run = run_trial,
                          .count = note_trial};
    ff_error *error = ff_jobs_run(&jobs, progress);
    fclose(self.log);
    if (error || !ff_progress_stopped(progress)) return error;
    return ff_error_new(FF_INTERRUPTED, NULL, "interrupted; the same command resumes");
}
