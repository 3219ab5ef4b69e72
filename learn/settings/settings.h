/* The settings of a run. Each has one name, as a flag, in a settings file and in run.json. */
#pragma once
#include "base/file.h"
#include "learn/settings/plan.h"

typedef enum {
    FF_SET_MINUTES,
    FF_SET_ROUNDS,
    FF_SET_MODEL,
    FF_SET_FEATURES,
    FF_SET_WIDTH,
    FF_SET_MAX_SIZE,
    FF_SET_INIT,
    FF_SET_INHERIT,
    FF_SET_START,
    FF_SET_OPENINGS,
    FF_SET_SEED,
    FF_SET_GAMES,
    FF_SET_PLAY, /* the first row of ff_play_settings; the others follow */
    FF_SET_RATE = FF_SET_PLAY + FF_PLAY_SETTINGS,
    FF_SET_CORES,
    FF_SET_MEMORY,
    FF_SET_DISK,
    FF_SET_THREADS,
    FF_SET_BLAS,
    FF_SET_RELEASE,
    FF_SET_COUNT
} ff_setting;

enum { FF_SETTINGS_VERSION = 3 };

/* All zero is "nothing given". Release with ff_settings_free. */
typedef struct {
    bool given[FF_SET_COUNT];
    double minutes, rate;
    ff_selfplay_settings play; /* those that are given override the schedule */
    int rounds, width, cores, threads;
    bool reversi, inherit;
    uint64_t seed, games, max_size, memory, disk;
    char model[FF_PATH_MAX], features[FF_PATH_MAX], init[FF_PATH_MAX], openings[FF_PATH_MAX];
    char blas[FF_PATH_MAX], release[FF_PATH_MAX]; /* that the plans were made with */
    ff_plans plans; /* for the first rounds, in place of the schedule */
} ff_settings;

typedef struct {
    const char *name, *argument;
    const char *help; /* NULL if only files give it, and no flag */
    bool main;        /* most people need it */
    bool fixed;       /* it cannot change once the run has begun */
    bool replans;     /* it asks for other plans than a file may hold */
} ff_setting_info;

const ff_setting_info *ff_setting_about(ff_setting setting);
/* FF_SET_COUNT if there is no such setting. */
ff_setting ff_setting_find(const char *name);

/* `label` begins an error's message. Giving minutes takes back rounds, and the reverse. */
FF_CHECKED ff_error *ff_settings_set(ff_settings *settings, ff_setting setting, const char *label,
                                     const char *text);
/* The same for a flag, which wins over a settings file, and so over plans that it contradicts. */
FF_CHECKED ff_error *ff_settings_set_flag(ff_settings *settings, ff_setting setting,
                                          const char *text, const ff_progress *progress);
/* What ff_settings_set would take; empty if the setting is not given. */
char *ff_settings_text(const ff_settings *settings, ff_setting setting, char text[FF_PATH_MAX]);
/* Adds the plans that `other` has for rounds beyond its own. */
FF_CHECKED ff_error *ff_settings_take_plans(ff_settings *settings, const ff_settings *other);
void ff_settings_free(ff_settings *settings);

/* The plan that the settings give for a round, counted from 1; NULL if the schedule decides. */
static inline const ff_round_plan *ff_given_plan(const ff_settings *settings, int round) {
    return round <= settings->plans.count ? &settings->plans.items[round - 1] : NULL;
}

/* An object of strings, without the plans. */
json_t *ff_settings_to_json(const ff_settings *settings);
