#include "search/outlook.h"
#include "search/arithmetic.h"

static int probe_depth(const ff_search_parameters *tuned, int depth, bool to_end) {
    enum { LEAST_SAVING = 2, CHEAP_LAST_PLIES = 4 }; /* the solver's need no prediction */
    const int probe = to_end ? (depth - CHEAP_LAST_PLIES) * tuned->endgame_probe / PERCENT
                             : depth * tuned->probcut_depth / PERCENT;
    return ff_max(ff_min(probe, depth - LEAST_SAVING), 0);
}

/* The static score's margin, in percent of the usual one. A probe costs little beside its node and
 * errs less, so the deeper it is, the more is left to it. A selective solve leaves it nearly all:
 * its margins are so narrow that the static score alone would often be wrong. */
static int static_percent(const ff_search_parameters *tuned, int depth, bool to_end, int probe) {
    if (depth == 1) return tuned->probcut_last_ply;
    if (!probe) return PERCENT;
    const int percent = tuned->probcut_static + tuned->probcut_static_step * probe;
    return to_end ? percent * tuned->endgame_static / PERCENT : percent;
}

/* What a midgame probe's margin is multiplied by. A deep cut saves far more than a shallow one, and
 * so is worth more risk. Nothing deeper than DEEPEST was tuned. */
static float taper_at(const ff_search_parameters *tuned, int depth) {
    enum { USUAL = 6, DEEPEST = 16, THOUSAND = 1000 };
    return 1 - (float)((ff_min(depth, DEEPEST) - USUAL) * tuned->probcut_taper) / THOUSAND;
}

static ff_outlook outlook_of(const ff_error_model *errors, const ff_search_parameters *tuned,
                             int empties, int depth, bool to_end) {
    const int probe = probe_depth(tuned, depth, to_end);
    const float allowance = (float)static_percent(tuned, depth, to_end, probe) / PERCENT;
    const float taper = to_end ? 1 : taper_at(tuned, depth);
    return (ff_outlook){.static_drift = (int16_t)ff_error_drift(errors, empties, 0, depth),
                        .probe_drift = (int16_t)ff_error_drift(errors, empties, probe, depth),
                        .probe_depth = probe,
                        .static_deviation = allowance * ff_error_between(errors, empties, 0, depth),
                        .probe_deviation = taper * ff_error_between(errors, empties, probe, depth)};
}

void ff_outlooks_fill(ff_outlooks *outlooks, const ff_error_model *errors,
                      const ff_search_parameters *parameters) {
    for (int empties = 1; empties <= FF_SQUARES; empties++) {
        outlooks->to_end[empties] = outlook_of(errors, parameters, empties, empties, true);
        /* A phase's most empties stand for all of it. */
        const int phase = ff_error_phase(empties);
        if (empties < FF_SQUARES && phase == ff_error_phase(empties + 1)) continue;
        for (int depth = 1; depth < empties; depth++)
            outlooks->midgame[phase][depth] = outlook_of(errors, parameters, empties, depth, false);
    }
}
