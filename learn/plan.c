#include "learn/plan.h"
#include "base/memory.h"
#include "base/number.h"
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    enum { COUNT, WHOLE, REAL } type;
    size_t offset;
    double low, high;
} field;

#define AT(member) offsetof(ff_round_plan, member)
/* A member of the plan that had no row here would be lost on resuming. */
_Static_assert(sizeof(ff_round_plan) == 96, "give each member of the plan a row below");
static const field fields[] = {
    {"games", COUNT, AT(games), 1, FF_MAX_ROUND_GAMES},
    {"depth", WHOLE, AT(play.depth), 1, 60},
    {"exact", WHOLE, AT(play.exact_empties), 0, 60},
    {"opening", WHOLE, AT(play.opening_moves), 0, 60},
    {"exploration", REAL, AT(play.exploration), 0, 1},
    {"blend", REAL, AT(play.blend), 0, 1},
    {"margin", REAL, AT(play.margin), 0, 1000},
    {"window", WHOLE, AT(window), 0, FF_MAX_ROUNDS},
    {"replay", REAL, AT(replay), 0, 1000},
    {"rate_begin", REAL, AT(rate_begin), 0, 1e9},
    {"rate_end", REAL, AT(rate_end), 0, 1e9},
};

static double get(const ff_round_plan *plan, const field *which) {
    const void *value = (const char *)plan + which->offset;
    if (which->type == COUNT) return (double)*(const uint64_t *)value;
    return which->type == WHOLE ? *(const int *)value : *(const double *)value;
}

static ff_error *set(ff_round_plan *plan, const field *which, const char *text) {
    void *value = (char *)plan + which->offset;
    if (which->type == COUNT)
        return ff_parse_u64(which->name, text, (uint64_t)which->low, (uint64_t)which->high, value);
    if (which->type == WHOLE)
        return ff_parse_int(which->name, text, (int)which->low, (int)which->high, value);
    return ff_parse_real(which->name, text, which->low, which->high, value);
}

static const char *number_text(const field *which, double value, char text[32]) {
    snprintf(text, 32, which->type == REAL ? "%.6g" : "%.17g", value);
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
    char number[32];
    size_t used = 0;
    for (size_t i = 0; i < FF_COUNT(fields); i++)
        used += (size_t)snprintf(text + used, FF_PLAN_TEXT - used, "%s%s=%s", i ? " " : "",
                                 fields[i].name,
                                 number_text(&fields[i], get(plan, &fields[i]), number));
    return text;
}

ff_error *ff_plan_parse(const char *text, ff_round_plan *out) {
    static const char separators[] = " \t=";
    char copy[FF_PLAN_TEXT], *rest = NULL;
    if (snprintf(copy, sizeof copy, "%s", text) >= FF_PLAN_TEXT)
        return FF_USAGE("a plan has at most %d characters", FF_PLAN_TEXT - 1);
    *out = (ff_round_plan){0};
    bool seen[FF_COUNT(fields)] = {0};
    for (const char *name = strtok_r(copy, separators, &rest); name;
         name = strtok_r(NULL, separators, &rest)) {
        size_t i = 0;
        while (i < FF_COUNT(fields) && strcasecmp(name, fields[i].name) != 0) i++;
        if (i == FF_COUNT(fields)) return FF_USAGE("a plan has no '%.60s'", name);
        if (seen[i]) return FF_USAGE("the plan gives '%s' twice", name);
        seen[i] = true;
        const char *value = strtok_r(NULL, separators, &rest);
        FF_TRY(set(out, &fields[i], value ? value : ""));
    }
    for (size_t i = 0; i < FF_COUNT(fields); i++)
        if (!seen[i]) return FF_USAGE("the plan lacks '%s'", fields[i].name);
    ff_plan_round_off(out);
    return NULL;
}

void ff_plan_round_off(ff_round_plan *plan) {
    char number[32];
    for (size_t i = 0; i < FF_COUNT(fields); i++)
        if (fields[i].type == REAL)
            *(double *)((char *)plan + fields[i].offset) =
                strtod(number_text(&fields[i], get(plan, &fields[i]), number), NULL);
}

bool ff_plan_equal(const ff_round_plan *a, const ff_round_plan *b) {
    for (size_t i = 0; i < FF_COUNT(fields); i++)
        if (get(a, &fields[i]) != get(b, &fields[i])) return false;
    return true;
}

json_t *ff_plan_to_json(const ff_round_plan *plan) {
    json_t *object = json_object();
    for (size_t i = 0; i < FF_COUNT(fields); i++) {
        const double value = get(plan, &fields[i]);
        json_object_set_new(object, fields[i].name,
                            fields[i].type == REAL ? json_real(value)
                                                   : json_integer((json_int_t)value));
    }
    return object;
}

ff_error *ff_plan_from_json(const json_t *object, ff_round_plan *out) {
    *out = (ff_round_plan){0};
    char number[32];
    for (size_t i = 0; i < FF_COUNT(fields); i++) {
        const json_t *value = json_object_get(object, fields[i].name);
        if (!json_is_number(value)) return FF_FAIL("the plan lacks '%s'", fields[i].name);
        ff_error *error =
            set(out, &fields[i], number_text(&fields[i], json_number_value(value), number));
        if (!error) continue;
        error->kind = FF_FAILED;
        return error;
    }
    return NULL;
}
