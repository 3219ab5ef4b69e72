/* Playing games against oneself, and labelling their positions. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "eval/weights.h"
#include "selfplay/settings.h"

/* Appends the positions of games first .. first + count - 1 in order, at most 128 a game and
 * about 55. A game depends only on the weights, the settings and its number. A stop cuts searches
 * short and fails with FF_INTERRUPTED; the games before the first unfinished one stay appended. */
FF_CHECKED ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                                 uint64_t first, uint64_t count, int threads,
                                 const ff_progress *progress, ff_positions *out);
