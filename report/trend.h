/* Whether a run is still gaining strength. docs/report.md gives the rule. */
#pragma once
#include "learn/folder/history.h"
#include "report/page.h"

/* Whom a run's progress matches are played against. */
typedef enum { FF_REFERENCE, FF_FIRST_WEIGHTS } ff_run_opponent;

static inline const ff_measured_elo *ff_round_elo(const ff_round_metrics *round,
                                                  ff_run_opponent opponent) {
    return opponent == FF_REFERENCE ? &round->over_reference : &round->over_start;
}

/* Says that the Elo still rises, has levelled off or falls, or that it is too early to tell. */
ff_sentence ff_describe_trend(const ff_history *history, ff_run_opponent opponent);
