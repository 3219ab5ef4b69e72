/* Reading the figures of a result, whose JSON may lack anything or hold the wrong type. */
#pragma once
#include "report/chart.h"
#include <jansson.h>

/* NAN if there is no such number. */
double ff_json_number(const json_t *object, const char *key);
/* Empty if there is no such text. */
const char *ff_json_text(const json_t *object, const char *key);
/* The figure `key` as a point's y, between KEY_low and KEY_high. */
ff_point ff_json_estimate(const json_t *object, const char *key);

typedef struct {
    char text[4 * sizeof(ff_figure)];
} ff_interval_text;
/* The same as "+12 (+3 to +21)". `format` has one conversion, of a double. */
ff_interval_text ff_json_interval(const json_t *object, const char *key, const char *format);

/* A table's column. Without a format it is text. */
typedef struct {
    const char *heading, *key, *format;
    double scale; /* 0 is 1 */
} ff_table_column;

/* A row for each object in `list`. `columns` ends with an empty one. */
void ff_draw_table(FILE *page, const json_t *list, const ff_table_column *columns);
/* The same in a wide card; nothing for an empty list. */
void ff_draw_table_card(FILE *page, const char *title, const json_t *list,
                        const ff_table_column *columns);
/* A wide card with the name and rating of each object in `list`. */
void ff_draw_ratings(FILE *page, const char *title, const char *note, const json_t *list);
