/* Runs and matches drawn as one web page, which needs no network and no scripts. */
#pragma once
#include "eval/weights.h"

/* Rewrites `folder`/report.html, atomically, from the run's metrics and settings. `weights` give
 * the board pictures; NULL leaves them out. Cheap enough for every round. */
FF_CHECKED ff_error *ff_report_write(const char *folder, const ff_weights *weights);
