/* An outside program that speaks in lines. It runs without a shell, in a process group that ends
 * when it is closed or when we end, however that happens. Every wait has a deadline, by the
 * clock of arena/running_time.h. */
#pragma once
#include "arena/drivers/log.h"
#include "arena/fault.h"
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum {
    FF_MAX_ENGINE_LINE = 1 << 16,
    FF_LAST_ERROR_SIZE = 512,
    FF_MAX_ENGINE_OUTPUT = 1 << 24 /* bytes in answer to one command, stderr included */
};

typedef struct {
    pid_t pid, keeper; /* 0 when not running */
    int input, output, errors, lifeline;
    const atomic_bool *stop;     /* cuts a wait short, as a hang; may be NULL */
    FILE *log;                   /* gets every line with its time; may be NULL */
    const char *name;            /* for the log */
    double deadline, allowed;    /* of the present exchange */
    size_t received, start, end; /* bytes in this exchange; the unread part of `buffer` */
    char buffer[FF_MAX_ENGINE_LINE + 1];
    char last_error[FF_LAST_ERROR_SIZE]; /* the end of what it wrote to stderr */
    char detail[FF_DETAIL_SIZE];         /* explains the last fault */
} ff_process;

/* A relative program is looked for from `folder` (which may be NULL), and then from ours. */
ff_fault ff_process_start(ff_process *process, char *const *words, const char *folder);
/* Begins an exchange: what follows must be over within `seconds`. */
void ff_process_allow(ff_process *process, double seconds);
/* Sends one line; the newline is added. */
__attribute__((format(printf, 2, 3))) ff_fault ff_process_send(ff_process *process,
                                                               const char *format, ...);
/* The next line, without the space around it; valid until the next call. */
ff_fault ff_process_read(ff_process *process, const char **line);
/* The last line that the program has written to stderr since the call before, or "". */
void ff_process_take_complaint(ff_process *process, char text[FF_LAST_ERROR_SIZE]);
/* Sets `detail`, and returns `fault`. */
__attribute__((format(printf, 3, 4))) ff_fault ff_process_fail(ff_process *process, ff_fault fault,
                                                               const char *format, ...);
/* Adds a line to the log, if there is one, after a mark that tells what it is. */
void ff_process_log(const ff_process *process, char mark, const char *line);
/* Whether the program exits within `seconds`, and if so, how. */
bool ff_process_wait_for_exit(const ff_process *process, double seconds, siginfo_t *how);
/* Gives the program `grace` seconds to exit, then kills its group. Safe to call again. */
void ff_process_close(ff_process *process, double grace);

/* Returns from the calling function if `call` gives a fault. */
#define FF_TRY_ENGINE(call)                                                                        \
    do {                                                                                           \
        const ff_fault fault_ = (call);                                                            \
        if (fault_) return fault_;                                                                 \
    } while (0)
