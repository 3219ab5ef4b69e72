#include "cli/output.h"
#include "base/clock.h"
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { JSON_DIGITS = 10, BAR_CELLS = 24, UNIT_SIZE = 32, MINUTE = 60 };
/* Seconds between reports. */
#define TERMINAL_PAUSE 0.1
#define LOG_PAUSE 10.0

void ff_print_json(json_t *object) {
    ff_terminal_clear();
    json_dumpf(object, stdout, JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(object);
    putchar('\n');
    fflush(stdout);
}

static atomic_bool stop;
static struct {
    bool on_terminal, visible;
    char unit[UNIT_SIZE];
    double began_at, shown_at;
    double first_done, last_done;
} bar;

void ff_terminal_clear(void) {
    if (bar.visible) fputs("\r\033[K", stderr);
    bar.visible = false;
}

static void print_cells(double share) {
    char cells[BAR_CELLS + 1] = "";
    for (int i = 0; i < BAR_CELLS; i++) cells[i] = i < BAR_CELLS * share ? '#' : '.';
    fprintf(stderr, "[%s] ", cells);
}

static void print_bar(const char *unit, double done, double total, double rate) {
    ff_terminal_clear();
    if (bar.on_terminal && total > 0) print_cells(done / total);
    fprintf(stderr, "%.0f", done);
    if (total > 0) fprintf(stderr, " of %.0f", total);
    fprintf(stderr, " %s", unit);
    /* A slower rate would read as 0, and the time left says more. */
    if (strcmp(unit, "seconds") != 0 && rate >= 1) fprintf(stderr, ", %.0f a second", rate);
    if (total > done && rate > 0) {
        const long left = lround((total - done) / rate);
        fprintf(stderr, ", %ld:%02ld left", left / MINUTE, left % MINUTE);
    }
    if (!bar.on_terminal) fputc('\n', stderr);
    bar.visible = bar.on_terminal;
}

static void report(void *context, const char *unit, double done, double total) {
    (void)context;
    const double now = ff_now();
    const bool new_task = strncmp(unit, bar.unit, sizeof bar.unit - 1) != 0 || done < bar.last_done;
    if (new_task) {
        snprintf(bar.unit, sizeof bar.unit, "%s", unit);
        bar.began_at = now;
        bar.shown_at = now;
        bar.first_done = done;
    }
    bar.last_done = done;
    if (now - bar.shown_at < (bar.on_terminal ? TERMINAL_PAUSE : LOG_PAUSE)) return;
    bar.shown_at = now;
    print_bar(unit, done, total, (done - bar.first_done) / (now - bar.began_at));
}

static void note(void *context, const char *line) {
    (void)context;
    ff_terminal_clear();
    fprintf(stderr, "%s\n", line);
}

static void on_signal(int number) {
    /* Whoever read our output may have gone with the same signal, and we have yet to save. */
    signal(SIGPIPE, SIG_IGN);
    if (atomic_exchange(&stop, true) && number == SIGINT) _exit(FF_INTERRUPTED);
}

/* As under nohup. */
static bool is_ignored(int number) {
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

const ff_progress *ff_terminal_progress(void) {
    static const ff_progress progress = {.report = report, .note = note, .stop = &stop};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (!is_ignored(SIGHUP)) sigaction(SIGHUP, &action, NULL);
    bar.on_terminal = isatty(STDERR_FILENO);
    return &progress;
}
