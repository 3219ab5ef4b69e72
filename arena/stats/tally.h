/* Match statistics. The sample is the pair: one opening played with both colours. All figures are
 * from the first player's side, and one that is undefined is NAN. Pure functions. */
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    FF_PAIR_RESULTS = 5,    /* 0, 1/2, 1, 3/2 or 2 points */
    FF_ELO_PER_DECADE = 400 /* a lead of this many Elo makes the odds ten to one */
};
#define FF_NORMALIZED_ELO_PER_DEVIATION (2 * FF_ELO_PER_DECADE / M_LN10)

/* The score, from 0 to 1, of a pair with the result of this index. */
static inline double ff_pair_score(int result) {
    return result / (FF_PAIR_RESULTS - 1.0);
}

/* Counts of finished pairs. Every field is an int64_t, and tallies add field by field. */
typedef struct {
    int64_t pentanomial[FF_PAIR_RESULTS]; /* the pairs with each result */
    int64_t wins, draws, losses;
    /* Over the pairs without a forfeit: their number, and the sums of m and m * m, where m is the
     * sum of a pair's two disc margins. */
    int64_t margin_pairs, margin_sum, margin_squares;
} ff_tally;

typedef struct {
    int margin;   /* in discs; only its sign counts after a forfeit */
    bool forfeit; /* the game did not reach its end */
} ff_outcome;

void ff_tally_add_pair(ff_tally *tally, ff_outcome first, ff_outcome second);
void ff_tally_merge(ff_tally *tally, const ff_tally *other);
int64_t ff_tally_pairs(const ff_tally *tally);

typedef struct {
    double value, low, high; /* an estimate and its 95% interval */
} ff_estimate;

#define FF_NO_ESTIMATE ((ff_estimate){.value = NAN, .low = NAN, .high = NAN})

typedef struct {
    ff_estimate score; /* 0 to 1 */
    ff_estimate elo, normalized_elo;
    ff_estimate discs; /* mean margin of a game */
    double los;        /* likelihood of superiority */
    bool clamped;      /* an Elo figure stands at its limit of +-1199.83 */
} ff_tally_figures;

ff_tally_figures ff_tally_figures_of(const ff_tally *tally);
/* The Elo difference that expects this score, which is clamped to 0.001 .. 0.999. */
double ff_elo(double score);
/* The mean of `count` samples with Student's interval, from their sum and that of their squares. */
ff_estimate ff_mean_estimate(int64_t count, double sum, double squares);
/* The 0.975 quantile of Student's distribution. */
double ff_student_975(int64_t degrees);
