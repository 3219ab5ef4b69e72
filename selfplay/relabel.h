/* Scoring stored positions again, by search or exactly. */
#pragma once
#include "datasets/stream.h"
#include "eval/weights.h"
#include "selfplay/outside_engine.h"

enum { FF_RELABEL_UNSET = -1 };

typedef struct {
    int depth;         /* if unset, positions that are not solved keep their labels */
    int exact_empties; /* solve with so many or fewer; may be unset */
    bool keep_exact;   /* do not even solve again where the label is exact already */
    /* If set, it scores every position that is not solved, in place of the weights and depth.
     * A position for which it gives no score, or only a bound, is left with no label. */
    const ff_outside_engine *engine;
    int threads;
} ff_relabel_settings;

typedef struct ff_relabeller ff_relabeller;

/* Makes relabelling the stream's step. `weights` may be NULL if there is no depth. The labels do
 * not depend on the threads. */
FF_CHECKED ff_error *ff_relabeller_attach(const ff_weights *weights,
                                          const ff_relabel_settings *settings, ff_stream *stream,
                                          ff_relabeller **out);
/* How many exact labels were left as they were. None ever gives way to an estimate. */
uint64_t ff_relabeller_exact_kept(const ff_relabeller *relabeller);
/* Leaves the stream as it was before. NULL is allowed. */
void ff_relabeller_free(ff_relabeller *relabeller);
