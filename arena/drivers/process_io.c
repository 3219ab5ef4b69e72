/* Talking to outside programs. */
#include "arena/drivers/process.h"
#include "arena/running_time.h"
#include "arena/words.h"
#include "base/text/text.h"
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TICK_MS = 20,           /* how often a wait looks at its deadline and at `stop` */
    MAX_SENT_LINE = 1 << 14 /* bytes; a whole game in GGF fits */
};
#define SECONDS_TO_EXIT 0.5 /* for a program that has closed its pipes */

void ff_process_log(const ff_process *process, char mark, const char *line) {
    ff_log_line(process->log, process->name, process->pid, mark, line);
}

ff_fault ff_process_fail(ff_process *process, ff_fault fault, const char *format, ...) {
    char text[FF_DETAIL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ff_copy_printable(process->detail, sizeof process->detail, text);
    ff_process_log(process, FF_LOG_EVENT, process->detail);
    return fault;
}

void ff_process_allow(ff_process *process, double seconds) {
    process->allowed = seconds;
    process->deadline = ff_running_time() + seconds;
    process->received = 0;
}

/* Reads what is waiting on stderr, and keeps the end of it. */
static void drain_errors(ff_process *process) {
    char text[FF_MAX_ENGINE_LINE];
    const size_t kept = strlen(process->last_error);
    const size_t room = sizeof process->last_error - 1;
    memcpy(text, process->last_error, kept);
    const ssize_t count = read(process->errors, text + kept, sizeof text - kept - 1);
    if (count <= 0) {
        close(process->errors);
        process->errors = -1;
        return;
    }
    process->received += (size_t)count;
    const size_t length = kept + (size_t)count;
    const size_t skipped = length > room ? length - room : 0;
    text[length] = '\0';
    memcpy(process->last_error, text + skipped, length - skipped + 1);
    for (char *rest = text + kept; process->log && rest;) {
        const char *line = strsep(&rest, "\n");
        if (*line) ff_process_log(process, FF_LOG_STDERR, line);
    }
}

void ff_process_take_complaint(ff_process *process, char text[FF_LAST_ERROR_SIZE]) {
    struct pollfd errors = {.fd = process->errors, .events = POLLIN};
    if (poll(&errors, 1, 0) > 0) drain_errors(process);
    const char *said = ff_text_trim(process->last_error);
    const char *newline = strrchr(said, '\n');
    ff_copy_printable(text, FF_LAST_ERROR_SIZE, newline ? newline + 1 : said);
    process->last_error[0] = '\0';
}

static ff_fault crashed(ff_process *process) {
    siginfo_t how = {0};
    const bool ended = ff_process_wait_for_exit(process, SECONDS_TO_EXIT, &how);
    char said[FF_LAST_ERROR_SIZE];
    ff_process_take_complaint(process, said);
    char ending[48] = "closed its input or output";
    if (ended)
        snprintf(ending, sizeof ending,
                 how.si_code == CLD_EXITED ? "exited with status %d" : "was killed by signal %d",
                 how.si_status);
    return ff_process_fail(process, FF_FAULT_CRASH, "%s%s%s", ending, *said ? ", saying: " : "",
                           said);
}

/* Waits until `end` is ready for `events`. */
static ff_fault await(ff_process *process, int end, short events) {
    for (;;) {
        if (process->received > FF_MAX_ENGINE_OUTPUT)
            return ff_process_fail(process, FF_FAULT_FLOOD, "wrote over %d MB without an answer",
                                   FF_MAX_ENGINE_OUTPUT >> 20);
        if (ff_running_time() > process->deadline || (process->stop && atomic_load(process->stop)))
            return ff_process_fail(process, FF_FAULT_HANG, "gave no answer within %.3g seconds",
                                   process->allowed);
        struct pollfd ends[2] = {{.fd = end, .events = events},
                                 {.fd = process->errors, .events = POLLIN}};
        const int ready = poll(ends, 2, TICK_MS);
        if (ends[1].revents) drain_errors(process);
        if (ends[0].revents) return FF_NO_FAULT;
        /* A child of the program may hold the pipe open after the program itself has gone. */
        if (ready == 0 && ff_process_wait_for_exit(process, 0, &(siginfo_t){0}) &&
            poll(ends, 1, 0) == 0)
            return crashed(process);
    }
}

/* Like write(), but a closed pipe raises no signal. */
static ssize_t write_quietly(int end, const char *data, size_t size) {
    sigset_t broken, before;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &before);
    const ssize_t count = write(end, data, size);
    const int cause = errno;
    sigset_t pending;
    if (count < 0 && sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
        sigwait(&broken, &(int){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return count;
}

ff_fault ff_process_send(ff_process *process, const char *format, ...) {
    char line[MAX_SENT_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ff_process_log(process, FF_LOG_SENT, line);
    size_t length = strlen(line);
    line[length++] = '\n';
    for (size_t sent = 0; sent < length;) {
        const ssize_t count = write_quietly(process->input, line + sent, length - sent);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN || errno == EINTR)
            FF_TRY_ENGINE(await(process, process->input, POLLOUT));
        else
            return crashed(process);
    }
    return FF_NO_FAULT;
}

ff_fault ff_process_read(ff_process *process, const char **line) {
    for (;;) {
        char *unread = process->buffer + process->start;
        const size_t length = process->end - process->start;
        char *newline = memchr(unread, '\n', length);
        if (newline) {
            *newline = '\0';
            process->start += (size_t)(newline - unread) + 1;
            *line = ff_text_trim(unread);
            if (**line) ff_process_log(process, FF_LOG_RECEIVED, *line);
            return FF_NO_FAULT;
        }
        if (length == FF_MAX_ENGINE_LINE)
            return ff_process_fail(process, FF_FAULT_FLOOD, "wrote a line of over %d KB",
                                   FF_MAX_ENGINE_LINE >> 10);
        memmove(process->buffer, unread, length);
        process->start = 0;
        process->end = length;
        FF_TRY_ENGINE(await(process, process->output, POLLIN));
        const ssize_t count =
            read(process->output, process->buffer + length, FF_MAX_ENGINE_LINE - length);
        if (count <= 0) return crashed(process);
        process->end += (size_t)count;
        process->received += (size_t)count;
    }
}
