/* Self-play in which an outside engine chooses and scores the moves. */
#pragma once
#include "selfplay/outside_engine.h"
#include "selfplay/selfplay.h"

/* As ff_selfplay: openings, exploration, the exact ending and the labels are made in the same way.
 * Where the engine gives no score, the label is the game's result. */
FF_CHECKED ff_error *ff_selfplay_outside(const ff_outside_engine *engine,
                                         const ff_selfplay_settings *settings, uint64_t first,
                                         uint64_t count, int threads, const ff_progress *progress,
                                         ff_positions *out);
