/* Starting and ending outside programs. */
#include "arena/drivers/process.h"
#include "arena/drivers/program.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, OUTPUT, ERRORS, LIFELINE, PIPES };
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
        closefrom(STDOUT_FILENO);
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

/* Returns 0 or an errno value. */
static int spawn(ff_process *process, char *const *words, const char *folder, int pipes[PIPES][2]) {
    FF_SCOPED char **environment = FF_OWN(engine_environment());
    if (!environment) return ENOMEM;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pipes[INPUT][READ_END], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipes[OUTPUT][WRITE_END], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, pipes[ERRORS][WRITE_END], STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (folder) posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, process->keeper);
    char path[FF_PATH_MAX];
    ff_program_locate(words[0], folder, path);
    pid_t pid = 0;
    const int failure = posix_spawnp(&pid, path, &actions, &attributes, words, environment);
    if (!failure) process->pid = pid;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void close_end(int end) {
    if (end >= 0) close(end);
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
    int pipes[PIPES][2] = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
    int failure = 0;
    process->keeper = 0;
    for (int i = 0; i < PIPES && !failure; i++)
        if (pipe2(pipes[i], O_CLOEXEC) != 0) failure = errno;
    if (!failure) process->keeper = start_keeper(pipes[LIFELINE][READ_END]);
    if (process->keeper < 0) failure = errno;
    if (!failure) failure = spawn(process, words, folder, pipes);
    close_end(pipes[INPUT][READ_END]);
    close_end(pipes[OUTPUT][WRITE_END]);
    close_end(pipes[ERRORS][WRITE_END]);
    close_end(pipes[LIFELINE][READ_END]);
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
    char cause[128];
    return ff_process_fail(process, FF_FAULT_MISSING, "cannot run '%s': %s", words[0],
                           strerror_r(failure, cause, sizeof cause));
}

void ff_process_close(ff_process *process, double grace) {
    if (!process->pid) return;
    close_end(process->input);
    process->input = -1;
    ff_process_wait_for_exit(process, grace, &(siginfo_t){0});
    release(process);
}

bool ff_process_wait_for_exit(const ff_process *process, double seconds, siginfo_t *how) {
    const double deadline = ff_now() + seconds;
    for (;;) {
        how->si_pid = 0;
        if (waitid(P_PID, (id_t)process->pid, how, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
        if (how->si_pid) return true;
        if (ff_now() >= deadline) return false;
        poll(NULL, 0, EXIT_POLL_MS);
    }
}
