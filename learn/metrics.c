#include "learn/metrics.h"
#include "learn/settings/plan.h"
#include <inttypes.h>
#include <math.h>

static json_t *figure(double value) {
    return isfinite(value) ? json_real(round(value * 1e4) / 1e4) : json_null();
}

json_t *ff_metrics_to_json(const ff_round_metrics *m) {
    json_t *phases = json_array();
    for (int i = 0; i < FF_ERROR_PHASES; i++)
        json_array_append_new(phases, figure(m->error_by_phase[i]));
    json_t *object = json_pack("{si sI sI so so so so}", "round", m->round, "games",
                               (json_int_t)m->games, "positions", (json_int_t)m->positions,
                               "seconds", figure(m->seconds), "cpu_seconds", figure(m->cpu_seconds),
                               "loss", figure(m->loss), "error_by_phase", phases);
    if (m->check_pairs)
        json_object_update_new(
            object, json_pack("{so so so si}", "elo", figure(m->elo), "elo_low", figure(m->elo_low),
                              "elo_high", figure(m->elo_high), "check_pairs", m->check_pairs));
    json_t *time = json_pack("{so so so so}", "selfplay", figure(m->time.selfplay), "train",
                             figure(m->time.train), "check", figure(m->time.check), "other",
                             figure(m->time.other));
    json_object_update_new(object, json_pack("{so so so so so so}", "games_per_second",
                                             figure(m->games_per_second), "positions_per_second",
                                             figure(m->positions_per_second), "time", time, "plan",
                                             ff_plan_to_json(&m->plan), "data_hash",
                                             ff_hash_to_json(m->data_hash), "weights_hash",
                                             ff_hash_to_json(m->weights_hash)));
    if (m->snapshot) json_object_set_new(object, "snapshot", json_true());
    if (m->ends_budget > 0) json_object_set_new(object, "ends_budget", json_real(m->ends_budget));
    return object;
}

static double number(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

ff_error *ff_metrics_from_json(json_t *object, ff_round_metrics *out) {
    *out = (ff_round_metrics){0};
    json_int_t games = 0, positions = 0;
    const char *data = NULL, *weights = NULL;
    json_t *plan = NULL;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{si sI sI sF sF ss ss so s{sF sF sF sF} s?i s?F}",
                       "round", &out->round, "games", &games, "positions", &positions, "seconds",
                       &out->seconds, "cpu_seconds", &out->cpu_seconds, "data_hash", &data,
                       "weights_hash", &weights, "plan", &plan, "time", "selfplay",
                       &out->time.selfplay, "train", &out->time.train, "check", &out->time.check,
                       "other", &out->time.other, "check_pairs", &out->check_pairs, "ends_budget",
                       &out->ends_budget))
        return FF_FAIL("%s", problem.text);
    if (games < 0 || positions < 0 || out->seconds < 0 || out->cpu_seconds < 0)
        return FF_FAIL("a total is negative");
    out->games = (uint64_t)games;
    out->positions = (uint64_t)positions;
    out->data_hash = strtoull(data, NULL, 16);
    out->weights_hash = strtoull(weights, NULL, 16);
    out->loss = number(json_object_get(object, "loss"));
    for (size_t i = 0; i < FF_ERROR_PHASES; i++)
        out->error_by_phase[i] =
            number(json_array_get(json_object_get(object, "error_by_phase"), i));
    out->elo = number(json_object_get(object, "elo"));
    out->elo_low = number(json_object_get(object, "elo_low"));
    out->elo_high = number(json_object_get(object, "elo_high"));
    out->games_per_second = number(json_object_get(object, "games_per_second"));
    out->positions_per_second = number(json_object_get(object, "positions_per_second"));
    out->snapshot = json_is_true(json_object_get(object, "snapshot"));
    return ff_plan_from_json(plan, &out->plan);
}
