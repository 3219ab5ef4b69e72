/* The part of a report that shows runs: one in full, or several overlaid. */
#pragma once
#include "learn/folder/history.h"
#include "report/page.h"

enum { FF_MAX_REPORT_RUNS = FF_PAGE_COLOURS };

typedef struct {
    const char *name;
    ff_history history;
    json_t *settings; /* an object of texts, or NULL */
} ff_reported_run;

void ff_draw_runs(FILE *page, const ff_reported_run *runs, int count);
void ff_draw_settings(FILE *page, const ff_reported_run *runs, int count);
