/* The two halves of ff_trainer_inherit. Private to train/. */
#pragma once
#include "train/state.h"

/* Fills the rows of every feature that `parent` has a table for. */
void ff_inherit_rows(ff_trainer *trainer, const ff_weights *parent, const ff_progress *progress);
/* Between networks. */
void ff_inherit_heads(ff_trainer *trainer, const ff_weights *parent, const ff_progress *progress);
