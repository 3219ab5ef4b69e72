#include "cli/restart.h"
#include "base/memory.h"
#include "base/system/process.h"
#include "learn/settings/kernel.h"
#include <string.h>
#include <unistd.h>

void ff_restart_with_kernel(const char *kernel, int argc, const char **argv) {
    const char *tried = getenv(FF_KERNEL_VARIABLE);
    if (tried && strcmp(tried, kernel) == 0) return;
    FF_SCOPED const char **words = FF_OWN(calloc((size_t)argc + 2, sizeof *words));
    char program[FF_PATH_MAX];
    if (!words || !ff_program_path(program, sizeof program)) return;
    words[0] = program;
    memcpy(words + 1, argv, (size_t)argc * sizeof *words);
    if (setenv(FF_KERNEL_VARIABLE, kernel, true) == 0) execv(program, (char *const *)words);
}

void ff_restart_if_kernel_is_slow(int argc, const char **argv) {
    if (getenv(FF_KERNEL_VARIABLE)) return; /* the user's choice, or a replay's, stands */
    const char *faster = ff_kernel_faster_than(ff_trainer_blas());
    if (faster) ff_restart_with_kernel(faster, argc, argv);
}
