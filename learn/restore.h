/* Bringing a learner to where its run stopped. */
#pragma once
#include "learn/folder/saver.h"

/* Puts the learner before round 1 of this run. `progress` is told what it inherits. */
FF_CHECKED ff_error *ff_restore_start(const ff_run_record *record, const ff_progress *progress,
                                      ff_learner *learner);
/* Reads the shards that are there. One that does not hold its round's games is named and set aside.
 */
FF_CHECKED ff_error *ff_check_shards(const ff_run_record *record, const ff_progress *progress);
/* Takes the saver's learner from before round 1 to after the record's last round. Rounds that are
 * in neither the checkpoint nor a shard are first taken out of the record. No game is played. */
FF_CHECKED ff_error *ff_restore(ff_saver *saver, const ff_progress *progress);
