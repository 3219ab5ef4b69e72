#include "cli/output.h"
#include "base/clock.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void ff_print_json(json_t *object) {
    ff_terminal_clear();
    json_dumpf(object, stdout, JSON_REAL_PRECISION(10));
    json_decref(object);
    putchar('\n');
    fflush(stdout);
}

static atomic_bool stop;
static struct {
    bool terminal, visible;
    char unit[32];
    double began, first, last, shown;
} bar;

void ff_terminal_clear(void) {
    if (bar.visible) fputs("\r\033[K", stderr);
    bar.visible = false;
}

static void report(void *context, const char *unit, double done, double total) {
    (void)context;
    const double now = ff_now();
    if (strncmp(unit, bar.unit, sizeof bar.unit - 1) != 0 || done < bar.last) {
        snprintf(bar.unit, sizeof bar.unit, "%s", unit);
        bar.began = bar.shown = now;
        bar.first = done;
    }
    bar.last = done;
    if (now - bar.shown < (bar.terminal ? 0.1 : 10)) return;
    bar.shown = now;
    const double rate = (done - bar.first) / (now - bar.began);
    ff_terminal_clear();
    if (bar.terminal && total > 0) {
        char cells[25] = "";
        for (int i = 0; i < 24; i++) cells[i] = i < 24 * done / total ? '#' : '.';
        fprintf(stderr, "[%s] ", cells);
    }
    fprintf(stderr, total > 0 ? "%.0f of %.0f" : "%.0f", done, total);
    fprintf(stderr, " %s", unit);
    if (strcmp(unit, "seconds") != 0) fprintf(stderr, ", %.0f a second", rate);
    if (total > done && rate > 0) {
        const long left = (long)((total - done) / rate + 0.5);
        fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
    }
    if (!bar.terminal) fputc('\n', stderr);
    bar.visible = bar.terminal;
}

static void note(void *context, const char *line) {
    (void)context;
    ff_terminal_clear();
    fprintf(stderr, "%s\n", line);
}

static void on_signal(int number) {
    if (atomic_exchange(&stop, true) && number == SIGINT) _exit(FF_INTERRUPTED);
}

const ff_progress *ff_terminal_progress(void) {
    static const ff_progress progress = {.report = report, .note = note, .stop = &stop};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    bar.terminal = isatty(STDERR_FILENO);
    return &progress;
}
