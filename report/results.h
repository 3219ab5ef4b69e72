/* The parts of a report that are drawn from the JSON of a result. */
#pragma once
#include "base/error.h"
#include <jansson.h>
#include <stdio.h>

/* Refuses what is not the result of a match, list, review, tuning or sweep, or is of a newer
 * version. */
FF_CHECKED ff_error *ff_check_result(const json_t *result);
/* Draws a result that has passed the check. */
void ff_draw_result(FILE *page, const json_t *result);

void ff_draw_match(FILE *page, const json_t *result);
void ff_draw_list(FILE *page, const json_t *result);
void ff_draw_review(FILE *page, const json_t *result);
void ff_draw_tuning(FILE *page, const json_t *result);
void ff_draw_sweep(FILE *page, const json_t *result);
