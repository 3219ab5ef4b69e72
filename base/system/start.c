#include "base/system/start.h"

#ifdef __linux__
#include "base/memory.h"
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>

/* As it loads, OpenBLAS starts a thread for each processor that it sees. We never use them, yet
 * they spin and map 128M each, and under `ulimit -v` they hang the program before main. So the
 * process keeps to one processor while its libraries load. Setting OPENBLAS_NUM_THREADS would not
 * do: this early, the C library has yet to take over the environment. */
static cpu_set_t allowed;
static bool narrowed;

static void keep_to_one_processor(void) {
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(current, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

/* The loader calls what is listed here before it sets up any library. */
__attribute__((section(".preinit_array"),
               used)) static void (*before_libraries)(void) = keep_to_one_processor;

void ff_fit_to_limits(void) {
    if (narrowed) sched_setaffinity(0, sizeof allowed, &allowed);
#ifdef M_ARENA_MAX
    /* Each thread's own heap would take 64M of the address space. */
    if (isfinite(ff_address_space_left())) mallopt(M_ARENA_MAX, 1);
#endif
}

#else
void ff_fit_to_limits(void) {}
#endif
