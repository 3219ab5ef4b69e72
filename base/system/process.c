#include "base/system/process.h"
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define FOLDER_SEPARATOR '\\'

int ff_machine_processors(void) {
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    return (int)machine.dwNumberOfProcessors;
}

int ff_allowed_processors(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    const bool known = GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed;
    return known ? __builtin_popcountll(allowed) : ff_machine_processors();
}

bool ff_program_path(char *path, size_t size) {
    const DWORD length = GetModuleFileNameA(NULL, path, (DWORD)size);
    return length > 0 && length < size;
}

bool ff_nobody_reads(FILE *output) {
    return ferror(output);
}

#else
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#define FOLDER_SEPARATOR '/'

int ff_machine_processors(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

int ff_allowed_processors(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return ff_machine_processors();
}

bool ff_program_path(char *path, size_t size) {
    char link[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    if (_NSGetExecutablePath(link, &(uint32_t){sizeof link}) != 0) return false;
#endif
    char file[PATH_MAX];
    return realpath(link, file) && (size_t)snprintf(path, size, "%s", file) < size;
}

bool ff_nobody_reads(FILE *output) {
    /* macOS reports nothing, not even a failure, unless some event is asked for. */
    struct pollfd watched = {.fd = fileno(output), .events = POLLOUT};
    return poll(&watched, 1, 0) > 0 && watched.revents & (POLLERR | POLLHUP);
}
#endif

int ff_first_allowed_processor(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 0;
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &allowed)) return processor;
#endif
    return 0;
}

bool ff_program_folder(char *path, size_t size) {
    if (!ff_program_path(path, size)) return false;
    strrchr(path, FOLDER_SEPARATOR)[1] = '\0';
    return true;
}
