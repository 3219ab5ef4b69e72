/* Tables drawn from lists of JSON objects. */
#pragma once
#include <jansson.h>
#include <stdio.h>

typedef enum {
    FF_PLAIN_CELL,    /* a number in the column's format; without one, a text or "yes" */
    FF_FIGURE_CELL,   /* a text that is laid out as a number */
    FF_INTERVAL_CELL, /* KEY_low to KEY_high, in the column's format */
    FF_ELO_CELL,      /* a number that may be a clamp */
    FF_ELO_INTERVAL_CELL,
    FF_STRIP_CELL, /* an Elo within its interval, drawn on the scale of the whole column */
    FF_RANKED_CELL /* a text after the row's number */
} ff_cell_kind;

typedef struct {
    const char *heading, *key;
    ff_cell_kind kind;
    const char *format; /* with one conversion, of a double */
    double scale;       /* 0 is 1 */
} ff_table_column;

/* A row for each object in `list`. `columns` ends with an empty one. A column is left out if no row
 * has a value for it. */
void ff_draw_table(FILE *page, const json_t *list, const ff_table_column *columns);
/* The same in a wide card; nothing for an empty list. */
void ff_draw_table_card(FILE *page, const char *title, const char *note, const json_t *list,
                        const ff_table_column *columns);
