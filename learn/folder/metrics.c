#include "learn/folder/metrics.h"
#include "learn/settings/plan.h"
#include <math.h>

#define FIGURE_STEPS 1e4 /* in a unit: four decimals are kept */
enum { HEXADECIMAL = 16 };

typedef struct {
    const char *value, *low, *high, *pairs;
} elo_keys;

static const elo_keys start_keys = {
    .value = "elo", .low = "elo_low", .high = "elo_high", .pairs = "check_pairs"};
static const elo_keys reference_keys = {.value = "reference_elo",
                                        .low = "reference_elo_low",
                                        .high = "reference_elo_high",
                                        .pairs = "reference_pairs"};

static json_t *figure(double value) {
    return isfinite(value) ? json_real(round(value * FIGURE_STEPS) / FIGURE_STEPS) : json_null();
}

static void put_elo(json_t *object, const elo_keys *keys, const ff_measured_elo *measured) {
    if (!measured->pairs) return;
    json_object_set_new(object, keys->value, figure(measured->elo.value));
    json_object_set_new(object, keys->low, figure(measured->elo.low));
    json_object_set_new(object, keys->high, figure(measured->elo.high));
    json_object_set_new(object, keys->pairs, json_integer(measured->pairs));
}

json_t *ff_metrics_to_json(const ff_round_metrics *m) {
    json_t *phases = json_array();
    for (int i = 0; i < FF_PHASES; i++) json_array_append_new(phases, figure(m->error_by_phase[i]));
    json_t *time = json_pack("{so so so so}", "selfplay", figure(m->time.selfplay), "train",
                             figure(m->time.train), "check", figure(m->time.check), "other",
                             figure(m->time.other));
    json_t *object = json_pack("{si}", "round", m->round);
    put_elo(object, &reference_keys, &m->over_reference);
    json_object_set_new(object, "games", json_integer((json_int_t)m->games));
    json_object_set_new(object, "positions", json_integer((json_int_t)m->positions));
    json_object_set_new(object, "seconds", figure(m->seconds));
    json_object_set_new(object, "cpu_seconds", figure(m->cpu_seconds));
    json_object_set_new(object, "loss", figure(m->loss));
    json_object_set_new(object, "error_by_phase", phases);
    put_elo(object, &start_keys, &m->over_start);
    json_object_set_new(object, "games_per_second", figure(m->games_per_second));
    json_object_set_new(object, "positions_per_second", figure(m->positions_per_second));
    json_object_set_new(object, "time", time);
    json_object_set_new(object, "plan", ff_plan_to_json(&m->plan));
    json_object_set_new(object, "data_hash", ff_hash_to_json(m->data_hash));
    json_object_set_new(object, "weights_hash", ff_hash_to_json(m->weights_hash));
    if (m->snapshot) json_object_set_new(object, "snapshot", json_true());
    if (m->best_round != m->round)
        json_object_set_new(object, "best_round", json_integer(m->best_round));
    if (m->ends_budget > 0) json_object_set_new(object, "ends_budget", json_real(m->ends_budget));
    return object;
}

static double number(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static ff_measured_elo get_elo(const json_t *object, const elo_keys *keys) {
    return (ff_measured_elo){.pairs = (int)json_integer_value(json_object_get(object, keys->pairs)),
                             .elo = {.value = number(json_object_get(object, keys->value)),
                                     .low = number(json_object_get(object, keys->low)),
                                     .high = number(json_object_get(object, keys->high))}};
}

/* What resuming depends on. */
static ff_error *get_essentials(json_t *object, ff_round_metrics *out) {
    json_int_t games = 0, positions = 0;
    const char *data = NULL, *weights = NULL;
    json_t *plan = NULL;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{si sI sI sF sF ss ss so s{sF sF sF sF} s?F}", "round",
                       &out->round, "games", &games, "positions", &positions, "seconds",
                       &out->seconds, "cpu_seconds", &out->cpu_seconds, "data_hash", &data,
                       "weights_hash", &weights, "plan", &plan, "time", "selfplay",
                       &out->time.selfplay, "train", &out->time.train, "check", &out->time.check,
                       "other", &out->time.other, "ends_budget", &out->ends_budget))
        return FF_FAIL("%s", problem.text);
    if (games < 0 || positions < 0 || out->seconds < 0 || out->cpu_seconds < 0)
        return FF_FAIL("a total is negative");
    out->best_round = out->round;
    if (json_unpack(object, "{s?i}", "best_round", &out->best_round) || out->best_round < 0 ||
        out->best_round > out->round)
        return FF_FAIL("best_round is not a round so far");
    out->games = (uint64_t)games;
    out->positions = (uint64_t)positions;
    out->data_hash = strtoull(data, NULL, HEXADECIMAL);
    out->weights_hash = strtoull(weights, NULL, HEXADECIMAL);
    return ff_plan_from_json(plan, &out->plan);
}

ff_error *ff_metrics_from_json(json_t *object, ff_round_metrics *out) {
    *out = (ff_round_metrics){
        .loss = number(json_object_get(object, "loss")),
        .over_reference = get_elo(object, &reference_keys),
        .over_start = get_elo(object, &start_keys),
        .games_per_second = number(json_object_get(object, "games_per_second")),
        .positions_per_second = number(json_object_get(object, "positions_per_second")),
        .snapshot = json_is_true(json_object_get(object, "snapshot"))};
    const json_t *phases = json_object_get(object, "error_by_phase");
    for (size_t i = 0; i < FF_PHASES; i++)
        out->error_by_phase[i] = number(json_array_get(phases, i));
    return get_essentials(object, out);
}
