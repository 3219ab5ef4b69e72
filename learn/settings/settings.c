#include "learn/settings/settings.h"
#include "base/number.h"
#include "base/threads.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KILOBYTE 0x1p10
#define MEGABYTE 0x1p20
#define TERABYTE 0x1p40

enum { MOST_CORES = 100000, LABEL_SIZE = 32 };

typedef struct {
    ff_setting_info about;
    enum { REAL, WHOLE, COUNT, BYTES, TEXT, CHOICE, WIDTH } type;
    size_t offset;
    double low, high;     /* a COUNT with a `high` of 0 has no limit */
    const char *words[2]; /* of a CHOICE, for false and true */
} row;

#define AT(member) offsetof(ff_settings, member)
// clang-format off
static const row own_rows[FF_SET_COUNT] = {
    [FF_SET_MINUTES] = {
        .about = {.name = "minutes", .argument = "M", .main = true, .replans = true,
            .help = "time to learn for, in all (default: 2)"},
        .type = REAL, .offset = AT(minutes), .low = 0.001, .high = 1e6},
    [FF_SET_ROUNDS] = {
        .about = {.name = "rounds", .argument = "N", .main = true,
            .help = "rounds to make in all, in place of a time"},
        .type = WHOLE, .offset = AT(rounds), .low = 1, .high = FF_MAX_ROUNDS},
    [FF_SET_MODEL] = {
        .about = {.name = "model", .argument = "MODEL", .main = true, .fixed = true,
            .help = "a built-in model or a file (default: that of --init, or the schedule's)"},
        .type = TEXT, .offset = AT(model)},
    [FF_SET_FEATURES] = {
        .about = {.name = "features", .argument = "SET", .fixed = true,
            .help = "replaces the model's features by those of another model"},
        .type = TEXT, .offset = AT(features)},
    [FF_SET_WIDTH] = {
        .about = {.name = "width", .argument = "N", .fixed = true,
            .help = "replaces a network's width: 16 to 256, in steps of 16"},
        .type = WIDTH, .offset = AT(width)},
    [FF_SET_MAX_SIZE] = {
        .about = {.name = "max-size", .argument = "SIZE", .main = true, .fixed = true,
            .help = "the most bytes of the evaluator's flat file (export --to runtime), such as 256K"},
        .type = BYTES, .offset = AT(max_size), .low = KILOBYTE, .high = TERABYTE},
    [FF_SET_INIT] = {
        .about = {.name = "init", .argument = "W", .main = true, .fixed = true,
            .help = "weights to begin from; another model inherits what applies"},
        .type = TEXT, .offset = AT(init)},
    [FF_SET_INHERIT] = {
        .about = {.name = "inherit"},
        .type = CHOICE, .offset = AT(inherit), .words = {"no", "yes"}},
    [FF_SET_START] = {
        .about = {.name = "start", .argument = "RULE", .fixed = true,
            .help = "othello (default) or reversi"},
        .type = CHOICE, .offset = AT(reversi), .words = {"othello", "reversi"}},
    [FF_SET_OPENINGS] = {
        .about = {.name = "openings", .argument = "FILE", .fixed = true,
            .help = "begin each game with one of these, in place of random moves"},
        .type = TEXT, .offset = AT(openings)},
    [FF_SET_SEED] = {
        .about = {.name = "seed", .argument = "N", .fixed = true,
            .help = "seed of the random choices (default: 1)"},
        .type = COUNT, .offset = AT(seed)},
    [FF_SET_GAMES] = {
        .about = {.name = "games", .argument = "N", .fixed = true, .replans = true,
            .help = "games in a round (default: by the schedule)"},
        .type = COUNT, .offset = AT(games), .low = 1, .high = FF_MAX_ROUND_GAMES},
    [FF_SET_RATE] = {
        .about = {.name = "rate", .argument = "X", .fixed = true, .replans = true,
            .help = "multiplies the schedule's step size"},
        .type = REAL, .offset = AT(rate), .low = 1e-6, .high = 1e6},
    [FF_SET_CORES] = {
        .about = {.name = "cores", .argument = "N", .replans = true,
            .help = "shape the rounds for so many (default: those in use; 2 with --rounds)"},
        .type = WHOLE, .offset = AT(cores), .low = 1, .high = MOST_CORES},
    [FF_SET_MEMORY] = {
        .about = {.name = "memory", .argument = "SIZE",
            .help = "most memory to use (default: 2G, or less under a quota)"},
        .type = BYTES, .offset = AT(memory), .low = 16 * MEGABYTE, .high = 16 * TERABYTE},
    [FF_SET_DISK] = {
        .about = {.name = "disk", .argument = "SIZE",
            .help = "delete the oldest games to stay within this (default: store 8G, delete none)"},
        .type = BYTES, .offset = AT(disk), .low = MEGABYTE, .high = 1024 * TERABYTE},
    [FF_SET_THREADS] = {
        .about = {.name = "threads", .argument = "N", .main = true,
            .help = "threads to use (default: all processors)"},
        .type = WHOLE, .offset = AT(threads), .low = 1, .high = FF_MAX_THREADS},
    [FF_SET_BLAS] = {
        .about = {.name = "blas"},
        .type = TEXT, .offset = AT(blas)},
    [FF_SET_RELEASE] = {
        .about = {.name = "flipforge"},
        .type = TEXT, .offset = AT(release)},
};
// clang-format on

static row all_rows[FF_SET_COUNT];

static void gather_rows(void) {
    memcpy(all_rows, own_rows, sizeof all_rows);
    for (int i = 0; i < FF_PLAY_SETTINGS; i++) {
        const ff_play_setting *play = &ff_play_settings[i];
        all_rows[FF_SET_PLAY + i] = (row){.about = {.name = play->flag,
                                                    .argument = play->argument,
                                                    .help = play->help,
                                                    .fixed = true,
                                                    .replans = true},
                                          .type = play->whole ? WHOLE : REAL,
                                          .offset = AT(play) + play->offset,
                                          .low = play->low,
                                          .high = play->high};
    }
}

static const row *row_of(ff_setting setting) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_rows);
    return &all_rows[setting];
}

const ff_setting_info *ff_setting_about(ff_setting setting) {
    return &row_of(setting)->about;
}

ff_setting ff_setting_find(const char *name) {
    ff_setting setting = 0;
    while (setting < FF_SET_COUNT && strcasecmp(name, row_of(setting)->about.name) != 0) setting++;
    return setting;
}

static ff_error *parse(const row *which, const char *label, const char *text, void *value) {
    const uint64_t low = (uint64_t)which->low;
    const uint64_t high = (uint64_t)which->high;
    switch (which->type) {
    case REAL:
        return ff_parse_real(label, text, which->low, which->high, value);
    case WHOLE:
        return ff_parse_int(label, text, (int)low, (int)high, value);
    case COUNT:
        return ff_parse_u64(label, text, low, high ? high : UINT64_MAX, value);
    case BYTES:
        return ff_parse_bytes(label, text, low, high, value);
    case CHOICE:
        *(bool *)value = strcasecmp(text, which->words[true]) == 0;
        if (*(bool *)value || strcasecmp(text, which->words[false]) == 0) return NULL;
        return FF_USAGE("%s must be %s or %s, not '%.60s'", label, which->words[false],
                        which->words[true], text);
    case WIDTH:
        return ff_width_parse(label, text, value);
    default:
        if (snprintf(value, FF_PATH_MAX, "%s", text) < FF_PATH_MAX) return NULL;
        return FF_USAGE("%s is longer than %d bytes", label, FF_PATH_MAX - 1);
    }
}

ff_error *ff_settings_set(ff_settings *settings, ff_setting setting, const char *label,
                          const char *text) {
    if (!*text) return FF_USAGE("%s needs a value", label);
    FF_TRY(parse(row_of(setting), label, text, (char *)settings + row_of(setting)->offset));
    if (setting == FF_SET_MINUTES || setting == FF_SET_ROUNDS)
        settings->given[FF_SET_MINUTES] = settings->given[FF_SET_ROUNDS] = false;
    settings->given[setting] = true;
    return NULL;
}

ff_error *ff_settings_set_flag(ff_settings *settings, ff_setting setting, const char *text,
                               const ff_progress *progress) {
    char label[LABEL_SIZE];
    snprintf(label, sizeof label, "--%s", row_of(setting)->about.name);
    FF_TRY(ff_settings_set(settings, setting, label, text));
    if (!row_of(setting)->about.replans || !settings->plans.count) return NULL;
    ff_progress_notef(progress, "%s replaces the plans in the settings file", label);
    ff_settings_free(settings);
    return NULL;
}

static void real_text(double value, char text[FF_PATH_MAX]) {
    snprintf(text, FF_PATH_MAX, "%.15g", value);
    if (ff_strtod(text, NULL) != value) snprintf(text, FF_PATH_MAX, "%.17g", value);
}

char *ff_settings_text(const ff_settings *settings, ff_setting setting, char text[FF_PATH_MAX]) {
    const void *value = (const char *)settings + row_of(setting)->offset;
    *text = '\0';
    if (!settings->given[setting]) return text;
    switch (row_of(setting)->type) {
    case REAL:
        real_text(*(const double *)value, text);
        break;
    case WHOLE:
    case WIDTH:
        snprintf(text, FF_PATH_MAX, "%d", *(const int *)value);
        break;
    case COUNT:
        snprintf(text, FF_PATH_MAX, "%" PRIu64, *(const uint64_t *)value);
        break;
    case BYTES:
        ff_bytes_text(*(const uint64_t *)value, text);
        break;
    case CHOICE:
        snprintf(text, FF_PATH_MAX, "%s", row_of(setting)->words[*(const bool *)value]);
        break;
    default:
        snprintf(text, FF_PATH_MAX, "%s", (const char *)value);
    }
    return text;
}

ff_error *ff_settings_take_plans(ff_settings *settings, const ff_settings *other) {
    ff_plans *plans = &settings->plans;
    while (plans->count < other->plans.count)
        FF_TRY(ff_plans_add(plans, &other->plans.items[plans->count]));
    return NULL;
}

void ff_settings_free(ff_settings *settings) {
    free(settings->plans.items);
    settings->plans = (ff_plans){0};
}

json_t *ff_settings_to_json(const ff_settings *settings) {
    json_t *object = json_object();
    char text[FF_PATH_MAX];
    for (ff_setting setting = 0; setting < FF_SET_COUNT; setting++) {
        if (!*ff_settings_text(settings, setting, text)) continue;
        json_t *value = json_string(text);
        json_object_set_new(object, row_of(setting)->about.name,
                            value ? value : json_string("(a name that is not UTF-8)"));
    }
    return object;
}
