#include "learn/sources/selfplay.h"
#include <math.h>

/* Searches are cut short this long after the deadline. Parts are sized to end before it. */
#define GRACE_SECONDS 0.7
#define SAFE_SHARE 0.6 /* of the games that seem to fit, which the next part takes */
#define LEAST_GAME_SECONDS 1e-9
enum {
    TRUSTED_GROWTH = 16, /* a speed holds for so many times the games that it was measured on */
    SMALLEST_PART = 32   /* as one in so many of the games so far */
};

static ff_error *play(const ff_game_rules *rules, const ff_weights *weights, const ff_round *round,
                      ff_span games, ff_positions *out) {
    ff_games_order order = {.player = ff_weights_player(weights, &round->plan.play),
                            .settings = round->plan.play,
                            .games = games};
    order.settings.seed = rules->seed;
    order.settings.reversi = rules->reversi;
    order.settings.openings = rules->openings;
    return ff_selfplay_on(&rules->ranks->games, &order, rules->progress, out);
}

static ff_error *play_all(void *rules, const ff_weights *weights, ff_round *round,
                          ff_positions *out) {
    const ff_span games = {.first = round->first_game, .count = round->plan.games};
    return play(rules, weights, round, games, out);
}

ff_source ff_selfplay_source(ff_game_rules *rules) {
    return (ff_source){.fill = play_all, .context = rules};
}

/* Plays in parts, each small enough to end before the deadline even if the speed was misjudged.
 * Far from the deadline the whole round is one part, unless its speed is still unknown. */
static ff_error *play_parts(const ff_timed_games *self, const ff_weights *weights, ff_round *round,
                            ff_positions *out) {
    const ff_round_plan *plan = &round->plan;
    const ff_round_metrics *before = self->before;
    const double games_before = fmax(1, (double)before->plan.games);
    const double wanted = (double)plan->games;
    const double least = self->rules->ranks->cluster.all_threads;
    const bool speed_is_known = before->round && ff_plans_play_as_fast(&before->plan, plan);
    const double began = ff_run_clock_read(self->clock);
    /* In seconds for a game. */
    double playing = before->time.selfplay / games_before;
    double training = before->time.train / games_before;
    double done = 0;
    while (done < wanted) {
        const double now = ff_run_clock_read(self->clock);
        if (done > 0) playing = (now - began) / done;
        if (!before->round) training = playing; /* a guess */
        const double left = self->deadline - now - training * done;
        const double fitting = left / fmax(playing + training, LEAST_GAME_SECONDS);
        if (done > 0 && fitting < fmax(least, done / SMALLEST_PART)) break;
        const double trusted = speed_is_known ? wanted : TRUSTED_GROWTH * done;
        const double safe = floor(fmin(trusted, fitting * SAFE_SHARE));
        const ff_span part = {.first = round->first_game + (uint64_t)done,
                              .count = (uint64_t)fmin(wanted - done, fmax(least, safe))};
        FF_TRY(play(self->rules, weights, round, part, out));
        done += (double)part.count;
    }
    round->plan.games = (uint64_t)done;
    return NULL;
}

static ff_error *play_in_time(void *context, const ff_weights *weights, ff_round *round,
                              ff_positions *out) {
    ff_timed_games *self = context;
    const double now = ff_run_clock_read(self->clock);
    ff_run_clock_set_alarm(self->clock, fmax(self->deadline, now) + GRACE_SECONDS);
    ff_error *error = play_parts(self, weights, round, out);
    const bool cut = error && error->kind == FF_INTERRUPTED && self->clock->alarm_due;
    ff_run_clock_set_alarm(self->clock, INFINITY);
    self->out_of_time = cut && !out->count;
    if (!cut || self->out_of_time) return error;
    ff_error_free(error);
    round->plan.games = out->rows[out->count - 1].game + 1 - round->first_game;
    return NULL;
}

ff_source ff_timed_selfplay_source(ff_timed_games *games) {
    return (ff_source){.fill = play_in_time, .context = games};
}
