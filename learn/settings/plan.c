#include "learn/settings/plan.h"
#include "base/memory.h"
#include "base/number.h"
#include "train/replicas.h"
#include <string.h>
#include <strings.h>

enum { NUMBER_TEXT = 32 }; /* bytes */

typedef enum { COUNT, WHOLE, REAL, FLAG } field_type;

typedef struct {
    const char *name;
    size_t offset;
    field_type type;
    enum { OPTIONAL, REQUIRED, UNLESS_ZERO } presence; /* the last is left out while it is 0 */
    double low, high;
} field;

/* The member's own type says how it is read and written. */
// clang-format off
#define TYPE_OF(value) _Generic(value, uint64_t: COUNT, int: WHOLE, double: REAL, bool: FLAG)
// clang-format on
#define AT(member)                                                                                 \
    .offset = offsetof(ff_round_plan, member), .type = TYPE_OF((ff_round_plan){0}.member)

/* Those of play come from ff_play_settings, after the first of these. */
static const field own_fields[] = {
    {.name = "games", AT(games), .low = 1, .high = FF_MAX_ROUND_GAMES, .presence = REQUIRED},
    {.name = "rate_begin", AT(rate_begin), .high = 1e9, .presence = REQUIRED},
    {.name = "rate_end", AT(rate_end), .high = 1e9, .presence = REQUIRED},
    {.name = "lag", AT(shape.lag), .high = 1, .presence = UNLESS_ZERO},
    {.name = "replicas", AT(shape.replicas), .high = FF_MAX_REPLICAS, .presence = UNLESS_ZERO},
    {.name = "discard", AT(shape.discard), .high = 1, .presence = UNLESS_ZERO},
    {.name = "restart", AT(restart), .high = 1, .presence = UNLESS_ZERO},
};
enum { FIELDS = FF_COUNT(own_fields) + FF_PLAY_SETTINGS };

static field field_at(int index) {
    if (index == 0) return own_fields[0];
    if (index > FF_PLAY_SETTINGS) return own_fields[index - FF_PLAY_SETTINGS];
    const ff_play_setting *play = &ff_play_settings[index - 1];
    return (field){.name = play->name,
                   .offset = offsetof(ff_round_plan, play) + play->offset,
                   .type = play->whole ? WHOLE : REAL,
                   .low = play->low,
                   .high = play->high};
}

static double get(const ff_round_plan *plan, field which) {
    const void *member = (const char *)plan + which.offset;
    if (which.type == COUNT) return (double)*(const uint64_t *)member;
    if (which.type == WHOLE) return *(const int *)member;
    if (which.type == FLAG) return *(const bool *)member;
    return *(const double *)member;
}

static void put(ff_round_plan *plan, field which, double value) {
    void *member = (char *)plan + which.offset;
    if (which.type == COUNT) *(uint64_t *)member = (uint64_t)value;
    if (which.type == WHOLE) *(int *)member = (int)value;
    if (which.type == FLAG) *(bool *)member = value != 0;
    if (which.type == REAL) *(double *)member = value;
}

static ff_error *parse_field(ff_round_plan *plan, field which, const char *text) {
    double real = 0;
    int whole = 0;
    if (which.type == REAL)
        FF_TRY(ff_parse_real(which.name, text, which.low, which.high, &real));
    else
        FF_TRY(ff_parse_int(which.name, text, (int)which.low, (int)which.high, &whole));
    put(plan, which, which.type == REAL ? real : whole);
    return NULL;
}

static ff_error *leave_out(field which) {
    return which.presence == REQUIRED ? FF_USAGE("the plan lacks '%s'", which.name) : NULL;
}

static bool is_written(const ff_round_plan *plan, field which) {
    return which.presence != UNLESS_ZERO || get(plan, which) != 0;
}

static const char *number_text(field which, double value, char text[NUMBER_TEXT]) {
    snprintf(text, NUMBER_TEXT, which.type == REAL ? "%.6g" : "%.17g", value);
    return text;
}

ff_error *ff_plans_add(ff_plans *plans, const ff_round_plan *plan) {
    if (plans->count == FF_MAX_ROUNDS) return FF_FAIL("the limit is %d rounds", FF_MAX_ROUNDS);
    if (plans->count == plans->capacity) {
        const int capacity = 2 * plans->capacity + 64;
        ff_round_plan *items = realloc(plans->items, (size_t)capacity * sizeof *items);
        if (!items) return FF_NO_MEMORY();
        plans->items = items;
        plans->capacity = capacity;
    }
    plans->items[plans->count++] = *plan;
    return NULL;
}

char *ff_plan_text(const ff_round_plan *plan, char text[FF_PLAN_TEXT]) {
    char number[NUMBER_TEXT];
    size_t used = 0;
    for (int i = 0; i < FIELDS; i++) {
        const field which = field_at(i);
        if (!is_written(plan, which)) continue;
        used += (size_t)snprintf(text + used, FF_PLAN_TEXT - used, "%s%s=%s", used ? " " : "",
                                 which.name, number_text(which, get(plan, which), number));
    }
    return text;
}

ff_error *ff_plan_parse(const char *text, ff_round_plan *out) {
    char copy[FF_PLAN_TEXT];
    if (snprintf(copy, sizeof copy, "%s", text) >= FF_PLAN_TEXT)
        return FF_USAGE("a plan has at most %d characters", FF_PLAN_TEXT - 1);
    ff_round_plan plan = {.play = ff_selfplay_defaults()};
    bool seen[FIELDS] = {0};
    char *rest = NULL;
    for (const char *name = strtok_r(copy, FF_PLAN_SEPARATORS, &rest); name;
         name = strtok_r(NULL, FF_PLAN_SEPARATORS, &rest)) {
        int i = 0;
        while (i < FIELDS && strcasecmp(name, field_at(i).name) != 0) i++;
        if (i == FIELDS) return FF_USAGE("a plan has no '%.60s'", name);
        if (seen[i]) return FF_USAGE("the plan gives '%s' twice", name);
        seen[i] = true;
        const char *value = strtok_r(NULL, FF_PLAN_SEPARATORS, &rest);
        FF_TRY(parse_field(&plan, field_at(i), value ? value : ""));
    }
    for (int i = 0; i < FIELDS; i++)
        if (!seen[i]) FF_TRY(leave_out(field_at(i)));
    *out = ff_plan_as_written(&plan);
    return NULL;
}

ff_round_plan ff_plan_as_written(const ff_round_plan *plan) {
    ff_round_plan written = {0};
    char number[NUMBER_TEXT];
    for (int i = 0; i < FIELDS; i++) {
        const field which = field_at(i);
        put(&written, which, ff_strtod(number_text(which, get(plan, which), number), NULL));
    }
    return written;
}

bool ff_plan_equal(const ff_round_plan *a, const ff_round_plan *b) {
    for (int i = 0; i < FIELDS; i++) {
        const field which = field_at(i);
        if (get(a, which) != get(b, which)) return false;
    }
    return true;
}

json_t *ff_plan_to_json(const ff_round_plan *plan) {
    json_t *object = json_object();
    for (int i = 0; i < FIELDS; i++) {
        const field which = field_at(i);
        if (!is_written(plan, which)) continue;
        const double value = get(plan, which);
        json_t *number = which.type == REAL ? json_real(value) : json_integer((json_int_t)value);
        json_object_set_new(object, which.name, number);
    }
    return object;
}

ff_error *ff_plan_from_json(const json_t *object, ff_round_plan *out) {
    *out = (ff_round_plan){0};
    char number[NUMBER_TEXT];
    for (int i = 0; i < FIELDS; i++) {
        const field which = field_at(i);
        const json_t *value = json_object_get(object, which.name);
        number_text(which, json_number_value(value), number);
        ff_error *error =
            json_is_number(value) ? parse_field(out, which, number) : leave_out(which);
        if (!error) continue;
        error->kind = FF_FAILED; /* a file of ours is at fault, not the command */
        return error;
    }
    return NULL;
}
