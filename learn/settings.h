/* The settings of a run. Each has one name, as a flag, in a settings file and in run.json. */
#pragma once
#include "base/file.h"
#include "learn/settings/plan.h"

typedef enum {
    FF_SET_MINUTES,
    FF_SET_ROUNDS,
    FF_SET_MODEL,
    FF_SET_PATTERNS,
    FF_SET_WIDTH,
    FF_SET_INIT,
    FF_SET_START,
    FF_SET_SEED,
    FF_SET_GAMES,
    FF_SET_DEPTH,
    FF_SET_EXACT,
    FF_SET_RATE,
    FF_SET_MEMORY,
    FF_SET_DISK,
    FF_SET_THREADS,
    FF_SET_COUNT
} ff_setting;

/* All zero is "nothing given". Release with ff_settings_free. */
typedef struct {
    bool given[FF_SET_COUNT];
    double minutes, rate;
    int rounds, width, depth, exact, threads;
    bool reversi;
    uint64_t seed, games, memory, disk;
    char model[FF_PATH_MAX], patterns[FF_PATH_MAX], init[FF_PATH_MAX];
    ff_plans plans; /* for the first rounds, in place of the schedule */
} ff_settings;

typedef struct {
    const char *name, *argument, *help;
    bool fixed; /* it cannot change once the run has begun */
} ff_setting_info;

const ff_setting_info *ff_setting_about(ff_setting setting);
/* FF_SET_COUNT if there is no such setting. */
ff_setting ff_setting_find(const char *name);

/* `label` begins an error's message. Giving minutes takes back rounds, and the reverse. */
FF_CHECKED ff_error *ff_settings_set(ff_settings *settings, ff_setting setting, const char *label,
                                     const char *text);
/* What ff_settings_set would take; empty if the setting is not given. */
char *ff_settings_text(const ff_settings *settings, ff_setting setting, char text[FF_PATH_MAX]);
void ff_settings_free(ff_settings *settings);

/* An object of strings, without the plans. */
json_t *ff_settings_to_json(const ff_settings *settings);
FF_CHECKED ff_error *ff_settings_from_json(const json_t *object, ff_settings *out);
