#include "arena/duel.h"
#include "arena/pairs.h"

typedef struct {
    const ff_duel_settings *settings;
    ff_tally tally;
} duel;

static ff_error *choose_pair(void *context, int64_t number, ff_pair_order *order,
                             ff_job_choice *choice) {
    (void)choice;
    const ff_duel_settings *settings = ((const duel *)context)->settings;
    const size_t openings = ff_builtin_opening_count(settings->reversi);
    order->players[1] = 1;
    order->start =
        ff_builtin_opening(settings->reversi, (settings->first_pair + (uint64_t)number) % openings);
    return NULL;
}

static ff_error *count_pair(void *context, int64_t number, const ff_played_pair *pair, bool *done) {
    (void)number;
    (void)done;
    ff_tally_add_pair(&((duel *)context)->tally,
                      (ff_outcome){.margin = pair->games[0].result.margin},
                      (ff_outcome){.margin = -pair->games[1].result.margin});
    return NULL;
}

ff_error *ff_duel(const ff_weights *a, const ff_weights *b, const ff_duel_settings *settings,
                  const ff_progress *progress, ff_tally *out) {
    /* These players are never freed, and so do not change their weights. */
    const ff_player players[2] = {{.budget.depth = settings->depth, .weights = (ff_weights *)a},
                                  {.budget.depth = settings->depth, .weights = (ff_weights *)b}};
    const ff_match match = {.players = players,
                            .player_count = 2,
                            .adjudicate = settings->adjudicate,
                            .threads = settings->threads};
    duel self = {.settings = settings};
    const ff_pair_loop loop = {.match = &match,
                               .end = (int64_t)settings->pairs,
                               .context = &self,
                               .choose = choose_pair,
                               .count = count_pair};
    FF_TRY(ff_pairs_play(&loop, progress));
    *out = self.tally;
    return ff_tally_pairs(out) < loop.end ? FF_STOPPED() : NULL;
}
