/* An nboard: or gtp: player outside a match: as a teacher, or as the subject of a measurement. */
#pragma once
#include "arena/player.h"
#include "base/progress.h"
#include "engine/analysis.h"
#include "selfplay/outside_engine.h"

/* If `description` is of such a player, reads it and tries it out; otherwise sets `*out` to NULL.
 * The player takes `common` unless it has a limit of its own. Up to `threads` copies will run. */
FF_CHECKED ff_error *ff_outside_open(const char *description, const ff_budget *common, int threads,
                                     const ff_progress *progress, ff_outside_engine **out);
/* Ends its programs. NULL is allowed. */
void ff_outside_close(ff_outside_engine *engine);

/* As ff_analyze, whose limits it ignores. A move is scored by asking about the position after it.
 */
FF_CHECKED ff_error *ff_outside_analyze(const ff_outside_engine *engine, const ff_game *game,
                                        const ff_analysis_settings *settings, ff_analysis *out);
