#include "learn/beside.h"
#include "base/threads.h"

typedef struct {
    ff_work *work, *other;
    void *context;
    ff_error *other_error;
} pair;

static ff_error *take_part(void *context, int thread) {
    pair *both = context;
    if (thread == 0) return both->work(both->context);
    both->other_error = both->other(both->context);
    return NULL;
}

ff_error *ff_run_beside(ff_work *work, ff_work *other, void *context) {
    pair both = {.work = work, .other = other, .context = context};
    ff_error *error = ff_parallel(other ? 2 : 1, take_part, &both);
    if (!both.other_error) return error;
    const bool is_graver = error && error->kind != FF_INTERRUPTED;
    ff_error_free(is_graver ? both.other_error : error);
    return is_graver ? error : both.other_error;
}
