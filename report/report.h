/* Runs and the arena's results drawn as one web page, which needs no network and no scripts. */
#pragma once
#include "eval/weights.h"
#include <jansson.h>

#define FF_REPORT_FILE "report.html"

/* Refuses a folder whose report.html is the user's own. A command that leaves a report in its
 * folder calls this before its work starts. The folder need not exist. */
FF_CHECKED ff_error *ff_report_check(const char *folder);

/* Rewrites `folder`/report.html, atomically, from the run's metrics and settings. `weights` give
 * the board pictures; NULL leaves them out. Cheap enough for every round. If the user has put a
 * file of their own there since the check, it stays, and the run goes on without a report. */
FF_CHECKED ff_error *ff_report_write(const char *folder, const ff_weights *weights);

/* Writes one page to `path` on all the `sources`: run folders, which are overlaid, and the
 * folders or result files of matches, tunings and sweeps. Follows base/destination.h. */
FF_CHECKED ff_error *ff_report_compose(const char *const *sources, int count, const char *path,
                                       bool force);
/* Writes the page of one result to `path`, which has passed ff_destination_check. */
FF_CHECKED ff_error *ff_report_result(json_t *result, const char *title, const char *path);
/* As ff_report_compose for one folder, to report.html within it. */
FF_CHECKED ff_error *ff_report_refresh(const char *folder);
