#include "arena/tune/games.h"
#include "arena/referee.h"
#include "arena/saved/result.h"
#include "base/jobs.h"
#include "base/random.h"
#include <inttypes.h>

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
    size_t openings;
    const ff_progress *progress;
} sitting;

/* What one thread plays with: two copies of the player, each with options of its own. */
typedef struct {
    ff_referee referee;
    ff_player players[2];
    ff_seat seats[2];
} table;

static ff_error *open_table(void *context, void *worker, const atomic_bool *stop) {
    const ff_tuning *tuning = ((const sitting *)context)->tuning;
    table *own = worker;
    for (int i = 0; i < 2; i++) {
        own->players[i] = *tuning->player;
        FF_TRY(ff_seat_open(&own->seats[i], &own->players[i], tuning->conditions->timeout, stop));
    }
    return ff_referee_open(&own->referee, tuning->conditions->adjudicate, stop);
}

static void close_table(void *worker) {
    table *own = worker;
    for (int i = 0; i < 2; i++) ff_seat_close(&own->seats[i]);
    ff_referee_close(&own->referee);
}

static ff_error *play_pair(void *context, void *worker, int64_t number, void *result) {
    const sitting *self = context;
    table *own = worker;
    ff_spsa_point points[2];
    ff_spsa_propose(&self->games->spsa, number, points);
    /* Rounding at random lets a whole number feel a step that is smaller than one. */
    ff_random random = ff_random_stream(~self->tuning->seed, (uint64_t)number);
    const double rounding = ff_random_unit(&random);
    for (int i = 0; i < 2; i++) {
        FF_TRY(ff_tuning_place_player(self->tuning, &points[i], rounding, &own->players[i]));
        ff_seat_reload_options(&own->seats[i]);
    }
    const ff_game *openings = self->tuning->conditions->openings->games;
    ff_referee_play_pair(&own->referee, &own->seats[0], &own->seats[1],
                         &openings[(size_t)number % self->openings], result, NULL);
    return NULL;
}

static ff_error *check_failures(const sitting *self, bool final) {
    const int64_t failures = self->games->failures;
    const int64_t played = 2 * self->games->spsa.learnt;
    const double allowed = self->tuning->conditions->max_faults;
    if (!ff_too_many_failures(failures, played, allowed, final)) return NULL;
    return FF_FAIL("%s failed in %" PRId64 " of %" PRId64 " games, over the %g%% allowed; narrow "
                   "the ranges, or count faults as losses with --max-faults 100",
                   self->tuning->player->name, failures, played, allowed);
}

static ff_error *count_pair(void *context, int64_t number, const void *result, bool *done) {
    (void)done;
    const sitting *self = context;
    const ff_pair_result *pair = result;
    int failures = 0;
    for (const ff_game_result *game = pair->games; game < pair->games + 2; game++) {
        if (!ff_fault_is_failure(game->fault)) continue;
        if (self->games->failures + failures++ < FORFEITS_NOTED)
            ff_progress_notef(self->progress, "pair %" PRId64 ": a forfeit (%s): %s", number + 1,
                              ff_fault_name(game->fault), game->detail);
    }
    const int margins[2] = {ff_pair_margin(pair, 0), ff_pair_margin(pair, 1)};
    FF_TRY(ff_state_file_add(&self->games->state,
                             json_pack("{sI s[ii] si}", "pair", number, "margins", margins[0],
                                       margins[1], "failures", failures)));
    learn(self->games, margins, failures);
    ff_progress_report(self->progress, "pairs", (double)number + 1, (double)self->tuning->pairs);
    return failures ? check_failures(self, false) : NULL;
}

static ff_error *play_until(sitting *self, int64_t end) {
    const ff_jobs jobs = {.first = self->games->spsa.learnt,
                          .end = end,
                          .threads = self->tuning->conditions->threads,
                          .lead = FF_SPSA_LAG,
                          .context = self,
                          .worker_size = sizeof(table),
                          .result_size = sizeof(ff_pair_result),
                          .open = open_table,
                          .close = close_table,
                          .run = play_pair,
                          .count = count_pair};
    FF_TRY(ff_jobs_run(&jobs, self->progress));
    FF_TRY(ff_journal_flush(&self->games->state.journal));
    return self->games->spsa.learnt < end ? FF_STOPPED() : NULL;
}

ff_error *ff_tuning_games_play(ff_tuning_games *games, const ff_tuning *tuning, size_t openings,
                               const ff_progress *progress) {
    sitting self = {.games = games, .tuning = tuning, .openings = openings, .progress = progress};
    FF_TRY(play_until(&self, ff_spsa_survey_pairs(&games->spsa)));
    FF_TRY(play_until(&self, tuning->pairs));
    return check_failures(&self, true);
}
