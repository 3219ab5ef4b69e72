/* Runs and the arena's results drawn as one web page, which needs no network and no scripts. */
#pragma once
#include "eval/weights.h"

/* Rewrites `folder`/report.html, atomically, from the run's metrics and settings. `weights` give
 * the board pictures; NULL leaves them out. Cheap enough for every round. */
FF_CHECKED ff_error *ff_report_write(const char *folder, const ff_weights *weights);

/* Writes one page to `path` on all the `sources`: run folders, which are overlaid, and the
 * folders or result files of matches, tunings and sweeps. Refuses to replace a file that is not a
 * report. */
FF_CHECKED ff_error *ff_report_compose(const char *const *sources, int count, const char *path);
/* The same for one folder, to report.html within it. */
FF_CHECKED ff_error *ff_report_refresh(const char *folder);
