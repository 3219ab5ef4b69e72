#include "arena/stats/elo_text.h"
#include <stdio.h>

#define ROUNDING 1e-3 /* of a figure that has been through a file */

bool ff_elo_is_clamped(double elo) {
    return isinf(elo) || fabs(fabs(elo) - ff_elo(1)) < ROUNDING;
}

ff_elo_figure ff_elo_value_text(double elo, int decimals) {
    ff_elo_figure out = {"n/a"};
    if (ff_elo_is_clamped(elo))
        snprintf(out.text, sizeof out.text, "unbounded %s", elo > 0 ? "gain" : "loss");
    else if (!isnan(elo))
        snprintf(out.text, sizeof out.text, "%+.*f", decimals, elo);
    return out;
}

ff_elo_figure ff_elo_interval_text(ff_estimate elo, int decimals) {
    const bool has_low = !isnan(elo.low) && !ff_elo_is_clamped(elo.low);
    const bool has_high = !isnan(elo.high) && !ff_elo_is_clamped(elo.high);
    ff_elo_figure out = {"n/a"};
    if (has_low && has_high)
        snprintf(out.text, sizeof out.text, "%+.*f to %+.*f", decimals, elo.low, decimals,
                 elo.high);
    else if (has_low)
        snprintf(out.text, sizeof out.text, "%+.*f or more", decimals, elo.low);
    else if (has_high)
        snprintf(out.text, sizeof out.text, "%+.*f or less", decimals, elo.high);
    return out;
}

ff_elo_figure ff_elo_text(ff_estimate elo, int decimals) {
    const ff_elo_figure value = ff_elo_value_text(elo.value, decimals);
    if (isnan(elo.value) || (ff_elo_is_clamped(elo.value) && isnan(elo.low))) return value;
    ff_elo_figure out;
    snprintf(out.text, sizeof out.text, "%s (%s)", value.text,
             ff_elo_interval_text(elo, decimals).text);
    return out;
}
