#include "arena/stats/sprt.h"

enum { MAX_ROUNDS = 100 };
#define EMPTY_COUNT 0.001    /* stands in for a result that has not happened, to keep logs finite */
#define ROOT_TOLERANCE 1e-15 /* of the mean that has to be zero */
#define SETTLED_CHANGE 1e-9  /* of a probability */

/* A number for each result of a pair. */
typedef struct {
    double of[FF_PAIR_RESULTS];
} by_result;

/* The distribution that explains `seen` best among those under which `excess` has mean zero. */
static bool tilt(const by_result *seen, const by_result *excess, by_result *out) {
    double least = 0, most = 0;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) {
        least = fmin(least, excess->of[i]);
        most = fmax(most, excess->of[i]);
    }
    if (least >= 0 || most <= 0) return false;
    /* Newton's method on a falling function, with bisection whenever it leaves the bracket. */
    double low = -1 / most, high = -1 / least, root = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double mean = 0, slope = 0;
        for (int i = 0; i < FF_PAIR_RESULTS; i++) {
            const double term = excess->of[i] / (1 + root * excess->of[i]);
            mean += seen->of[i] * term;
            slope += seen->of[i] * term * term;
        }
        if (fabs(mean) < ROOT_TOLERANCE) break;
        if (mean > 0)
            low = root;
        else
            high = root;
        const double next = root + mean / slope;
        if (next == root) break;
        root = next > low && next < high ? next : (low + high) / 2;
    }
    for (int i = 0; i < FF_PAIR_RESULTS; i++) out->of[i] = seen->of[i] / (1 + root * excess->of[i]);
    return true;
}

static bool fit_logistic(const by_result *seen, double elo, by_result *out) {
    const double score = 1 / (1 + pow(10, -elo / FF_ELO_PER_DECADE));
    by_result excess;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) excess.of[i] = ff_pair_score(i) - score;
    return tilt(seen, &excess, out);
}

/* The hypothesis, that the lead is `ratio` deviations, made linear about the distribution `near`.
 */
static by_result normalized_excess(const by_result *near, double ratio) {
    double mean = 0, variance = 0;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) mean += near->of[i] * ff_pair_score(i);
    for (int i = 0; i < FF_PAIR_RESULTS; i++)
        variance += near->of[i] * pow(ff_pair_score(i) - mean, 2);
    by_result excess;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) {
        const double deviation = (variance + pow(ff_pair_score(i) - mean, 2)) / 2 / sqrt(variance);
        excess.of[i] = ff_pair_score(i) - 0.5 - ratio * deviation;
    }
    return excess;
}

static bool fit_normalized(const by_result *seen, double elo, by_result *out) {
    const double ratio = M_SQRT2 * elo / FF_NORMALIZED_ELO_PER_DEVIATION;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) out->of[i] = 1.0 / FF_PAIR_RESULTS;
    double moved = 1;
    for (int round = 0; round < MAX_ROUNDS && moved >= SETTLED_CHANGE; round++) {
        const by_result before = *out;
        const by_result excess = normalized_excess(&before, ratio);
        if (!tilt(seen, &excess, out)) return false;
        moved = 0;
        for (int i = 0; i < FF_PAIR_RESULTS; i++)
            moved = fmax(moved, fabs(out->of[i] - before.of[i]));
    }
    return true;
}

static bool fit(const ff_sprt *sprt, const by_result *seen, double elo, by_result *out) {
    return sprt->normalized ? fit_normalized(seen, elo, out) : fit_logistic(seen, elo, out);
}

ff_error *ff_sprt_test(const ff_sprt *sprt, const ff_tally *tally, ff_sprt_state *out) {
    *out = (ff_sprt_state){.lower = log(sprt->beta / (1 - sprt->alpha)),
                           .upper = log((1 - sprt->beta) / sprt->alpha)};
    if (ff_tally_pairs(tally) == 0) return NULL;
    by_result counts, seen, under_h0, under_h1;
    double total = 0;
    for (int i = 0; i < FF_PAIR_RESULTS; i++) {
        counts.of[i] = fmax((double)tally->pentanomial[i], EMPTY_COUNT);
        total += counts.of[i];
    }
    for (int i = 0; i < FF_PAIR_RESULTS; i++) seen.of[i] = counts.of[i] / total;
    if (!fit(sprt, &seen, sprt->elo0, &under_h0) || !fit(sprt, &seen, sprt->elo1, &under_h1))
        return FF_FAIL("the SPRT's hypotheses cannot explain these results; use smaller bounds");
    for (int i = 0; i < FF_PAIR_RESULTS; i++)
        out->llr += counts.of[i] * log(under_h1.of[i] / under_h0.of[i]);
    if (out->llr >= out->upper) out->verdict = FF_H1;
    if (out->llr <= out->lower) out->verdict = FF_H0;
    return NULL;
}

const char *ff_verdict_name(ff_verdict verdict) {
    static const char *const names[] = {
        [FF_UNDECIDED] = "undecided", [FF_H0] = "H0", [FF_H1] = "H1"};
    return names[verdict];
}
