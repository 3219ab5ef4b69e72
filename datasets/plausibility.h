/* Checking that a file's positions make sense as they were read. A wrong side to move, or labels
 * for the wrong side, break no rule of any format, and show only as a weak evaluator. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "datasets/reading.h"

enum { FF_JUDGED_ROWS = 500 }; /* of each colour */

/* All zero is the start of a file. */
typedef struct {
    uint64_t rows, labels;
    uint64_t large_labels;             /* beyond -1 to 1 */
    uint64_t mover_stuck, other_stuck; /* only that side has no legal move */
    int kept[2];                       /* by colour */
    struct {
        ff_board board;
        float label;
    } samples[2][FF_JUDGED_ROWS];
} ff_plausibility;

/* Looks at no more than a file's first rows. */
void ff_plausibility_add(ff_plausibility *check, const ff_position *rows, size_t count);
/* Warns of what is suspect, with the flag that would mend it. `judge` may be NULL. */
void ff_plausibility_warn(const ff_plausibility *check, const char *name, ff_judge *judge,
                          const ff_progress *progress);
