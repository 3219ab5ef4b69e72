#include "learn/progress_match.h"
#include "base/random.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include "learn/budget.h"
#include "learn/settings/define.h"
#include <math.h>

/* With the openings, these define the Elo over the reference. They may never change. */
#define REFERENCE_HASH 0xfe956747f53f2c8eU
#define REFERENCE_MODEL "network"
enum { DEPTH = 2, ADJUDICATE = 6 };

/* Shares of the run's time. What the matches on the way leave goes to the last. */
#define TIME_IN_ALL 0.025
#define TIME_ON_THE_WAY 0.015
#define TIME_FOR_A_SNAPSHOT 0.001 /* at least, since later figures build on its Elo */

#define SPACING 1.26 /* three matches for each doubling of the time */
/* A run's last weights lose their place only if they are surely weaker than this. */
#define TOLERATED_ELO (-10)
enum {
    FEWEST_IN_A_RUN = 12,
    LEAST_PAIRS = 32,
    WORTHWHILE_PAIRS = 200,
    DECIDING_PAIRS = 300, /* at least, on whether a run has beaten its init weights */
    MOST_PAIRS = 10000,
    PART_GROWTH = 8,
    SNAPSHOT_PATIENCE = 40 /* a run lasts this many times a snapshot's cost before it takes one */
};

static bool has_init(const ff_progress_matches *matches) {
    return matches->record->manifest.init_hash;
}

static ff_weights *open_if_same(const char *name, uint64_t hash) {
    ff_weights *weights = NULL;
    ff_error_free(ff_weights_open(name, &weights));
    if (weights && ff_weights_hash(weights) == hash) return weights;
    ff_weights_free(weights);
    return NULL;
}

static ff_error *load_snapshot(ff_progress_matches *matches, const ff_weights *latest) {
    const ff_run_record *record = matches->record;
    const int round = ff_history_snapshot(&record->history);
    if (!round) return NULL;
    const ff_path path = ff_folder_round(&record->folder, FF_SNAPSHOT, round);
    const uint64_t hash = ff_run_weights_hash(record, round);
    ff_weights *found = open_if_same(path.text, hash);
    if (!found) found = open_if_same(ff_folder_file(&record->folder, FF_BEST_FILE).text, hash);
    if (found) {
        ff_weights_free(matches->snapshot);
        matches->snapshot = found;
        matches->snapshot_round = round;
        return NULL;
    }
    ff_progress_notef(matches->progress, "'%s' is damaged or missing; the Elo goes on from %s",
                      path.text, has_init(matches) ? "the start" : "the last match");
    if (has_init(matches)) return NULL;
    matches->snapshot_round = matches->last_round;
    return ff_weights_copy(latest, &matches->snapshot);
}

ff_error *ff_progress_matches_start(ff_progress_matches *matches, const ff_weights *latest) {
    const ff_run_record *record = matches->record;
    for (int round = 1; round <= record->history.count; round++) {
        matches->seconds += record->history.rounds[round].time.check;
        if (record->history.rounds[round].over_start.pairs) matches->last_round = round;
    }
    if (has_init(matches)) {
        const ff_path path = ff_folder_file(&record->folder, FF_INIT_FILE);
        FF_TRY(record->history.count ? ff_weights_open(path.text, &matches->snapshot)
                                     : ff_weights_copy(latest, &matches->snapshot));
        matches->start_may_be_best =
            ff_trains_as(&matches->snapshot->model, &record->manifest.model);
    }
    return load_snapshot(matches, latest);
}

void ff_progress_matches_free(ff_progress_matches *matches) {
    ff_weights_free(matches->snapshot);
    ff_weights_free(matches->reference);
}

static ff_error *seek_reference(ff_progress_matches *matches) {
    if (matches->reference_sought) return NULL;
    matches->reference_sought = true;
    ff_model model;
    FF_TRY(ff_model_open(REFERENCE_MODEL, &model));
    const bool fits = ff_weights_memory(&model) <= matches->spare_memory;
    if (fits) matches->reference = open_if_same(FF_REFERENCE_NAME, REFERENCE_HASH);
    if (matches->reference) return NULL;
    ff_progress_notef(matches->progress, "there is no Elo against " FF_REFERENCE_NAME ", since %s",
                      fits ? "that shipped evaluator was not found; set FLIPFORGE_WEIGHTS_DIR to "
                             "the folder of " FF_REFERENCE_NAME ".h5"
                           : "--memory leaves no room for that evaluator");
    return NULL;
}

static double allowance(const ff_progress_matches *matches, double share) {
    return fmax(0, share * ff_run_clock_read(matches->clock) - matches->seconds);
}

double ff_progress_matches_reserve(const ff_progress_matches *matches) {
    return allowance(matches, TIME_IN_ALL);
}

static double expected_run_seconds(const ff_progress_matches *matches, int round) {
    const ff_settings *settings = &matches->record->manifest.settings;
    if (settings->given[FF_SET_MINUTES]) return ff_budget_seconds(settings);
    return ff_run_clock_read(matches->clock) * settings->rounds / round;
}

static bool is_affordable(const ff_progress_matches *matches) {
    const ff_round_metrics *before = &matches->record->history.rounds[matches->last_round];
    const double pairs = before->over_start.pairs + before->over_reference.pairs;
    return allowance(matches, TIME_ON_THE_WAY) * pairs >= 2 * WORTHWHILE_PAIRS * before->time.check;
}

static bool is_due(const ff_progress_matches *matches, int round) {
    const double before = matches->record->history.rounds[matches->last_round].seconds;
    const double longest_gap = expected_run_seconds(matches, round) / FEWEST_IN_A_RUN;
    return ff_run_clock_read(matches->clock) >= fmin(SPACING * before, before + longest_gap);
}

/* From zero weights, snapshots lie at doubling times. So their chain stays short, and its band
 * narrow. From init weights, only those that have beaten the last snapshot become one. */
static bool snapshot_is_due(const ff_progress_matches *matches, const ff_match_moment *moment) {
    if (moment->last || has_init(matches)) return false;
    const double before = matches->record->history.rounds[matches->snapshot_round].cpu_seconds;
    return !matches->snapshot_round ||
           moment->cpu_seconds >= fmax(2 * before, SNAPSHOT_PATIENCE * moment->snapshot_cost);
}

static ff_measured_elo measure(const ff_tally *tally) {
    /* One pair each way keeps the interval finite where all pairs ended alike. */
    ff_tally padded = *tally;
    padded.pentanomial[1]++;
    padded.pentanomial[3]++;
    return (ff_measured_elo){.pairs = (int)ff_tally_pairs(tally),
                             .elo = ff_tally_figures_of(&padded).elo};
}

/* Plays the order's pairs, and then growing parts until about `seconds` have passed. */
static ff_error *play_for(const ff_progress_matches *matches, ff_duel_order order, double seconds,
                          ff_measured_elo *out) {
    order.settings.depth = DEPTH;
    order.settings.adjudicate = ADJUDICATE;
    order.settings.reversi = matches->record->manifest.settings.reversi;
    const double began = ff_run_clock_read(matches->clock);
    ff_tally total = {0};
    for (double part = (double)order.settings.pairs, done = 0;
         part >= fmax(LEAST_PAIRS, done / PART_GROWTH);) {
        order.settings.pairs = (uint64_t)part;
        ff_tally tally;
        ff_error *error = ff_ranks_duel(matches->ranks, &order, matches->progress, &tally);
        if (error && error->kind != FF_INTERRUPTED) return error;
        ff_error_free(error);
        if (error) break;
        ff_tally_merge(&total, &tally);
        order.settings.first_pair += order.settings.pairs;
        done += (double)order.settings.pairs;
        const double used = ff_run_clock_read(matches->clock) - began;
        part = fmin(fmin(MOST_PAIRS - done, PART_GROWTH * done), (seconds - used) * done / used);
    }
    *out = measure(&total);
    return NULL;
}

static ff_measured_elo chain(ff_estimate base, ff_measured_elo gain) {
    const double value = base.value + gain.elo.value;
    const double below = hypot(base.value - base.low, gain.elo.value - gain.elo.low);
    const double above = hypot(base.high - base.value, gain.elo.high - gain.elo.value);
    return (ff_measured_elo){.pairs = gain.pairs,
                             .elo = {.value = value, .low = value - below, .high = value + above}};
}

/* The match that decides on the best weights gets the larger part of the time. */
static ff_error *play_both(ff_progress_matches *matches, const ff_weights *latest, bool last,
                           ff_round_metrics *round, ff_measured_elo *gain) {
    const bool decides = last && has_init(matches);
    const double seconds = allowance(matches, last ? TIME_IN_ALL : TIME_ON_THE_WAY);
    const double end = ff_run_clock_read(matches->clock) + seconds;
    FF_TRY(seek_reference(matches));
    double share = has_init(matches) ? 2.0 / 3 : 1.0 / 3;
    if (!matches->reference) share = 1;
    const double least =
        round->snapshot ? TIME_FOR_A_SNAPSHOT * expected_run_seconds(matches, round->round) : 0;
    const size_t openings = ff_builtin_opening_count(matches->record->manifest.settings.reversi);
    ff_duel_order order = {.player = latest, .opponent = matches->snapshot};
    order.settings.pairs = decides ? DECIDING_PAIRS : LEAST_PAIRS;
    order.settings.first_pair = ff_mix((uint64_t)round->round) % openings;
    FF_TRY(play_for(matches, order, fmax(least, share * seconds), gain));
    if (!matches->reference) return NULL;
    order = (ff_duel_order){
        .player = latest, .opponent = matches->reference, .settings.pairs = LEAST_PAIRS};
    return play_for(matches, order, end - ff_run_clock_read(matches->clock),
                    &round->over_reference);
}

/* A falling step makes the last weights the likeliest best, so a noisy match does not unseat them.
 * But weights that somebody gave must be beaten beyond doubt. */
static void choose_best(const ff_progress_matches *matches, bool last, ff_measured_elo gain,
                        ff_round_metrics *round) {
    const bool weaker = gain.pairs >= WORTHWHILE_PAIRS && gain.elo.high < TOLERATED_ELO;
    bool is_best = !(last && weaker && matches->snapshot_round);
    if (has_init(matches)) {
        const bool beats_start = gain.pairs && round->over_start.elo.low > 0;
        round->snapshot = beats_start && (gain.elo.low > 0 || (last && !weaker));
        is_best = round->snapshot || (!matches->snapshot_round && !matches->start_may_be_best);
    }
    round->best_round = is_best ? round->round : matches->snapshot_round;
}

ff_error *ff_progress_matches_play(ff_progress_matches *matches, const ff_weights *latest,
                                   const ff_match_moment *moment, ff_round_metrics *round) {
    const bool snapshot = snapshot_is_due(matches, moment);
    ff_measured_elo gain = {0};
    if (moment->last || (is_affordable(matches) && (snapshot || is_due(matches, round->round)))) {
        const double began = ff_run_clock_read(matches->clock);
        round->snapshot = snapshot;
        FF_TRY(play_both(matches, latest, moment->last, round, &gain));
        const double taken = ff_run_clock_read(matches->clock) - began;
        round->time.check += taken;
        matches->seconds += taken;
    }
    if (gain.pairs) {
        const ff_round_metrics *base = &matches->record->history.rounds[matches->snapshot_round];
        round->over_start = chain(base->over_start.elo, gain);
        matches->last_round = round->round;
    }
    round->snapshot &= gain.pairs > 0;
    choose_best(matches, moment->last, gain, round);
    if (!round->snapshot) return NULL;
    ff_weights_free(matches->snapshot);
    matches->snapshot = NULL;
    matches->snapshot_round = round->round;
    return ff_weights_copy(latest, &matches->snapshot);
}
