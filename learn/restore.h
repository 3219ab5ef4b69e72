/* Bringing a learner to where its run stopped, and mending the folder on the way. */
#pragma once
#include "learn/folder/saver.h"
#include "learn/sources/selfplay.h"

/* Puts the learner before round 1 of this run. `progress` is told what it inherits. */
FF_CHECKED ff_error *ff_restore_start(const ff_run_record *record, const ff_progress *progress,
                                      ff_learner *learner);
/* Fails if a later version of flipforge has written one. */
FF_CHECKED ff_error *ff_refuse_newer_checkpoints(const ff_folder *folder);
/* From before round 1 to after the last round of the saver's record. */
FF_CHECKED ff_error *ff_restore(ff_saver *saver, const ff_game_rules *rules,
                                const ff_progress *progress);
