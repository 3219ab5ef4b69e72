/* The state in a checkpoint of version 1, whose heads all had room for a width of 64. */
#pragma once
#include "train/state.h"

/* Its size for this trainer's model; 0 if version 1 had no such model. */
size_t ff_checkpoint_v1_bytes(const ff_trainer *trainer);
void ff_checkpoint_v1_load(const void *block, ff_trainer *trainer);
