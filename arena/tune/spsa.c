#include "arena/tune/spsa.h"
#include "base/random.h"
#include <math.h>

enum {
    PAIRS_PER_SURVEY_PAIR = 5,
    NOISE_MEMORY = 200 /* pairs over which the size of a usual lead is measured */
};
/* The standard errors by which the survey's best bin has to beat that of the start. */
#define SURVEY_CONFIDENCE 2.0
/* How far the two points lie from the centre. Wide ones feel a faint slope, and narrow ones are not
 * misled by a lopsided peak. */
#define FIRST_REACH 0.25
#define LAST_REACH 0.08
/* Noise alone would carry a parameter about this far, were the step to keep its first size. */
#define STEP_SCALE 1.0
#define MOST_STEP 0.04 /* larger ones would overshoot, given the lag */
/* The step falls as (1 + STEP_SLOWING * progress) ^ -STEP_DECAY, which is Spall's exponent. */
#define STEP_SLOWING 10
#define STEP_DECAY 0.602
#define AVERAGED_FROM 0.5 /* of the progress; the average cancels the last steps' noise */

void ff_spsa_begin(ff_spsa *spsa, const ff_spsa_plan *plan) {
    *spsa = (ff_spsa){.plan = *plan};
    for (int i = 0; i < FF_SPSA_LAG; i++) spsa->centres[i] = plan->start;
}

int64_t ff_spsa_survey_pairs(const ff_spsa *spsa) {
    return spsa->plan.pairs / PAIRS_PER_SURVEY_PAIR;
}

static double descent_pairs(const ff_spsa *spsa) {
    return (double)(spsa->plan.pairs - ff_spsa_survey_pairs(spsa));
}

/* From 0 at the survey's end to 1 at the last pair. */
static double progress_at(const ff_spsa *spsa, int64_t number) {
    return (double)(number - ff_spsa_survey_pairs(spsa)) / descent_pairs(spsa);
}

static double within_range(double value) {
    return fmin(fmax(value, 0), 1);
}

static int bin_of(double value) {
    return (int)fmin(value * FF_SURVEY_BINS, FF_SURVEY_BINS - 1);
}

/* Each parameter is drawn from two different bins. */
static void propose_survey(const ff_spsa *spsa, int64_t number, ff_spsa_point points[2]) {
    ff_random random = ff_random_stream(spsa->plan.seed, (uint64_t)number);
    for (int i = 0; i < spsa->plan.count; i++) {
        const uint64_t first = ff_random_below(&random, FF_SURVEY_BINS);
        const uint64_t apart = 1 + ff_random_below(&random, FF_SURVEY_BINS - 1);
        const uint64_t second = (first + apart) % FF_SURVEY_BINS;
        points[0].at[i] = ((double)first + ff_random_unit(&random)) / FF_SURVEY_BINS;
        points[1].at[i] = ((double)second + ff_random_unit(&random)) / FF_SURVEY_BINS;
    }
}

/* Whether the first point lies above the centre (1) or below it (-1) in this parameter. */
static int direction(const ff_spsa *spsa, int64_t number, int parameter) {
    ff_random random = ff_random_stream(spsa->plan.seed, (uint64_t)number);
    return ff_random_next(&random) >> parameter & 1 ? 1 : -1;
}

void ff_spsa_propose(const ff_spsa *spsa, int64_t number, ff_spsa_point points[2]) {
    if (number < ff_spsa_survey_pairs(spsa)) {
        propose_survey(spsa, number, points);
        return;
    }
    const ff_spsa_point *centre = &spsa->centres[(number + 1) % FF_SPSA_LAG]; /* the oldest */
    const double reach = FIRST_REACH * pow(LAST_REACH / FIRST_REACH, progress_at(spsa, number));
    for (int i = 0; i < spsa->plan.count; i++) {
        const double shift =
            direction(spsa, number, i) * fmax(reach, spsa->plan.least_gap.at[i] / 2);
        points[0].at[i] = within_range(centre->at[i] + shift);
        points[1].at[i] = within_range(centre->at[i] - shift);
    }
}

/* Moves each parameter whose start is clearly beaten to the middle of its best bin. */
static void end_survey(ff_spsa *spsa) {
    /* A pair adds to the difference of two bins a variance of 4 / (bins - 1), on average. */
    const double error = sqrt(4.0 * (double)ff_spsa_survey_pairs(spsa) / (FF_SURVEY_BINS - 1));
    ff_spsa_point centre = spsa->plan.start;
    for (int i = 0; i < spsa->plan.count; i++) {
        const double *won = spsa->survey[i];
        int best = 0;
        for (int bin = 1; bin < FF_SURVEY_BINS; bin++)
            if (won[bin] > won[best]) best = bin;
        if (won[best] - won[bin_of(centre.at[i])] > SURVEY_CONFIDENCE * error)
            centre.at[i] = (best + 0.5) / FF_SURVEY_BINS;
    }
    for (int i = 0; i < FF_SPSA_LAG; i++) spsa->centres[i] = centre;
}

static void learn_survey(ff_spsa *spsa, int64_t number, double lead) {
    ff_spsa_point points[2];
    propose_survey(spsa, number, points);
    for (int i = 0; i < spsa->plan.count; i++) {
        spsa->survey[i][bin_of(points[0].at[i])] += lead;
        spsa->survey[i][bin_of(points[1].at[i])] -= lead;
    }
    if (number + 1 == ff_spsa_survey_pairs(spsa)) end_survey(spsa);
}

static void descend(ff_spsa *spsa, int64_t number, double lead) {
    const double progress = progress_at(spsa, number);
    const double first_step = fmin(STEP_SCALE / sqrt(descent_pairs(spsa)), MOST_STEP);
    const double step = first_step * pow(1 + STEP_SLOWING * progress, -STEP_DECAY);
    const ff_spsa_point *before = &spsa->centres[number % FF_SPSA_LAG];
    ff_spsa_point *after = &spsa->centres[(number + 1) % FF_SPSA_LAG];
    for (int i = 0; i < spsa->plan.count; i++)
        after->at[i] = within_range(before->at[i] + step * lead * direction(spsa, number, i));
    if (progress < AVERAGED_FROM) return;
    for (int i = 0; i < spsa->plan.count; i++) spsa->sum.at[i] += after->at[i];
    spsa->summed++;
}

void ff_spsa_learn(ff_spsa *spsa, double lead) {
    const int64_t number = spsa->learnt++;
    /* Leads are measured against their usual size, so that the steps suit any players. */
    const double memory = fmin((double)spsa->learnt, NOISE_MEMORY);
    spsa->mean_square += (lead * lead - spsa->mean_square) / memory;
    const double scaled = spsa->mean_square > 0 ? lead / sqrt(spsa->mean_square) : 0;
    if (number < ff_spsa_survey_pairs(spsa))
        learn_survey(spsa, number, scaled);
    else
        descend(spsa, number, scaled);
}

ff_spsa_point ff_spsa_estimate(const ff_spsa *spsa) {
    ff_spsa_point estimate = spsa->centres[spsa->learnt % FF_SPSA_LAG];
    for (int i = 0; spsa->summed && i < spsa->plan.count; i++)
        estimate.at[i] = spsa->sum.at[i] / (double)spsa->summed;
    return estimate;
}
