/* Measuring a run by games, and so choosing its best weights. It never affects the training.
 *
 * At each point of the run's curve, the latest weights play a fixed reference. At some they also
 * play the last snapshot, whose Elo over the start came the same way.
 *
 * The best weights are the latest, unless those failed to beat a start of the run's model, or
 * clearly lost to a snapshot; then they are those earlier ones. */
#pragma once
#include "learn/folder/record.h"
#include "learn/ranks/ranks.h"
#include "learn/run_clock.h"

/* Earlier weights of the run. */
typedef struct {
    ff_weights *weights; /* NULL for a start that scores 0 everywhere */
    int round;
    ff_estimate elo;  /* over the start */
    bool may_be_best; /* they are of the run's model, and in a file */
} ff_earlier_weights;

/* Set the first group, and call ff_progress_matches_start. */
typedef struct {
    const ff_run_record *record;
    ff_ranks *ranks;
    ff_run_clock *clock;
    const ff_progress *progress;
    uint64_t spare_memory; /* bytes that the reference may take */

    ff_earlier_weights snapshot;
    int best_round;        /* of earlier weights, or -1 while the latest are the best */
    ff_weights *reference; /* NULL if it cannot be had */
    bool reference_sought;
    double seconds;          /* that all matches have taken */
    double seconds_per_pair; /* in the last; 0 before the first */
    int last_round;          /* that had any */
} ff_progress_matches;

/* Takes up where the record ends, and may be called again. `latest` are the weights after its last
 * round. */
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
