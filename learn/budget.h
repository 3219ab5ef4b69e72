/* A run's budgets: of minutes or rounds, and of disk. */
#pragma once
#include "learn/settings/settings.h"

/* A run by rounds is planned as if on such a machine, so that no clock can affect its weights. */
#define FF_NOMINAL_ROUND_SECONDS 2.0
#define FF_NOMINAL_GAMES_PER_SECOND 5000.0
enum { FF_NOMINAL_CORES = 2, FF_MINUTE = 60 };

#define FF_USUAL_DISK ((uint64_t)8 << 30)

static inline uint64_t ff_budget_disk(const ff_settings *settings) {
    return settings->given[FF_SET_DISK] ? settings->disk : FF_USUAL_DISK;
}

/* By the wall clock; 0 for a run by rounds. */
static inline double ff_budget_seconds(const ff_settings *settings) {
    return settings->given[FF_SET_MINUTES] ? settings->minutes * FF_MINUTE : 0;
}

static inline double ff_budget_processor_seconds(const ff_settings *settings, int processors) {
    if (settings->given[FF_SET_ROUNDS]) return settings->rounds * FF_NOMINAL_ROUND_SECONDS;
    return ff_budget_seconds(settings) * processors;
}
