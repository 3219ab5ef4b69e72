#include "arena/match.h"
#include "arena/referee.h"
#include "arena/saved/folder.h"
#include "arena/stats/ratings.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include <inttypes.h>

enum {
    WAITING_PER_THREAD = 64, /* how far the threads may run ahead of the pair to be counted next */
    FORFEITS_NOTED = 20
};

typedef struct {
    const ff_match *match;
    const ff_progress *progress;
    const ff_match_watcher *watcher;
    double began; /* as if the earlier sittings had come just before this one */
    atomic_bool over;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t counted;
    ff_standings *standings;
    ff_store store;
    int64_t next;            /* the first pair that no thread has taken */
    ff_saved_pair **waiting; /* played but not counted, by number modulo `window` */
    int64_t window;
    int playing; /* threads */
} run;

static void note_forfeits(const run *self, int64_t first) {
    const ff_standings *standings = self->standings;
    for (int64_t i = first; i < standings->forfeit_count && i <= FORFEITS_NOTED; i++) {
        const ff_forfeit *forfeit = &standings->forfeits[i];
        char line[512];
        snprintf(line, sizeof line, "game %" PRId64 ": %s forfeits (%s): %s", forfeit->game,
                 self->match->players[forfeit->player].name, ff_fault_name(forfeit->fault),
                 forfeit->detail);
        ff_progress_note(self->progress,
                         i < FORFEITS_NOTED ? line : "further forfeits are only counted");
    }
}

/* Counts and saves the waiting pairs whose turn has come. */
static ff_error *count_pairs(run *self) {
    ff_standings *standings = self->standings;
    while (!ff_standings_finished(standings) && self->waiting[standings->pairs % self->window]) {
        FF_SCOPED ff_saved_pair *pair = self->waiting[standings->pairs % self->window];
        self->waiting[standings->pairs % self->window] = NULL;
        const int64_t forfeits = standings->forfeit_count;
        standings->wall_seconds = pair->wall_seconds = ff_now() - self->began;
        if (self->match->folder) FF_TRY(ff_store_add(&self->store, pair));
        FF_TRY(ff_standings_add(standings, self->match, &pair->result));
        note_forfeits(self, forfeits);
        if (self->watcher) self->watcher->update(self->watcher->context, standings);
    }
    return NULL;
}

static ff_error *hand_in(run *self, ff_saved_pair *pair) {
    pthread_mutex_lock(&self->lock);
    self->waiting[pair->number % self->window] = pair;
    ff_error *error = atomic_load(&self->over) ? NULL : count_pairs(self);
    if (error || ff_standings_finished(self->standings)) atomic_store(&self->over, true);
    pthread_cond_broadcast(&self->counted);
    pthread_mutex_unlock(&self->lock);
    return error;
}

/* The next pair to play, or -1 if there is none. */
static int64_t take_pair(run *self) {
    pthread_mutex_lock(&self->lock);
    while (!atomic_load(&self->over) && self->next >= self->standings->pairs + self->window)
        pthread_cond_wait(&self->counted, &self->lock);
    const bool more = !atomic_load(&self->over) && self->next < self->standings->scheduled;
    const int64_t number = more ? self->next++ : -1;
    pthread_mutex_unlock(&self->lock);
    return number;
}

static bool play_pair(const run *self, const ff_referee *referee, ff_seat *seats,
                      ff_saved_pair *pair) {
    const ff_openings *openings = self->match->openings;
    const int pairings = self->standings->pairing_count;
    const ff_pairing *pairing = &self->standings->pairings[pair->number % pairings];
    const ff_game *opening = &openings->games[(size_t)(pair->number / pairings) % openings->count];
    ff_seat *const order[3] = {&seats[pairing->first], &seats[pairing->second],
                               &seats[pairing->first]};
    for (int game = 0; game < 2; game++) {
        ff_played_game record;
        if (!ff_referee_play(referee, order + game, opening, &record)) return false;
        pair->result.games[game] = record.result;
        if (self->match->folder) ff_record_ggf(&record, NULL, pair->ggf[game]);
    }
    return true;
}

static ff_error *play_pairs(run *self, const ff_referee *referee, ff_seat *seats) {
    for (int64_t number = 0; (number = take_pair(self)) >= 0;) {
        ff_saved_pair *pair = malloc(sizeof *pair);
        if (!pair) return FF_NO_MEMORY();
        pair->number = number;
        if (play_pair(self, referee, seats, pair))
            FF_TRY(hand_in(self, pair));
        else
            free(pair);
    }
    return NULL;
}

static ff_error *play(run *self) {
    const ff_match *match = self->match;
    ff_seat seats[FF_MAX_PLAYERS] = {0};
    ff_referee referee = {
        .adjudicate = match->adjudicate, .play_out = match->folder, .stop = &self->over};
    ff_error *error = ff_search_new(NULL, match->adjudicate > 14 ? 20 : 14, 1, &referee.solver);
    for (int i = 0; i < match->player_count && !error; i++)
        error = ff_seat_open(&seats[i], &match->players[i], match->timeout, &self->over);
    if (!error) error = play_pairs(self, &referee, seats);
    if (error) atomic_store(&self->over, true);
    for (int i = 0; i < match->player_count; i++) ff_seat_close(&seats[i]);
    if (referee.solver) ff_search_free(referee.solver);
    return error;
}

/* Passes a request to stop on to the games in progress. A signal handler can wake no thread, so
 * this one looks for itself. */
static void supervise(run *self) {
    pthread_mutex_lock(&self->lock);
    while (self->playing) {
        if (ff_progress_stopped(self->progress)) atomic_store(&self->over, true);
        pthread_cond_broadcast(&self->counted);
        pthread_mutex_unlock(&self->lock);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
}

static ff_error *work(void *context, int thread) {
    run *self = context;
    if (thread == 0) {
        supervise(self);
        return NULL;
    }
    ff_error *error = play(self);
    pthread_mutex_lock(&self->lock);
    self->playing--;
    pthread_mutex_unlock(&self->lock);
    return error;
}

static ff_error *play_schedule(run *self) {
    self->next = self->standings->pairs;
    self->began -= self->standings->wall_seconds;
    const int64_t left = self->standings->scheduled - self->next;
    const int most = self->match->threads - (self->match->threads == FF_MAX_THREADS);
    self->playing = left < most ? (int)left : most;
    self->window = WAITING_PER_THREAD * self->playing;
    self->waiting = calloc((size_t)self->window, sizeof(ff_saved_pair *));
    if (!self->waiting) return FF_NO_MEMORY();
    ff_error *error = ff_parallel(self->playing + 1, work, self);
    for (int64_t i = 0; i < self->window; i++) free(self->waiting[i]);
    free(self->waiting);
    self->standings->wall_seconds = ff_now() - self->began;
    return error;
}

/* GTP can send an opening only as moves from the standard start. */
static ff_error *check_starts(const ff_match *match) {
    const ff_openings *openings = match->openings;
    for (int i = 0; i < match->player_count; i++) {
        if (match->players[i].kind != FF_PLAYER_GTP) continue;
        for (size_t k = 0; k < openings->count; k++)
            if (!ff_board_equal(openings->games[k].start, FF_START) ||
                openings->games[k].start_colour != FF_BLACK)
                return FF_USAGE("%s speaks GTP, which cannot set up a board; use openings that are "
                                "moves from the standard start",
                                match->players[i].name);
    }
    return NULL;
}

static ff_error *run_match(run *self) {
    const ff_match *match = self->match;
    FF_TRY(check_starts(match));
    FF_TRY(ff_standings_new(match, &self->standings));
    if (match->folder) FF_TRY(ff_store_open(&self->store, match, self->standings, self->progress));
    if (!ff_standings_finished(self->standings)) FF_TRY(play_schedule(self));
    FF_TRY(ff_standings_rate(self->standings, match->player_count));
    return match->folder ? ff_store_finish(&self->store, match, self->standings) : NULL;
}

ff_error *ff_match_run(const ff_match *match, const ff_progress *progress,
                       const ff_match_watcher *watcher, ff_standings **out) {
    run self = {.match = match,
                .progress = progress,
                .watcher = watcher,
                .began = ff_now(),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .counted = PTHREAD_COND_INITIALIZER};
    ff_error *error = run_match(&self);
    ff_store_close(&self.store);
    if (error) ff_standings_free(self.standings);
    *out = error ? NULL : self.standings;
    return error;
}
