/* Training on more cores than one pass can use. Copies of a trainer each make a pass over a part of
 * the positions, anywhere and in any order, and are then merged. The result depends on the number
 * of replicas, and not on where they ran. */
#pragma once
#include "train/trainer.h"

enum { FF_MAX_REPLICAS = 64 };

/* `*copy` is NULL for a new one, or a trainer of the same model. */
FF_CHECKED ff_error *ff_trainer_copy(const ff_trainer *trainer, ff_trainer **copy);
/* All that a pass changes, as ff_trainer_memory(model) bytes that may travel between processes. */
void *ff_trainer_state(ff_trainer *trainer);

/* The pass that one of `count` replicas makes, so that together they stand for `pass`. */
ff_pass ff_replica_pass(const ff_pass *pass, int replica, int count);
/* Gives `trainer` what its replicas have learned in those passes, since they were copied from it.
 */
FF_CHECKED ff_error *ff_replicas_merge(ff_trainer *trainer, ff_trainer *const *replicas, int count,
                                       const ff_pass *pass);
