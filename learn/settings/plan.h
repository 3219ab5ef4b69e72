/* A round's plan as text and as JSON, with the same names in both:
 *
 *     games=2000 depth=2 exact=8 opening=12 exploration=0.4 ... rate_begin=1 rate_end=0.9
 *
 * The seed, the start and the list of openings belong to the run, and are left out. */
#pragma once
#include "learn/schedule.h"
#include <jansson.h>

enum { FF_PLAN_TEXT = 1024, FF_MAX_ROUNDS = 1000000, FF_MAX_ROUND_GAMES = 100000000 };

#define FF_PLAN_SEPARATORS " \t="

/* A growing array; all zero is empty. Release with free(items). */
typedef struct {
    ff_round_plan *items;
    int count, capacity;
} ff_plans;

FF_CHECKED ff_error *ff_plans_add(ff_plans *plans, const ff_round_plan *plan);

char *ff_plan_text(const ff_round_plan *plan, char text[FF_PLAN_TEXT]);
/* A setting of play that is left out is that of ff_selfplay_defaults. */
FF_CHECKED ff_error *ff_plan_parse(const char *text, ff_round_plan *out);
/* The plan as it reads back from its text, where fractions have six digits. A round follows this,
 * so that its record is exact. */
ff_round_plan ff_plan_as_written(const ff_round_plan *plan);
bool ff_plan_equal(const ff_round_plan *a, const ff_round_plan *b);

json_t *ff_plan_to_json(const ff_round_plan *plan);
FF_CHECKED ff_error *ff_plan_from_json(const json_t *object, ff_round_plan *out);
