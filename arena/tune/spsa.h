/* Tuning by simultaneous perturbation. Each pair of games is played between two points that differ
 * in every parameter at once, so that one pair tells a little about all of them.
 *
 * The first fifth of the pairs survey the whole ranges, since a parameter that is far off often
 * lies on a plateau, where no gradient shows the way. The rest are SPSA proper. All parameters are
 * scaled to run from 0 to 1. */
#pragma once
#include <stdint.h>

enum {
    FF_MAX_TUNED = 32,
    /* Pair k is placed by the results up to pair k - FF_SPSA_LAG. So as many pairs can be played at
     * once, and the outcome is the same on any number of threads. */
    FF_SPSA_LAG = 32,
    FF_SURVEY_BINS = 6
};

typedef struct {
    double at[FF_MAX_TUNED];
} ff_spsa_point;

typedef struct {
    int count; /* of parameters */
    ff_spsa_point start;
    ff_spsa_point least_gap; /* the least difference that a parameter can show; 0 for a real */
    int64_t pairs;
    uint64_t seed;
} ff_spsa_plan;

typedef struct {
    ff_spsa_plan plan;
    int64_t learnt;                     /* pairs */
    ff_spsa_point centres[FF_SPSA_LAG]; /* after the latest pairs, by their count modulo the lag */
    double mean_square;                 /* of the recent leads */
    double survey[FF_MAX_TUNED][FF_SURVEY_BINS]; /* the leads that each part of a range has won */
    ff_spsa_point sum;                           /* of the centres that the estimate averages */
    int64_t summed;
} ff_spsa;

void ff_spsa_begin(ff_spsa *spsa, const ff_spsa_plan *plan);
/* No later pair may be proposed until all of these are learnt. */
int64_t ff_spsa_survey_pairs(const ff_spsa *spsa);
/* The two points that play pair `number`. It must be within the lag of those learnt. */
void ff_spsa_propose(const ff_spsa *spsa, int64_t number, ff_spsa_point points[2]);
/* Takes the next pair's result: the first point's lead, in any one unit. */
void ff_spsa_learn(ff_spsa *spsa, double lead);
/* The best guess so far. */
ff_spsa_point ff_spsa_estimate(const ff_spsa *spsa);
