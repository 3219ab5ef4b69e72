/* Measuring a run by games, and so choosing its best weights. It never affects the training.
 *
 * Now and then the latest weights play two short matches. One is against a fixed reference. The
 * other is against the last snapshot, whose Elo over the start came the same way. */
#pragma once
#include "learn/folder/record.h"
#include "learn/ranks/ranks.h"
#include "learn/run_clock.h"

/* Set the first group, and call ff_progress_matches_start. */
typedef struct {
    const ff_run_record *record;
    ff_ranks *ranks;
    ff_run_clock *clock;
    const ff_progress *progress;
    uint64_t spare_memory; /* bytes that the reference may take */

    ff_weights *snapshot; /* NULL for a start that scores 0 everywhere */
    int snapshot_round;
    bool start_may_be_best; /* it is init weights of the run's own model */
    ff_weights *reference;  /* NULL if it cannot be had */
    bool reference_sought;
    double seconds; /* that all matches have taken */
    int last_round; /* that had any */
} ff_progress_matches;

/* Takes up where the record ends. `latest` are the weights after its last round. */
FF_CHECKED ff_error *ff_progress_matches_start(ff_progress_matches *matches,
                                               const ff_weights *latest);
void ff_progress_matches_free(ff_progress_matches *matches);

/* The seconds to set aside for the last matches, if the run were to end now. */
double ff_progress_matches_reserve(const ff_progress_matches *matches);

typedef struct {
    bool last;
    double cpu_seconds;   /* of the run so far */
    double snapshot_cost; /* seconds to save one */
} ff_match_moment;

/* Plays the matches if they are due. Fills in the round's Elo, whether it is a snapshot, and the
 * best round. Being asked to stop only cuts the matches short. */
FF_CHECKED ff_error *ff_progress_matches_play(ff_progress_matches *matches,
                                              const ff_weights *latest,
                                              const ff_match_moment *moment,
                                              ff_round_metrics *round);
