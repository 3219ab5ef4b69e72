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
    uint64_t large_labels;              /* beyond -1 to 1 */
    uint64_t mover_stuck, other_stuck;  /* only that side has no legal move */
    uint64_t movers[2], out_of_turn[2]; /* by colour; the latter against the parity of the discs */
    bool has_stated_sides;              /* so that the colours mean something; the reader sets it */
    int kept[2];                        /* by colour */
    struct {
        ff_board board;
        float label;
    } samples[2][FF_JUDGED_ROWS];
} ff_plausibility;

void ff_plausibility_add(ff_plausibility *check, const ff_reading *reading, const ff_position *row);
/* At the file's end, refuses what is suspect, and names the flag that settles it. Where `reading`
 * shows that it is meant, or that nothing depends on it, there is a warning instead. */
FF_CHECKED ff_error *ff_plausibility_check(const ff_plausibility *check, const char *name,
                                           const ff_reading *reading, const ff_progress *progress);
/* Adds the labels of a file that has too few to tell to those of others like it. Returns whether
 * `pool` has now doubled, and so is worth another check. */
bool ff_plausibility_pool(ff_plausibility *pool, const ff_plausibility *file);
