#include "arena/stats/sprt.h"
#include <math.h>

enum { BINS = 5, MAX_ROUNDS = 100 };

/* The distribution q that explains p best among those under which g has mean zero. */
static bool tilt(const double p[BINS], const double g[BINS], double q[BINS]) {
    double least = 0, most = 0;
    for (int i = 0; i < BINS; i++) least = fmin(least, g[i]), most = fmax(most, g[i]);
    if (least >= 0 || most <= 0) return false;
    /* Newton's method on a falling function, with bisection whenever it leaves the bracket. */
    double low = -1 / most, high = -1 / least, root = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double value = 0, slope = 0;
        for (int i = 0; i < BINS; i++) {
            const double term = g[i] / (1 + root * g[i]);
            value += p[i] * term;
            slope += p[i] * term * term;
        }
        if (fabs(value) < 1e-15) break;
        *(value > 0 ? &low : &high) = root;
        const double next = root + value / slope;
        if (next == root) break;
        root = next > low && next < high ? next : (low + high) / 2;
    }
    for (int i = 0; i < BINS; i++) q[i] = p[i] / (1 + root * g[i]);
    return true;
}

static bool fit_logistic(const double p[BINS], double elo, double q[BINS]) {
    const double score = 1 / (1 + pow(10, -elo / 400));
    double g[BINS];
    for (int i = 0; i < BINS; i++) g[i] = i / 4.0 - score;
    return tilt(p, g, q);
}

static bool fit_normalized(const double p[BINS], double elo, double q[BINS]) {
    const double ratio = M_SQRT2 * elo * M_LN10 / 800;
    for (int i = 0; i < BINS; i++) q[i] = 1.0 / BINS;
    double moved = 1;
    for (int round = 0; round < MAX_ROUNDS && moved >= 1e-9; round++) {
        double mean = 0, variance = 0, g[BINS], next[BINS];
        for (int i = 0; i < BINS; i++) mean += q[i] * i / 4;
        for (int i = 0; i < BINS; i++) variance += q[i] * pow(i / 4.0 - mean, 2);
        for (int i = 0; i < BINS; i++)
            g[i] =
                i / 4.0 - 0.5 - ratio * (variance + pow(i / 4.0 - mean, 2)) / (2 * sqrt(variance));
        if (!tilt(p, g, next)) return false;
        moved = 0;
        for (int i = 0; i < BINS; i++) moved = fmax(moved, fabs(next[i] - q[i])), q[i] = next[i];
    }
    return true;
}

ff_error *ff_sprt_test(const ff_sprt *sprt, const ff_tally *tally, ff_sprt_state *out) {
    *out = (ff_sprt_state){.lower = log(sprt->beta / (1 - sprt->alpha)),
                           .upper = log((1 - sprt->beta) / sprt->alpha)};
    if (ff_tally_pairs(tally) == 0) return NULL;
    double p[BINS], q0[BINS], q1[BINS], total = 0;
    for (int i = 0; i < BINS; i++)
        total += p[i] = tally->pentanomial[i] ? (double)tally->pentanomial[i] : 0.001;
    for (int i = 0; i < BINS; i++) p[i] /= total;
    bool (*const fit)(const double *, double, double *) =
        sprt->normalized ? fit_normalized : fit_logistic;
    if (!fit(p, sprt->elo0, q0) || !fit(p, sprt->elo1, q1))
        return FF_FAIL("the SPRT's hypotheses cannot explain these results; use smaller bounds");
    for (int i = 0; i < BINS; i++) out->llr += total * p[i] * log(q1[i] / q0[i]);
    out->verdict = out->llr >= out->upper ? FF_H1 : out->llr <= out->lower ? FF_H0 : FF_UNDECIDED;
    return NULL;
}

const char *ff_verdict_name(ff_verdict verdict) {
    static const char *const names[] = {"undecided", "H0", "H1"};
    return names[verdict];
}
