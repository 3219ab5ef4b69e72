/* Reading the figures of a result, whose JSON may lack anything or hold the wrong type, and putting
 * them in words. */
#pragma once
#include "arena/stats/elo_text.h"
#include "report/page.h"
#include <jansson.h>

/* NAN if there is no such number. */
double ff_json_number(const json_t *object, const char *key);
/* Empty if there is no such text. */
const char *ff_json_text(const json_t *object, const char *key);
/* The figure `key`, between KEY_low and KEY_high. */
ff_estimate ff_json_estimate(const json_t *object, const char *key);

typedef struct {
    char text[4 * sizeof(ff_figure)];
} ff_interval_text;
/* The same as "+12 (+3 to +21)". `format` has one conversion, of a double. */
ff_interval_text ff_json_interval(const json_t *object, const char *key, const char *format);
/* Such as "+3 to +21", with both ends times `scale`; "n/a" without them. */
ff_interval_text ff_interval_of(ff_estimate estimate, const char *format, double scale);
/* Such as "+3 to +21", "+3 or more", or "anchor" for one without width. */
ff_elo_figure ff_rating_interval(ff_estimate rating);
/* A headline figure with both ends of its interval. */
void ff_draw_elo_tile(FILE *page, const char *name, ff_estimate elo);
/* For drawing: an end that is missing beside one that is not, or is a clamp, becomes infinite. */
ff_estimate ff_open_ends(ff_estimate elo);
