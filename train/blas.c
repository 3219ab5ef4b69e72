#include "train/blas.h"
#include "base/memory.h"
#include <math.h>
#include <pthread.h>

/* OpenBLAS maps a buffer for each caller that it has at once, and keeps them. If a ulimit leaves no
 * room for one, it tries again for ever. */
#define BUFFER_MEGABYTES 129
#define BUFFER_BYTES (BUFFER_MEGABYTES * 0x1p20)

/* The smallest call that takes a buffer. */
static void map_first_buffer(void) {
    const blasint one = 1;
    double matrix = 1;
    double solution = 1;
    blasint failed = 0;
    dposv_("U", &one, &one, &matrix, &one, &solution, &one, &failed, 1);
}

static void prepare(void) {
    openblas_set_num_threads(1); /* its own threads would change the sums' order */
    map_first_buffer();
}

ff_error *ff_blas_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool prepared;
    if (prepared) return NULL;
    if (ff_address_space_left() < BUFFER_BYTES)
        return FF_FAIL("OpenBLAS needs %dM of memory, and ulimit leaves less; raise that limit",
                       BUFFER_MEGABYTES);
    pthread_once(&once, prepare);
    prepared = true;
    return NULL;
}

int ff_blas_threads(int wanted) {
    /* The serial build has no locks, and the OpenMP build gives callers unequal sums. */
    if (openblas_get_parallel() != OPENBLAS_THREAD) return 1;
    /* Further buffers may take half of what is left, since the job needs the rest. */
    const double further = floor(fmax(0, ff_address_space_left()) / 2 / BUFFER_BYTES);
    return (int)fmin(wanted, 1 + further);
}

void ff_blas_warn(int threads, const ff_progress *progress) {
    const int build = openblas_get_parallel();
    if (threads == 1 || build == OPENBLAS_THREAD) return;
    ff_progress_notef(progress,
                      "training uses one thread, since threads cannot share this %s build of "
                      "OpenBLAS; install its pthread build (libopenblas0-pthread on Debian)",
                      build == OPENBLAS_OPENMP ? "OpenMP" : "serial");
}
