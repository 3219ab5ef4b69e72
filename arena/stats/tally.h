/* Match statistics. The sample is the pair: one opening played with both colours. All figures are
 * from the first player's side, and one that is undefined is NAN. Pure functions. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Counts of finished pairs. Every field is an int64_t, and tallies add field by field. */
typedef struct {
    int64_t pentanomial[5]; /* pairs in which the player took 0, 1/2, 1, 3/2 and 2 points */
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
/* The 0.975 quantile of Student's distribution. */
double ff_student_975(int64_t degrees);
