#include "learn/settings.h"
#include "base/number.h"
#include "base/threads.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    ff_setting_info about;
    enum { REAL, WHOLE, COUNT, BYTES, PATH, START, WIDTH } type;
    size_t offset;
    double low, high;
} row;

#define AT(member) offsetof(ff_settings, member)
// clang-format off
static const row rows[FF_SET_COUNT] = {
    [FF_SET_MINUTES] = {{"minutes", "M", "time to learn for, in all (default: 2)", false},
                        REAL, AT(minutes), 0.001, 1e6},
    [FF_SET_ROUNDS] = {{"rounds", "N", "rounds to make in all, in place of a time", false},
                       WHOLE, AT(rounds), 1, FF_MAX_ROUNDS},
    [FF_SET_MODEL] = {{"model", "MODEL", "a built-in model or a model file", true},
                      PATH, AT(model), 0, 0},
    [FF_SET_PATTERNS] = {{"patterns", "SET", "default, edax, zebra, egaroucid, or a file", true},
                         PATH, AT(patterns), 0, 0},
    [FF_SET_WIDTH] = {{"width", "N", "of a network: 16 to 256, in steps of 16", true},
                      WIDTH, AT(width), 0, 0},
    [FF_SET_INIT] = {{"init", "W", "weights to begin from, whose model and set are kept", true},
                     PATH, AT(init), 0, 0},
    [FF_SET_START] = {{"start", "RULE", "othello (default) or reversi", true},
                      START, AT(reversi), 0, 0},
    [FF_SET_SEED] = {{"seed", "N", "seed of the random choices (default: 1)", true},
                     COUNT, AT(seed), 0, 0},
    [FF_SET_GAMES] = {{"games", "N", "games in a round (default: by the schedule)", true},
                      COUNT, AT(games), 1, FF_MAX_ROUND_GAMES},
    [FF_SET_DEPTH] = {{"depth", "D", "depth of self-play (default: by the schedule)", true},
                      WHOLE, AT(depth), 1, 20},
    [FF_SET_EXACT] = {{"exact", "EMPTIES", "play exactly from here (default: by the schedule)", true},
                      WHOLE, AT(exact), 0, 24},
    [FF_SET_RATE] = {{"rate", "X", "multiplies the schedule's step size", true},
                     REAL, AT(rate), 1e-6, 1e6},
    [FF_SET_MEMORY] = {{"memory", "SIZE", "most memory to use (default: 2G)", false},
                       BYTES, AT(memory), 0x1p24, 0x1p44},
    [FF_SET_DISK] = {{"disk", "SIZE", "most that the folder may hold (default: 8G)", false},
                     BYTES, AT(disk), 0x1p20, 0x1p50},
    [FF_SET_THREADS] = {{"threads", "N", "threads to use (default: all processors)", false},
                        WHOLE, AT(threads), 1, FF_MAX_THREADS},
};
// clang-format on

const ff_setting_info *ff_setting_about(ff_setting setting) {
    return &rows[setting].about;
}

ff_setting ff_setting_find(const char *name) {
    ff_setting setting = 0;
    while (setting < FF_SET_COUNT && strcasecmp(name, rows[setting].about.name) != 0) setting++;
    return setting;
}

static ff_error *parse(const row *which, const char *label, const char *text, void *value) {
    const uint64_t low = (uint64_t)which->low, high = (uint64_t)which->high;
    switch (which->type) {
    case REAL:
        return ff_parse_real(label, text, which->low, which->high, value);
    case WHOLE:
        return ff_parse_int(label, text, (int)low, (int)high, value);
    case COUNT:
        return ff_parse_u64(label, text, low, high ? high : UINT64_MAX, value);
    case BYTES:
        return ff_parse_bytes(label, text, low, high, value);
    case START:
        *(bool *)value = strcasecmp(text, "reversi") == 0;
        if (*(bool *)value || strcasecmp(text, "othello") == 0) return NULL;
        return FF_USAGE("%s must be othello or reversi, not '%.60s'", label, text);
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
    FF_TRY(parse(&rows[setting], label, text, (char *)settings + rows[setting].offset));
    if (setting == FF_SET_MINUTES || setting == FF_SET_ROUNDS)
        settings->given[FF_SET_MINUTES] = settings->given[FF_SET_ROUNDS] = false;
    settings->given[setting] = true;
    return NULL;
}

static void bytes_text(uint64_t bytes, char text[FF_PATH_MAX]) {
    if (bytes % (1U << 30) == 0)
        snprintf(text, FF_PATH_MAX, "%" PRIu64 "G", bytes >> 30);
    else
        snprintf(text, FF_PATH_MAX, "%.17gM", (double)bytes / 0x1p20);
}

static void real_text(double value, char text[FF_PATH_MAX]) {
    snprintf(text, FF_PATH_MAX, "%.15g", value);
    if (strtod(text, NULL) != value) snprintf(text, FF_PATH_MAX, "%.17g", value);
}

char *ff_settings_text(const ff_settings *settings, ff_setting setting, char text[FF_PATH_MAX]) {
    const void *value = (const char *)settings + rows[setting].offset;
    *text = '\0';
    if (!settings->given[setting]) return text;
    switch (rows[setting].type) {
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
        bytes_text(*(const uint64_t *)value, text);
        break;
    case START:
        snprintf(text, FF_PATH_MAX, "%s", settings->reversi ? "reversi" : "othello");
        break;
    default:
        snprintf(text, FF_PATH_MAX, "%s", (const char *)value);
    }
    return text;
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
        json_object_set_new(object, rows[setting].about.name,
                            value ? value : json_string("(a name that is not UTF-8)"));
    }
    return object;
}

ff_error *ff_settings_from_json(const json_t *object, ff_settings *out) {
    for (ff_setting setting = 0; setting < FF_SET_COUNT; setting++) {
        const char *name = rows[setting].about.name;
        const char *text = json_string_value(json_object_get(object, name));
        if (text) FF_TRY(ff_settings_set(out, setting, name, text));
    }
    return NULL;
}
