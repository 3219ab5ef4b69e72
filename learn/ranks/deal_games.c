/* Rank 0's side of a job of games: it deals out spans, plays some itself, and puts the results in
 * order. */
#include "base/threads.h"
#include "exchange/weights_file.h"
#include "learn/background.h"
#include "learn/ranks/protocol.h"
#include <stdlib.h>
#include <string.h>

/* A span lasts some hundredths of a second, so games soon make way for training, and the reverse.
 */
enum { MOST_GAMES_PER_THREAD = 256 };

typedef struct early_span {
    struct early_span *next;
    ff_span span;
    ff_positions rows;
} early_span;

typedef struct {
    ff_ranks *ranks;
    ff_games_job job;
    const ff_weights *player, *opponent;
    const ff_progress *progress;
    uint64_t end;
    pthread_mutex_t lock;     /* guards the rest */
    uint64_t dealt, appended; /* the numbers of the next games */
    early_span *early;        /* that ended before an earlier one, in order */
    ff_positions *out;
    ff_tally tally;
    ff_error *error;
} dealer;

ff_error *ff_games_piece_play(ff_games_piece *piece) {
    const ff_games_job *job = piece->job;
    if (job->kind == FF_SELFPLAY_JOB)
        return ff_selfplay(piece->player, &job->play, piece->span.first, piece->span.count,
                           piece->threads, piece->progress, &piece->rows);
    ff_duel_settings duel = job->duel;
    duel.first_pair = piece->span.first;
    duel.pairs = piece->span.count;
    duel.threads = piece->threads;
    return ff_duel(piece->player, piece->opponent, &duel, piece->progress, &piece->tally);
}

/* Spans shrink towards the end, so that all finish together. An empty one is the end. */
static ff_span deal(dealer *self, int threads) {
    pthread_mutex_lock(&self->lock);
    const uint64_t left = self->error ? 0 : self->end - self->dealt;
    uint64_t each = left / (2 * (uint64_t)self->ranks->all_threads) + 1;
    if (each > MOST_GAMES_PER_THREAD) each = MOST_GAMES_PER_THREAD;
    ff_span span = {.first = self->dealt, .count = each * (uint64_t)threads};
    if (span.count > left) span.count = left;
    self->dealt += span.count;
    pthread_mutex_unlock(&self->lock);
    return span;
}

static ff_error *append_in_order(dealer *self, ff_span span, ff_positions rows) {
    early_span *added = malloc(sizeof *added);
    if (!added) {
        free(rows.rows);
        return FF_NO_MEMORY();
    }
    early_span **place = &self->early;
    while (*place && (*place)->span.first < span.first) place = &(*place)->next;
    *added = (early_span){.next = *place, .span = span, .rows = rows};
    *place = added;
    while (self->early && self->early->span.first == self->appended) {
        early_span *first = self->early;
        ff_positions *out = self->out;
        if (!ff_positions_reserve(out, first->rows.count)) return FF_NO_MEMORY();
        if (first->rows.count)
            memcpy(out->rows + out->count, first->rows.rows, first->rows.count * sizeof *out->rows);
        out->count += first->rows.count;
        self->appended += first->span.count;
        self->early = first->next;
        free(first->rows.rows);
        free(first);
    }
    return NULL;
}

/* Takes over the piece's rows, and `error`. */
static void hand_in(dealer *self, const ff_games_piece *piece, ff_error *error) {
    pthread_mutex_lock(&self->lock);
    ff_tally_merge(&self->tally, &piece->tally);
    if (error)
        free(piece->rows.rows);
    else
        error = append_in_order(self, piece->span, piece->rows);
    if (self->error)
        ff_error_free(error);
    else
        self->error = error;
    pthread_mutex_unlock(&self->lock);
}

static ff_error *play_own_spans(void *context) {
    dealer *self = context;
    while (true) {
        ff_games_piece piece = {.job = &self->job,
                                .player = self->player,
                                .opponent = self->opponent,
                                .threads = ff_ranks_free_threads(self->ranks),
                                .progress = self->progress};
        piece.span = deal(self, piece.threads);
        if (!piece.span.count) return NULL;
        hand_in(self, &piece, ff_games_piece_play(&piece));
    }
}

static ff_error *take_results(dealer *self, int rank, const ff_games_report *report) {
    ff_games_piece piece = {.span = report->played, .tally = report->tally};
    if (!ff_positions_reserve(&piece.rows, report->rows)) return FF_NO_MEMORY();
    piece.rows.count = report->rows;
    ff_receive(FF_JOBS_CHANNEL, rank, piece.rows.rows, report->rows * sizeof(ff_position));
    hand_in(self, &piece, ff_failure_error(&report->failure, rank));
    return NULL;
}

static void tell_to_stop(const ff_ranks *ranks) {
    for (int rank = 1; rank < ranks->world.size; rank++) ff_send(FF_STOP_CHANNEL, rank, NULL, 0);
}

static ff_error *answer_others(dealer *self) {
    ff_ranks *ranks = self->ranks;
    bool told = false;
    for (int busy = ranks->world.size - 1; busy > 0;) {
        if (!told && ff_progress_stopped(self->progress)) {
            tell_to_stop(ranks);
            told = true;
        }
        const int rank = ff_waiting_sender(FF_JOBS_CHANNEL);
        if (rank < 0) {
            ff_nap();
            continue;
        }
        ff_games_report report;
        ff_receive(FF_JOBS_CHANNEL, rank, &report, sizeof report);
        ranks->others_cpu += report.cpu;
        if (report.kind == FF_IS_DONE) busy--;
        if (report.kind == FF_HAS_PLAYED) FF_TRY(take_results(self, rank, &report));
        if (report.kind != FF_WANTS_GAMES) continue;
        const ff_span span = deal(self, report.threads);
        ff_send(FF_JOBS_CHANNEL, rank, &span, sizeof span);
    }
    if (!told) tell_to_stop(ranks);
    return NULL;
}

static void offer_weights(dealer *self, int place, uint64_t hash) {
    self->job.new_weights[place] = self->ranks->sent_weights[place] != hash;
    self->ranks->sent_weights[place] = hash;
}

/* Two opponents take turns, so a new one replaces the one that did not play last. */
static void offer_opponent(dealer *self) {
    ff_ranks *ranks = self->ranks;
    const uint64_t hash = ff_weights_hash(self->opponent);
    if (!ranks->last_opponent || ranks->sent_weights[ranks->last_opponent] != hash)
        ranks->last_opponent = ranks->last_opponent == 1 ? 2 : 1;
    self->job.opponent = ranks->last_opponent;
    offer_weights(self, self->job.opponent, hash);
}

static void announce(dealer *self) {
    ff_games_job *job = &self->job;
    job->opponent = FF_NO_OPPONENT;
    offer_weights(self, 0, ff_weights_hash(self->player));
    if (self->opponent) offer_opponent(self);
    const ff_openings *openings = job->play.openings;
    if (openings && ff_openings_hash(openings) != self->ranks->sent_openings) {
        self->ranks->sent_openings = ff_openings_hash(openings);
        job->new_openings = openings->count;
    }
    ff_broadcast(FF_JOBS_CHANNEL, job, sizeof *job);
    if (job->new_weights[0]) ff_send_weights(self->player);
    if (self->opponent && job->new_weights[job->opponent]) ff_send_weights(self->opponent);
    if (openings && job->new_openings)
        ff_broadcast(FF_JOBS_CHANNEL, openings->games, openings->count * sizeof(ff_game));
}

static ff_error *run_job(dealer *self, ff_span games) {
    self->dealt = games.first;
    self->appended = games.first;
    self->end = games.first + games.count;
    pthread_mutex_init(&self->lock, NULL);
    ff_error *error = NULL;
    if (self->ranks->world.size == 1) {
        error = play_own_spans(self);
    } else {
        announce(self);
        ff_background own = {0};
        ff_background_start(&own, play_own_spans, self);
        error = answer_others(self);
        self->ranks->broken = error != NULL;
        error = ff_background_wait(&own, error);
    }
    while (self->early) {
        early_span *first = self->early;
        self->early = first->next;
        free(first->rows.rows);
        free(first);
    }
    pthread_mutex_destroy(&self->lock);
    if (error) ff_error_free(self->error);
    return error ? error : self->error;
}

ff_error *ff_ranks_selfplay(ff_ranks *ranks, const ff_games_order *order,
                            const ff_progress *progress, ff_positions *out) {
    if (ranks->world.size == 1 && !order->beside_training)
        return ff_selfplay(order->weights, &order->settings, order->games.first, order->games.count,
                           ranks->threads, progress, out);
    dealer self = {.ranks = ranks,
                   .job = {.kind = FF_SELFPLAY_JOB, .play = order->settings},
                   .player = order->weights,
                   .progress = progress,
                   .out = out};
    return run_job(&self, order->games);
}

ff_error *ff_ranks_duel(ff_ranks *ranks, const ff_duel_order *order, const ff_progress *progress,
                        ff_tally *out) {
    ff_duel_settings settings = order->settings;
    settings.threads = ranks->threads;
    if (ranks->world.size == 1)
        return ff_duel(order->player, order->opponent, &settings, progress, out);
    ff_positions none = {0};
    dealer self = {.ranks = ranks,
                   .job = {.kind = FF_DUEL_JOB, .duel = settings},
                   .player = order->player,
                   .opponent = order->opponent,
                   .progress = progress,
                   .out = &none};
    ff_error *error =
        run_job(&self, (ff_span){.first = settings.first_pair, .count = settings.pairs});
    free(none.rows);
    *out = self.tally;
    return error;
}
