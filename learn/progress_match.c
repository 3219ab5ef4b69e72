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

/* Shares of the run's time. What the others leave goes to the last matches. */
#define TIME_IN_ALL 0.025
#define TIME_FOR_THE_CURVE 0.012
#define TIME_FOR_A_SNAPSHOT 0.0005 /* at least, since later figures build on its Elo */
#define TIME_FOR_THE_LAST 0.005    /* at least */

#define SPACING 1.26 /* while that is affordable, three points for each doubling of the time */
/* No snapshot is taken later in a run. Its weights would be too like the last for a short match to
 * tell them apart, and the falling step makes the last the likelier best. */
#define LATEST_SNAPSHOT 0.75
enum {
    POINTS_IN_A_RUN = 16, /* evenly spaced ones */
    LEAST_PAIRS = 16,
    LAST_PAIRS = 32,        /* at least, in the last matches */
    WORTHWHILE_PAIRS = 200, /* a shorter match decides nothing about the best weights */
    DECIDING_PAIRS = 300,   /* and in those of a run from --init */
    MOST_PAIRS = 10000,
    PART_GROWTH = 8,
    SNAPSHOT_PATIENCE = 40, /* a run lasts this many times a snapshot's cost before it takes one */
    LATEST = -1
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

static ff_error *open_start(const ff_progress_matches *matches, ff_earlier_weights *start) {
    const ff_run_record *record = matches->record;
    *start = (ff_earlier_weights){0};
    if (!has_init(matches)) return NULL;
    FF_TRY(ff_weights_open(ff_folder_file(&record->folder, FF_INIT_FILE).text, &start->weights));
    start->may_be_best = ff_trains_as(&start->weights->model, &record->manifest.model);
    return NULL;
}

static ff_error *load_snapshot(ff_progress_matches *matches, const ff_weights *latest) {
    const ff_run_record *record = matches->record;
    const ff_round_metrics *rounds = record->history.rounds;
    ff_earlier_weights *snapshot = &matches->snapshot;
    int round = ff_history_snapshot(&record->history);
    if (!round) return open_start(matches, snapshot);
    const ff_path path = ff_folder_round(&record->folder, FF_SNAPSHOT, round);
    *snapshot = (ff_earlier_weights){.weights = open_if_same(path.text, rounds[round].weights_hash),
                                     .round = round,
                                     .elo = rounds[round].over_start.elo,
                                     .may_be_best = true};
    if (snapshot->weights) return NULL;
    ff_progress_notef(matches->progress, "'%s' is damaged or missing; the Elo goes on from %s",
                      path.text, has_init(matches) ? "the start" : "the last match");
    if (has_init(matches)) return open_start(matches, snapshot);
    for (round = record->history.count; round && !rounds[round].over_start.pairs;) round--;
    *snapshot = (ff_earlier_weights){.round = round, .elo = rounds[round].over_start.elo};
    return ff_weights_copy(latest, &snapshot->weights);
}

ff_error *ff_progress_matches_start(ff_progress_matches *matches, const ff_weights *latest) {
    const ff_history *history = &matches->record->history;
    matches->seconds = 0;
    matches->last_round = 0;
    for (int number = 1; number <= history->count; number++) {
        const ff_round_metrics *round = &history->rounds[number];
        matches->seconds += round->time.check;
        if (round->over_start.pairs || round->over_reference.pairs) matches->last_round = number;
    }
    ff_weights_free(matches->snapshot.weights);
    FF_TRY(load_snapshot(matches, latest));
    const ff_round_metrics *last = ff_history_last(history);
    const bool earlier_are_best =
        matches->snapshot.may_be_best && (!last->round || last->best_round != last->round);
    matches->best_round = earlier_are_best ? last->best_round : LATEST;
    return NULL;
}

void ff_progress_matches_free(ff_progress_matches *matches) {
    ff_weights_free(matches->snapshot.weights);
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

double ff_progress_matches_reserve(const ff_progress_matches *matches) {
    const double now = ff_run_clock_read(matches->clock);
    return fmax(TIME_FOR_THE_LAST * now, TIME_IN_ALL * now - matches->seconds);
}

static double expected_run_seconds(const ff_progress_matches *matches, int round) {
    const ff_settings *settings = &matches->record->manifest.settings;
    if (settings->given[FF_SET_MINUTES]) return ff_budget_seconds(settings);
    return ff_run_clock_read(matches->clock) * settings->rounds / round;
}

static double last_point(const ff_progress_matches *matches) {
    return matches->record->history.rounds[matches->last_round].seconds;
}

/* A point is paid for by the time since the one before, so none waits for an earlier one's cost. */
static double point_seconds(const ff_progress_matches *matches) {
    return TIME_FOR_THE_CURVE * (ff_run_clock_read(matches->clock) - last_point(matches));
}

static bool affords(const ff_progress_matches *matches, int pairs) {
    return point_seconds(matches) >= pairs * matches->seconds_per_pair;
}

static bool point_is_due(const ff_progress_matches *matches, int round) {
    const double now = ff_run_clock_read(matches->clock);
    const double even_gap = expected_run_seconds(matches, round) / POINTS_IN_A_RUN;
    if (now >= last_point(matches) + even_gap) return affords(matches, LEAST_PAIRS);
    return now >= SPACING * last_point(matches) && affords(matches, WORTHWHILE_PAIRS);
}

/* Snapshots lie at doubling times. So their chain stays short, and its interval narrow. */
static bool snapshot_is_due(const ff_progress_matches *matches, const ff_match_moment *moment,
                            int round) {
    if (moment->last) return false;
    if (!matches->snapshot.round && !matches->snapshot.may_be_best) return true;
    const double before = matches->record->history.rounds[matches->snapshot.round].cpu_seconds;
    const double latest = LATEST_SNAPSHOT * expected_run_seconds(matches, round);
    return moment->cpu_seconds >= fmax(2 * before, SNAPSHOT_PATIENCE * moment->snapshot_cost) &&
           ff_run_clock_read(matches->clock) <= latest;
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
static ff_error *play_for(ff_progress_matches *matches, ff_duel_order order, double seconds,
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
        matches->seconds_per_pair = used / done;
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

/* The matches at one point of the run. */
typedef struct {
    ff_progress_matches *matches;
    const ff_weights *latest;
    ff_round_metrics *round;
    int least_pairs;   /* against earlier weights */
    double least_lead; /* in those that decide; INFINITY before the first */
} point;

/* The user's start has to be beaten. But training seldom makes a run's own weights worse, while a
 * short match often says so. Against a snapshot, the latest get the benefit of the doubt. */
static double lead_over(const ff_earlier_weights *earlier, ff_estimate gain) {
    return earlier->round ? gain.high : gain.value;
}

static ff_error *play_earlier(point *self, const ff_earlier_weights *earlier, double seconds) {
    ff_progress_matches *matches = self->matches;
    const size_t openings = ff_builtin_opening_count(matches->record->manifest.settings.reversi);
    ff_duel_order order = {.player = self->latest, .opponent = earlier->weights};
    order.settings.pairs = (uint64_t)self->least_pairs;
    order.settings.first_pair = ff_mix((uint64_t)self->round->round) % openings;
    ff_measured_elo gain = {0};
    FF_TRY(play_for(matches, order, seconds, &gain));
    if (gain.pairs) self->round->over_start = chain(earlier->elo, gain);
    const bool decides = earlier->may_be_best && gain.pairs >= WORTHWHILE_PAIRS;
    const double lead = lead_over(earlier, gain.elo);
    if (!decides || lead >= self->least_lead) return NULL;
    self->least_lead = lead;
    matches->best_round = lead > 0 ? LATEST : earlier->round;
    return NULL;
}

static ff_error *play_reference(const point *self, int pairs, double seconds) {
    ff_progress_matches *matches = self->matches;
    const ff_duel_order order = {
        .player = self->latest, .opponent = matches->reference, .settings.pairs = (uint64_t)pairs};
    return matches->reference ? play_for(matches, order, seconds, &self->round->over_reference)
                              : NULL;
}

static ff_error *take_snapshot(const point *self) {
    ff_earlier_weights *snapshot = &self->matches->snapshot;
    ff_weights_free(snapshot->weights);
    *snapshot = (ff_earlier_weights){
        .round = self->round->round, .elo = self->round->over_start.elo, .may_be_best = true};
    self->round->snapshot = true;
    return ff_weights_copy(self->latest, &snapshot->weights);
}

static ff_error *play_on_the_way(point *self, bool for_snapshot, double seconds) {
    ff_progress_matches *matches = self->matches;
    const bool behind = matches->best_round != LATEST;
    if (matches->reference && !for_snapshot && !behind)
        return play_reference(self, LEAST_PAIRS, seconds);
    const double each = matches->reference ? seconds / 2 : seconds;
    const double least =
        for_snapshot && !behind
            ? TIME_FOR_A_SNAPSHOT * expected_run_seconds(matches, self->round->round)
            : 0;
    FF_TRY(play_earlier(self, &matches->snapshot, fmax(each, least)));
    FF_TRY(play_reference(self, LEAST_PAIRS, behind ? each : seconds));
    const bool leads = matches->best_round == LATEST && self->round->over_start.pairs;
    return for_snapshot && leads ? take_snapshot(self) : NULL;
}

/* A run from --init ends with a match against those very weights, and not by a chain. */
static ff_error *play_last(point *self, double seconds) {
    ff_progress_matches *matches = self->matches;
    const bool start_too = has_init(matches) && matches->snapshot.round;
    const double each = seconds / (1 + start_too + (matches->reference != NULL));
    self->least_pairs = has_init(matches) ? DECIDING_PAIRS : LAST_PAIRS;
    if (!self->round->snapshot) FF_TRY(play_earlier(self, &matches->snapshot, each));
    if (start_too) {
        ff_earlier_weights start;
        ff_error *error = open_start(matches, &start);
        if (!error) error = play_earlier(self, &start, each);
        ff_weights_free(start.weights);
        FF_TRY(error);
    }
    return play_reference(self, LAST_PAIRS, each);
}

ff_error *ff_progress_matches_play(ff_progress_matches *matches, const ff_weights *latest,
                                   const ff_match_moment *moment, ff_round_metrics *round) {
    if (moment->last || point_is_due(matches, round->round)) {
        const double began = ff_run_clock_read(matches->clock);
        const double seconds =
            moment->last ? ff_progress_matches_reserve(matches) : point_seconds(matches);
        const bool for_snapshot = snapshot_is_due(matches, moment, round->round);
        point self = {.matches = matches,
                      .latest = latest,
                      .round = round,
                      .least_pairs = LEAST_PAIRS,
                      .least_lead = INFINITY};
        FF_TRY(seek_reference(matches));
        FF_TRY(moment->last ? play_last(&self, seconds)
                            : play_on_the_way(&self, for_snapshot, seconds));
        const double taken = ff_run_clock_read(matches->clock) - began;
        round->time.check += taken;
        matches->seconds += taken;
    }
    if (round->over_start.pairs || round->over_reference.pairs) matches->last_round = round->round;
    round->best_round = matches->best_round == LATEST ? round->round : matches->best_round;
    return NULL;
}
