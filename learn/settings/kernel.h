/* OpenBLAS's kernels round differently, so a run repeats only with the one that it recorded. */
#pragma once
#include "learn/folder/manifest.h"

#define FF_KERNEL_VARIABLE "OPENBLAS_CORETYPE"

/* Whether two kernels give the same sums. */
bool ff_kernels_agree(const char *a, const char *b);
/* The kernel to use in place of one that OpenBLAS chose by itself, or NULL to keep that. */
const char *ff_kernel_faster_than(const char *chosen);
/* If the run in `folder`, or else the settings, recorded another kernel than the one in use, and
 * this processor can run it: its name for FF_KERNEL_VARIABLE. Otherwise NULL. */
const char *ff_kernel_to_switch_to(const char *folder, const ff_settings *asked);
