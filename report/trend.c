#include "report/trend.h"
#include "report/values.h"

enum {
    FEWEST_POINTS = 3, /* a line fits any two */
    LEVEL_ELO = 25     /* a run that surely gained less while its time doubled has levelled off */
};
#define DEVIATIONS_OF_95_PERCENT 1.959963985

/* Sums for a line through the points by least squares, each weighted by its precision. */
typedef struct {
    int count;
    double weight, x, y, xx, xy, yy;
    double first_x, last_x;
} line_fit;

static void add_point(line_fit *fit, double x, ff_estimate elo) {
    const double deviation = (elo.high - elo.low) / 2 / DEVIATIONS_OF_95_PERCENT;
    if (!isfinite(deviation + x + elo.value) || deviation <= 0) return;
    const double weight = 1 / (deviation * deviation);
    if (!fit->count++) fit->first_x = x;
    fit->last_x = x;
    fit->weight += weight;
    fit->x += weight * x;
    fit->y += weight * elo.value;
    fit->xx += weight * x * x;
    fit->xy += weight * x * elo.value;
    fit->yy += weight * elo.value * elo.value;
}

/* Strength grows about with the logarithm of time, so x counts doublings. */
static line_fit fit_second_half(const ff_history *history, ff_run_opponent opponent) {
    const double end = ff_history_last(history)->cpu_seconds;
    line_fit fit = {0};
    for (int i = 1; i <= history->count; i++) {
        const ff_round_metrics *round = &history->rounds[i];
        const ff_measured_elo *measured = ff_round_elo(round, opponent);
        if (measured->pairs && round->cpu_seconds >= end / 2)
            add_point(&fit, log2(round->cpu_seconds / end), ff_open_ends(measured->elo));
    }
    return fit;
}

/* The Elo gained while the time doubles. */
static ff_estimate slope_of(const line_fit *fit) {
    const double xx = fit->xx - fit->x * fit->x / fit->weight;
    const double xy = fit->xy - fit->x * fit->y / fit->weight;
    const double yy = fit->yy - fit->y * fit->y / fit->weight;
    const double slope = xy / xx;
    /* Weights also differ from round to round by luck. Points that stray further from the line than
     * their matches explain widen the interval. */
    const double scatter = fmax(1, (yy - slope * xy) / (fit->count - 2));
    const double radius = DEVIATIONS_OF_95_PERCENT * sqrt(scatter / xx);
    return (ff_estimate){.value = slope, .low = slope - radius, .high = slope + radius};
}

static const char *verdict_on(ff_estimate gain) {
    if (gain.low > 0) return "The Elo is still rising";
    if (gain.high < 0) return "The Elo is falling";
    if (gain.high < LEVEL_ELO) return "The Elo has levelled off";
    return "It is too early to tell whether the Elo is still rising";
}

ff_sentence ff_describe_trend(const ff_history *history, ff_run_opponent opponent) {
    const line_fit fit = fit_second_half(history, opponent);
    ff_sentence sentence = {0};
    if (fit.count < FEWEST_POINTS || fit.last_x <= fit.first_x) {
        ff_sentence_add(&sentence,
                        "It is too early to tell whether the Elo is still rising: that takes %d "
                        "measurements in the second half of the run, and it has %d.",
                        FEWEST_POINTS, fit.count);
        return sentence;
    }
    const ff_estimate gain = slope_of(&fit);
    ff_sentence_add(&sentence,
                    "%s: its trend over the second half of the run is %s Elo (95%% interval %s).",
                    verdict_on(gain), ff_figure_of("%+.0f", gain.value).text,
                    ff_interval_of(gain, "%+.0f", 1).text);
    return sentence;
}
