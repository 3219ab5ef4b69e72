/* Charts, as inline SVG and HTML. */
#pragma once
#include "report/page.h"
#include <stdbool.h>

enum { FF_CHART_POINTS = 200 };

typedef struct {
    double x, y;
    double low, high; /* a band around y: equal to it for none, and infinite for an open end */
} ff_point;

typedef struct {
    const char *name;
    int count;
    ff_point points[FF_CHART_POINTS];
} ff_series;

/* Leaves out a point that is not finite, or that there is no room for. */
void ff_series_add(ff_series *series, ff_point point);

typedef struct {
    const char *title, *x_label;
    bool from_zero;   /* the y axis includes 0 */
    bool logarithmic; /* the x axis */
} ff_chart;

/* A line for each series, in the colour of its index. It goes within a card. */
void ff_chart_lines(FILE *page, const ff_chart *chart, const ff_series *series, int count);
/* Each point with its name below it. A line joins neighbours whose x is equal. */
void ff_chart_named(FILE *page, const ff_chart *chart, const char *const *names,
                    const ff_series *series);

typedef struct {
    const char *name;
    double amount;
    int colour;
} ff_share;

/* One bar divided in proportion, and its key with percentages. */
void ff_chart_shares(FILE *page, const ff_share *shares, int count);
/* A table with a bar for each. */
void ff_chart_bars(FILE *page, const ff_share *bars, int count);
/* For a table's cell: the point's y within its band, on a scale from `least` to `most`. */
void ff_chart_strip(FILE *page, ff_point point, double least, double most);
