/* A match's settings and results as JSON; docs/compare.md lists the keys. The caller owns what is
 * returned, which is NULL without memory. An undefined figure is null. */
#pragma once
#include "arena/entrant.h"
#include "arena/standings.h"
#include <jansson.h>

#define FF_RESULT_FORMAT "flipforge-match"
enum { FF_RESULT_VERSION = 1 };

/* What `match --json` prints, and result.json holds. */
json_t *ff_match_result_json(const ff_match *match, const ff_standings *standings);
/* What all games of a saved match have in common, as one flat object whose keys can be shown to
 * the user. */
json_t *ff_match_conditions_json(const ff_match *match);
/* The same with the players, but for their books. Stored tunings and sweeps go by these keys. */
json_t *ff_match_settings_json(const ff_match *match);

/* Sets `key`, KEY_low and KEY_high. */
void ff_json_set_estimate(json_t *object, const char *key, ff_estimate estimate);
