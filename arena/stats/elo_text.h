/* Elo figures for people. A score of 0 or 1 has no finite Elo, and ff_elo clamps it. The clamp is
 * no measurement, so it is never shown as one. */
#pragma once
#include "arena/stats/tally.h"

typedef struct {
    char text[96];
} ff_elo_figure;

/* Whether an estimate or an end of its interval is infinite, or stands at the clamp. */
bool ff_elo_is_clamped(double elo);
/* Such as "+12 (+3 to +21)", "-534 (-390 or less)" or "unbounded gain". */
ff_elo_figure ff_elo_text(ff_estimate elo, int decimals);
/* Its two halves, for tables; the interval has no brackets. */
ff_elo_figure ff_elo_value_text(double elo, int decimals);
ff_elo_figure ff_elo_interval_text(ff_estimate elo, int decimals);
