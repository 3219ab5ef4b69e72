#include "arena/tune/games.h"
#include "arena/pairs.h"
#include "arena/saved/result.h"
#include "base/json/json.h"
#include "base/random.h"
#include <inttypes.h>
#include <string.h>

/* A game counts as tanh(margin / this). Discs tell more than who won, and so save games, but a
 * rout must not outweigh several narrow losses. */
#define SATURATING_MARGIN 12.0
enum { FORFEITS_NOTED = 20, KEY_SIZE = 32 };

static const ff_state_format state_format = {.job = "tune", .version = 1};

ff_error *ff_tuning_place_player(const ff_tuning *tuning, const ff_spsa_point *point,
                                 double rounding, ff_player *player) {
    for (int i = 0; i < tuning->parameter_count; i++) {
        const ff_tuned_parameter *parameter = &tuning->parameters[i];
        const double value = ff_tuned_parameter_value(parameter, point->at[i]);
        FF_TRY(ff_tuned_parameter_set(parameter, value, rounding, player));
    }
    return NULL;
}

static void extend_trace(ff_tuning_games *games) {
    const ff_spsa *spsa = &games->spsa;
    if (spsa->learnt * FF_TRACE_POINTS < games->trace_count * spsa->plan.pairs) return;
    games->trace[games->trace_count].pairs = spsa->learnt;
    games->trace[games->trace_count++].estimate = ff_spsa_estimate(spsa);
}

/* `margins` are the first point's. */
static void learn(ff_tuning_games *games, const int margins[2], int failures) {
    ff_spsa_learn(&games->spsa,
                  tanh(margins[0] / SATURATING_MARGIN) + tanh(margins[1] / SATURATING_MARGIN));
    games->failures += failures;
    extend_trace(games);
}

static ff_error *replay_pair(void *context, json_t *record, bool *damaged) {
    ff_tuning_games *games = context;
    json_int_t number = 0;
    int margins[2] = {0}, failures = 0;
    *damaged = json_unpack(record, "{sI s[ii] si}", "pair", &number, "margins", &margins[0],
                           &margins[1], "failures", &failures) != 0 ||
               number != games->spsa.learnt || number >= games->spsa.plan.pairs;
    if (!*damaged) learn(games, margins, failures);
    return NULL;
}

static json_t *settings_json(const ff_tuning *tuning, const ff_player *start) {
    ff_match alone = *tuning->conditions;
    alone.players = start;
    alone.player_count = 1;
    json_t *settings = ff_match_settings_json(&alone);
    json_object_set_new(settings, "book",
                        start->book.path
                            ? json_pack("[of]", ff_hash_to_json(start->book.hash), start->book.loss)
                            : json_null());
    json_object_set_new(settings, "pairs", json_integer(tuning->pairs));
    json_object_set_new(settings, "seed", json_sprintf("%" PRIu64, tuning->seed));
    json_object_set_new(settings, "parameters", json_integer(tuning->parameter_count));
    for (int i = 0; i < tuning->parameter_count; i++) {
        const ff_tuned_parameter *parameter = &tuning->parameters[i];
        char key[KEY_SIZE];
        snprintf(key, sizeof key, "parameter %d", i + 1);
        json_object_set_new(settings, key,
                            json_sprintf("%s=%.15g,%.15g,%.15g", parameter->name, parameter->start,
                                         parameter->low, parameter->high));
    }
    return settings;
}

ff_error *ff_tuning_games_open(ff_tuning_games *games, const ff_tuning *tuning,
                               const ff_player *start, const ff_progress *progress) {
    ff_spsa_plan plan = {
        .count = tuning->parameter_count, .pairs = tuning->pairs, .seed = tuning->seed};
    for (int i = 0; i < plan.count; i++) {
        const ff_tuned_parameter *parameter = &tuning->parameters[i];
        plan.start.at[i] = ff_tuned_parameter_place(parameter, parameter->start);
        if (parameter->whole) plan.least_gap.at[i] = 1 / (parameter->high - parameter->low);
    }
    ff_spsa_begin(&games->spsa, &plan);
    extend_trace(games);
    json_auto_t *settings = settings_json(tuning, start);
    const ff_state_reader reader = {.take_record = replay_pair, .context = games};
    FF_TRY(ff_state_file_open(&games->state, tuning->folder, &state_format, settings, &reader,
                              progress));
    if (games->spsa.learnt || games->state.was_damaged)
        ff_progress_notef(progress, "resuming after %" PRId64 " pairs%s", games->spsa.learnt,
                          games->state.was_damaged ? "; the rest of tune.state is damaged" : "");
    return NULL;
}

typedef struct {
    ff_tuning_games *games;
    const ff_tuning *tuning;
    const ff_player *start;
    size_t openings;
    const ff_progress *progress;
} tuning_run;

static ff_error *order_value(const ff_player *placed, ff_pair_order *order, int side,
                             const ff_tuned_parameter *parameter) {
    int index = 0;
    while (strcmp(placed->options[index].name, parameter->name) != 0) index++;
    const int length = snprintf(order->values[side][index], FF_ORDERED_VALUE_SIZE, "%s",
                                placed->options[index].value);
    if (length < FF_ORDERED_VALUE_SIZE) return NULL;
    return FF_USAGE("the range of %s is too narrow; scale the parameter", parameter->name);
}

static ff_error *choose_pair(void *context, int64_t number, ff_pair_order *order,
                             ff_job_choice *choice) {
    const tuning_run *self = context;
    const ff_tuning *tuning = self->tuning;
    const ff_spsa *spsa = &self->games->spsa;
    if (number >= ff_spsa_survey_pairs(spsa) && spsa->learnt < ff_spsa_survey_pairs(spsa)) {
        *choice = FF_JOB_NONE;
        return NULL;
    }
    ff_spsa_point points[2];
    ff_spsa_propose(spsa, number, points);
    /* Rounding at random lets a whole number feel a step that is smaller than one. */
    ff_random random = ff_random_stream(~tuning->seed, (uint64_t)number);
    const double rounding = ff_random_unit(&random);
    for (int side = 0; side < 2; side++) {
        ff_player placed = *self->start;
        FF_TRY(ff_tuning_place_player(tuning, &points[side], rounding, &placed));
        for (int i = 0; i < tuning->parameter_count; i++)
            FF_TRY(order_value(&placed, order, side, &tuning->parameters[i]));
        order->players[side] = side;
    }
    order->opening = number;
    order->start = tuning->conditions->openings->games[(size_t)number % self->openings];
    return NULL;
}

static ff_error *check_failures(const tuning_run *self, bool final) {
    const int64_t failures = self->games->failures;
    const int64_t played = 2 * self->games->spsa.learnt;
    const double allowed = self->tuning->conditions->max_faults;
    if (!ff_too_many_failures(failures, played, allowed, final)) return NULL;
    return FF_FAIL("%s failed in %" PRId64 " of %" PRId64 " games, over the %g%% allowed; narrow "
                   "the ranges, or count faults as losses with --max-faults 100",
                   self->tuning->player->name, failures, played, allowed);
}

static ff_error *count_pair(void *context, int64_t number, const ff_played_pair *played,
                            bool *done) {
    (void)done;
    const tuning_run *self = context;
    const ff_pair_result pair = ff_played_pair_result(played);
    int failures = 0;
    for (const ff_game_result *game = pair.games; game < pair.games + 2; game++) {
        if (!ff_fault_is_failure(game->fault)) continue;
        if (self->games->failures + failures++ < FORFEITS_NOTED)
            ff_progress_notef(self->progress, "pair %" PRId64 ": a forfeit (%s): %s", number + 1,
                              ff_fault_name(game->fault), game->detail);
    }
    const int margins[2] = {ff_pair_margin(&pair, 0), ff_pair_margin(&pair, 1)};
    FF_TRY(ff_state_file_add(&self->games->state,
                             json_pack("{sI s[ii] si}", "pair", number, "margins", margins[0],
                                       margins[1], "failures", failures)));
    learn(self->games, margins, failures);
    ff_progress_report(self->progress, "pairs", (double)number + 1, (double)self->tuning->pairs);
    return failures ? check_failures(self, false) : NULL;
}

ff_error *ff_tuning_games_play(ff_tuning_games *games, const ff_tuning *tuning,
                               const ff_player *start, size_t openings,
                               const ff_progress *progress) {
    tuning_run self = {.games = games,
                       .tuning = tuning,
                       .start = start,
                       .openings = openings,
                       .progress = progress};
    const ff_player sides[2] = {*start, *start};
    ff_match match = *tuning->conditions;
    match.players = sides;
    match.player_count = 2;
    const ff_pair_loop loop = {.match = &match,
                               .first = games->spsa.learnt,
                               .end = tuning->pairs,
                               .lead = FF_SPSA_LAG,
                               .context = &self,
                               .choose = choose_pair,
                               .count = count_pair};
    FF_TRY(ff_pairs_play(&loop, progress));
    FF_TRY(ff_journal_flush(&games->state.journal));
    return games->spsa.learnt < tuning->pairs ? FF_STOPPED() : check_failures(&self, true);
}
