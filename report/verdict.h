/* Who is stronger, and how surely, in words. */
#pragma once
#include "report/page.h"
#include <jansson.h>

/* Of one of a match's `pairings`. */
ff_sentence ff_describe_pairing(const json_t *pairing);
/* Of a match's `sprt`, which tested the player `first`; empty without one. */
ff_sentence ff_describe_sprt(const json_t *sprt, const char *first);
/* Such as "97.2%". Certainty is never claimed. */
ff_figure ff_likelihood_figure(double likelihood);
