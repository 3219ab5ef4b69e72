/* Starting and ending outside programs. */
#include "arena/drivers/process.h"
#include "arena/drivers/program.h"
#include "arena/running_time.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/system/files.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS has no header for it */

/* FAILURE carries the errno of a start that fails, and closes by itself on one that succeeds. */
enum { INPUT, OUTPUT, ERRORS, FAILURE, LIFELINE, PIPES };
enum { READ_END, WRITE_END };
enum { EXIT_POLL_MS = 2 };

/* The keeper leads the program's process group, and kills that group once the lifeline closes.
 * The system closes it for us even after SIGKILL. */
static pid_t start_keeper(int lifeline) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t keeper = fork();
    if (keeper == 0) {
        if (setpgid(0, 0) != 0 || dup2(lifeline, STDIN_FILENO) < 0) _exit(1);
        ff_close_from(STDOUT_FILENO);
        char byte = 0;
        while (read(STDIN_FILENO, &byte, 1) != 0 && errno == EINTR) continue;
        kill(0, SIGKILL);
        _exit(1);
    }
    if (keeper > 0) setpgid(keeper, keeper);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return keeper;
}

/* Our environment, and a last entry that keeps OpenBLAS from starting idle threads. */
static char **engine_environment(void) {
    static const char one_thread[] = "OPENBLAS_NUM_THREADS=1";
    size_t count = 0;
    while (environ[count]) count++;
    char **entries = calloc(count + 2, sizeof *entries);
    if (!entries) return NULL;
    memcpy(entries, environ, count * sizeof *entries);
    if (!getenv("OPENBLAS_NUM_THREADS")) entries[count] = (char *)one_thread;
    return entries;
}

typedef struct {
    char path[FF_PATH_MAX];
    char *const *words, *const *environment;
    const char *folder;
    pid_t group;
} launch;

/* Runs in the child, where only what is safe in a signal handler may be called. */
_Noreturn static void become_program(const launch *program, int pipes[PIPES][2]) {
    enum { FAILURE_END = STDERR_FILENO + 1 };
    setpgid(0, program->group);
    dup2(pipes[INPUT][READ_END], STDIN_FILENO);
    dup2(pipes[OUTPUT][WRITE_END], STDOUT_FILENO);
    dup2(pipes[ERRORS][WRITE_END], STDERR_FILENO);
    dup2(pipes[FAILURE][WRITE_END], FAILURE_END);
    fcntl(FAILURE_END, F_SETFD, FD_CLOEXEC);
    ff_close_from(FAILURE_END + 1);
    if (!program->folder || chdir(program->folder) == 0)
        execve(program->path, program->words, program->environment);
    const int failure = errno;
    _exit(write(FAILURE_END, &failure, sizeof failure) > 0 ? 1 : 2);
}

static void close_end(int end) {
    if (end >= 0) close(end);
}

/* This and the next two return 0 or an errno value. */
static int spawn(ff_process *process, char *const *words, const char *folder, int pipes[PIPES][2]) {
    FF_SCOPED char **environment = FF_OWN(engine_environment());
    if (!environment) return ENOMEM;
    launch program = {
        .words = words, .environment = environment, .folder = folder, .group = process->keeper};
    ff_program_locate(words[0], folder, program.path);
    const pid_t pid = fork();
    if (pid < 0) return errno;
    if (pid == 0) become_program(&program, pipes);
    process->pid = pid;
    return 0;
}

static int read_failure(int end) {
    int failure = 0;
    while (read(end, &failure, sizeof failure) < 0 && errno == EINTR) continue;
    return failure;
}

static int open_pipe(int ends[2]) {
    if (pipe(ends) != 0) return errno;
    fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC);
    fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC);
    return 0;
}

static void kill_and_reap(pid_t *pid) {
    if (*pid <= 0) return;
    kill(-*pid, SIGKILL); /* the group that it leads, if any */
    kill(*pid, SIGKILL);
    while (waitpid(*pid, NULL, 0) < 0 && errno == EINTR) continue;
    *pid = 0;
}

static void release(ff_process *process) {
    kill_and_reap(&process->keeper);
    kill_and_reap(&process->pid);
    close_end(process->input);
    close_end(process->output);
    close_end(process->errors);
    close_end(process->lifeline);
}

ff_fault ff_process_start(ff_process *process, char *const *words, const char *folder) {
    int pipes[PIPES][2] = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
    int failure = 0;
    process->keeper = 0;
    for (int i = 0; i < PIPES && !failure; i++) failure = open_pipe(pipes[i]);
    if (!failure) process->keeper = start_keeper(pipes[LIFELINE][READ_END]);
    if (process->keeper < 0) failure = errno;
    if (!failure) failure = spawn(process, words, folder, pipes);
    close_end(pipes[INPUT][READ_END]);
    close_end(pipes[OUTPUT][WRITE_END]);
    close_end(pipes[ERRORS][WRITE_END]);
    close_end(pipes[LIFELINE][READ_END]);
    close_end(pipes[FAILURE][WRITE_END]);
    if (!failure) failure = read_failure(pipes[FAILURE][READ_END]);
    close_end(pipes[FAILURE][READ_END]);
    process->input = pipes[INPUT][WRITE_END];
    process->output = pipes[OUTPUT][READ_END];
    process->errors = pipes[ERRORS][READ_END];
    process->lifeline = pipes[LIFELINE][WRITE_END];
    process->start = process->end = 0;
    process->last_error[0] = '\0';
    if (!failure) {
        fcntl(process->input, F_SETFL, O_NONBLOCK);
        ff_process_log(process, FF_LOG_EVENT, "started");
        return FF_NO_FAULT;
    }
    release(process);
    return ff_process_fail(process, FF_FAULT_MISSING, "cannot run '%s': %s", words[0],
                           strerror(failure));
}

void ff_process_close(ff_process *process, double grace) {
    if (!process->pid) return;
    close_end(process->input);
    process->input = -1;
    ff_process_wait_for_exit(process, grace, &(siginfo_t){0});
    release(process);
}

bool ff_process_wait_for_exit(const ff_process *process, double seconds, siginfo_t *how) {
    const double deadline = ff_running_time() + seconds;
    for (;;) {
        how->si_pid = 0;
        if (waitid(P_PID, (id_t)process->pid, how, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
        if (how->si_pid) return true;
        if (ff_running_time() >= deadline) return false;
        poll(NULL, 0, EXIT_POLL_MS);
    }
}
