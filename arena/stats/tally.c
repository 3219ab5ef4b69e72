#include "arena/stats/tally.h"
#include "core/board.h"

#define CONFIDENCE 0.95
#define Z_975 1.959963985 /* the normal distribution's quantile for that */
#define LEAST_SCORE 0.001

enum { MOST_EXACT_DEGREES = 200, BISECTIONS = 50 };

static int half_points(ff_outcome game) {
    return (game.margin > 0) + (game.margin >= 0);
}

void ff_tally_add_pair(ff_tally *tally, ff_outcome first, ff_outcome second) {
    int64_t *const counts[3] = {&tally->losses, &tally->draws, &tally->wins};
    ++*counts[half_points(first)];
    ++*counts[half_points(second)];
    tally->pentanomial[half_points(first) + half_points(second)]++;
    if (first.forfeit || second.forfeit) return;
    const int64_t margin = first.margin + second.margin;
    tally->margin_pairs++;
    tally->margin_sum += margin;
    tally->margin_squares += margin * margin;
}

void ff_tally_merge(ff_tally *tally, const ff_tally *other) {
    for (int i = 0; i < FF_PAIR_RESULTS; i++) tally->pentanomial[i] += other->pentanomial[i];
    tally->wins += other->wins;
    tally->draws += other->draws;
    tally->losses += other->losses;
    tally->margin_pairs += other->margin_pairs;
    tally->margin_sum += other->margin_sum;
    tally->margin_squares += other->margin_squares;
}

int64_t ff_tally_pairs(const ff_tally *tally) {
    int64_t pairs = 0;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) pairs += tally->pentanomial[i];
    return pairs;
}

double ff_elo(double score) {
    if (isnan(score)) return NAN;
    score = fmin(fmax(score, LEAST_SCORE), 1 - LEAST_SCORE);
    return FF_ELO_PER_DECADE * log10(score / (1 - score));
}

/* P(|T| < sqrt(degrees) tan(angle)), by the finite series that whole degrees of freedom allow. */
static double student_mass(double angle, int degrees) {
    const bool odd = degrees % 2;
    double term = odd ? cos(angle) : 1;
    double sum = 0;
    for (int power = odd; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double ff_student_975(int64_t degrees) {
    if (degrees >
        MOST_EXACT_DEGREES) { /* the Cornish-Fisher expansion is good to 1e-8 from here on */
        const double z2 = Z_975 * Z_975, n = (double)degrees;
        return Z_975 * (1 + (z2 + 1) / (4 * n) + ((5 * z2 + 16) * z2 + 3) / (96 * n * n) +
                        (((3 * z2 + 19) * z2 + 17) * z2 - 15) / (384 * n * n * n));
    }
    double low = 0, high = M_PI_2;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        if (student_mass(middle, (int)degrees) < CONFIDENCE)
            low = middle;
        else
            high = middle;
    }
    return sqrt((double)degrees) * tan(low);
}

static ff_estimate around(double value, double radius) {
    return (ff_estimate){.value = value, .low = value - radius, .high = value + radius};
}

ff_estimate ff_mean_estimate(int64_t count, double sum, double squares) {
    if (count < 1) return FF_NO_ESTIMATE;
    const double n = (double)count;
    const double mean = sum / n;
    const double spread = squares - sum * mean;
    if (count < 2 || spread <= 0) return around(mean, NAN);
    return around(mean, ff_student_975(count - 1) * sqrt(spread / (n - 1) / n));
}

/* A pair's sample is the mean of its two margins. */
static ff_estimate mean_discs(const ff_tally *tally) {
    ff_estimate discs = ff_mean_estimate(tally->margin_pairs, (double)tally->margin_sum / 2,
                                         (double)tally->margin_squares / 4);
    if (discs.low < -FF_SQUARES) discs.low = -FF_SQUARES;
    if (discs.high > FF_SQUARES) discs.high = FF_SQUARES;
    return discs;
}

ff_tally_figures ff_tally_figures_of(const ff_tally *tally) {
    const double n = (double)ff_tally_pairs(tally);
    double sum = 0;
    for (int i = 0; i < FF_PAIR_RESULTS; i++)
        sum += (double)tally->pentanomial[i] * ff_pair_score(i);
    const double mean = n > 0 ? sum / n : NAN;
    double squares = 0;
    for (int i = 0; i < FF_PAIR_RESULTS; i++)
        squares += (double)tally->pentanomial[i] * pow(ff_pair_score(i) - mean, 2);
    const double variance = squares > 0 ? squares / n : NAN;
    const double error = sqrt(variance / n);

    ff_estimate score = around(mean, Z_975 * error);
    const bool clamped =
        fmin(mean, score.low) < LEAST_SCORE || fmax(mean, score.high) > 1 - LEAST_SCORE;
    if (score.low < 0) score.low = 0;
    if (score.high > 1) score.high = 1;
    const double deviations = (mean - 0.5) / sqrt(2 * variance); /* the lead, in those of a game */
    return (ff_tally_figures){
        .score = score,
        .elo = {.value = ff_elo(mean), .low = ff_elo(score.low), .high = ff_elo(score.high)},
        .normalized_elo = around(FF_NORMALIZED_ELO_PER_DEVIATION * deviations,
                                 FF_NORMALIZED_ELO_PER_DEVIATION * Z_975 / sqrt(2 * n)),
        .discs = mean_discs(tally),
        .los = erfc((0.5 - mean) / error / M_SQRT2) / 2,
        .clamped = clamped,
    };
}
