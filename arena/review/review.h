/* Where the players of a saved match lost their discs, in the eyes of a stronger search. */
#pragma once
#include "arena/review/losses.h"
#include "base/progress.h"
#include <jansson.h>

#define FF_REVIEW_FORMAT "flipforge-review"
#define FF_REVIEW_FILE "review.json"
enum { FF_REVIEW_VERSION = 1 };

typedef struct {
    const char *folder; /* of the match */
    const ff_weights *weights;
    int depth; /* 0: one that is well beyond the players' */
    int exact_empties;
    int opening_moves; /* are not judged, even where the match's openings are shorter */
    int64_t pairs;     /* the first so many are reviewed */
    int worst;         /* moves to keep for each player */
    int threads;
    const char *obf_path;     /* gets the positions of those moves; may be NULL */
    const char *weights_name; /* so that --obf cannot replace them; may be NULL */
    bool force;
} ff_match_review;

/* Writes review.json into the match's folder. `*result` is the same; the caller releases it. */
FF_CHECKED ff_error *ff_match_review_run(const ff_match_review *review, const ff_progress *progress,
                                         json_t **result);
