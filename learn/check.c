/* Each check plays the new weights against the last snapshot, whose Elo came the same way. Since
 * snapshots lie at doubling times, the chain stays short and its band narrow. */
#include "base/random.h"
#include "learn/run.h"
#include <math.h>

enum { DEPTH = 2, ADJUDICATE = 6, LEAST_PAIRS = 32, WORTHWHILE_PAIRS = 200, MOST_PAIRS = 5000 };
static const double share_of_time = 0.025;
static const double link_share = 0.002; /* of the whole run, for a check that later ones build on */
static const double spacing = 1.26;     /* three checks for each doubling */

double ff_check_allowance(const ff_run *run) {
    return fmax(0, share_of_time * ff_run_seconds(run) - run->check_seconds);
}

static double expected_seconds(const ff_run *run, int round) {
    const double budget = ff_run_budget(run);
    return budget > 0 ? budget : ff_run_seconds(run) * run->manifest.settings.rounds / round;
}

static bool can_afford_check(const ff_run *run) {
    const ff_round_metrics *before = &run->journal.rounds[run->checked_round];
    return ff_check_allowance(run) * before->check_pairs >= WORTHWHILE_PAIRS * before->time.check;
}

static bool snapshot_due(const ff_run *run) {
    const double anchor = run->journal.rounds[run->anchor_round].cpu_seconds;
    return ff_run_cpu(run) >= fmax(2 * anchor, 40 * run->best.cost);
}

static bool check_due(const ff_run *run, int round) {
    const double before = run->journal.rounds[run->checked_round].seconds;
    const double next = fmin(spacing * before, before + expected_seconds(run, round) / 12);
    return ff_run_seconds(run) >= next;
}

/* Plays for about `seconds`, in growing parts. */
static ff_error *duel(ff_run *run, int round, double seconds, ff_tally *total) {
    const bool reversi = run->manifest.settings.reversi;
    ff_duel_settings part = {.depth = DEPTH,
                             .adjudicate = ADJUDICATE,
                             .reversi = reversi,
                             .first_pair =
                                 ff_mix((uint64_t)round) % ff_builtin_opening_count(reversi),
                             .pairs = LEAST_PAIRS};
    const double began = ff_now();
    for (double done = 0;;) {
        ff_tally tally;
        FF_TRY(ff_ranks_duel(run->ranks, run->weights, run->anchor, &part, run->progress, &tally));
        ff_tally_merge(total, &tally);
        done += (double)part.pairs;
        const double used = ff_now() - began;
        const double more = fmin(fmin(MOST_PAIRS - done, 8 * done), (seconds - used) * done / used);
        if (!(more >= fmax(LEAST_PAIRS, done / 8))) return NULL;
        part.first_pair += part.pairs;
        part.pairs = (uint64_t)more;
    }
}

static void chain(const ff_round_metrics *anchor, const ff_tally *tally, ff_round_metrics *round) {
    /* One pair each way keeps the interval finite where all pairs ended alike. */
    ff_tally padded = *tally;
    padded.pentanomial[1]++;
    padded.pentanomial[3]++;
    const ff_estimate gain = ff_tally_figures_of(&padded).elo;
    round->check_pairs = (int)ff_tally_pairs(tally);
    round->elo = anchor->elo + gain.value;
    round->elo_low = round->elo - hypot(anchor->elo - anchor->elo_low, gain.value - gain.low);
    round->elo_high = round->elo + hypot(anchor->elo_high - anchor->elo, gain.high - gain.value);
}

ff_error *ff_check_round(ff_run *run, bool last, ff_round_metrics *round) {
    const bool snapshot = !last && (run->anchor_round == 0 || snapshot_due(run));
    const bool due = can_afford_check(run) && (snapshot || check_due(run, round->round));
    if (!last && !due) return NULL;
    const double began = ff_now();
    const double least = snapshot ? link_share * expected_seconds(run, round->round) : 0;
    ff_tally tally = {0};
    ff_error *error = duel(run, round->round, fmax(least, ff_check_allowance(run)), &tally);
    round->time.check = ff_now() - began;
    run->check_seconds += round->time.check;
    if (error && error->kind != FF_INTERRUPTED) return error;
    ff_error_free(error); /* the round is worth recording all the same */
    if (ff_tally_pairs(&tally) == 0) return NULL;
    chain(&run->journal.rounds[run->anchor_round], &tally, round);
    round->snapshot = snapshot;
    run->checked_round = round->round;
    return NULL;
}
