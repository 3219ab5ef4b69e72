/* The part of a report that shows a match, from the JSON of its result. */
#pragma once
#include "base/error.h"
#include <jansson.h>
#include <stdio.h>

/* Refuses what is not a match's result, or is of a newer version. */
FF_CHECKED ff_error *ff_check_match_result(const json_t *result);
void ff_draw_match(FILE *page, const json_t *result);
