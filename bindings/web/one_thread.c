/* What the search needs of base/threads.h, where there is only one thread. */
#include "base/threads.h"

int ff_useful_threads(int wanted) {
    (void)wanted;
    return 1;
}

ff_error *ff_parallel(int threads, ff_error *(*work)(void *context, int thread), void *context) {
    return threads == 1 ? work(context, 0) : FF_FAIL("there is only one thread");
}

bool ff_spin_for_change(ff_spinner *spinner, const atomic_uint *counter, unsigned seen) {
    (void)spinner;
    return *counter != seen;
}
