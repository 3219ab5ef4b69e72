/* Where weights came from, as their file records it. docs/format-run.md gives the keys. */
#pragma once
#include "base/json/json.h"
#include "eval/weights.h"

typedef struct {
    const char *command;
    uint64_t parent;         /* the hash of the --init weights, or 0 */
    json_t *data, *settings; /* objects in the command's own terms */
    double cpu_seconds;
    int best_epoch;  /* of a fit; 0 leaves it out */
    bool unfinished; /* the weights of a fit that was stopped */
} ff_lineage;

/* Replaces the weights' lineage. Takes over the two objects. */
FF_CHECKED ff_error *ff_lineage_record(ff_weights *weights, const ff_lineage *lineage);
/* Whether the weights have this command, parent, data and settings, and are unfinished if `lineage`
 * is. Of the two objects, only the keys that `lineage` has are compared. Takes them over. */
bool ff_lineage_matches(const ff_weights *weights, const ff_lineage *lineage);
