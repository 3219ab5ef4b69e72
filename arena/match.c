#include "arena/match.h"
#include "arena/referee.h"
#include "arena/saved/folder.h"
#include "arena/saved/result.h"
#include "base/clock.h"
#include "base/jobs.h"
#include <inttypes.h>

enum { FORFEITS_NOTED = 20 };

/* One call's part of a match. */
typedef struct {
    const ff_match *match;
    const ff_progress *progress;
    const ff_match_watcher *watcher;
    double began; /* as if the earlier sittings had come just before this one */
    ff_standings *standings;
    ff_match_folder folder;
} sitting;

/* What one thread plays with. */
typedef struct {
    ff_referee referee;
    ff_seat seats[FF_MAX_PLAYERS];
} table;

static ff_error *open_table(void *context, void *worker, const atomic_bool *stop) {
    const ff_match *match = ((const sitting *)context)->match;
    table *own = worker;
    for (int i = 0; i < match->player_count; i++)
        FF_TRY(ff_seat_open(&own->seats[i], &match->players[i], match->timeout, stop));
    return ff_referee_open(&own->referee, match->adjudicate, stop);
}

static void close_table(void *worker) {
    table *own = worker;
    for (int i = 0; i < FF_MAX_PLAYERS; i++) ff_seat_close(&own->seats[i]);
    ff_referee_close(&own->referee);
}

static ff_error *play_pair(void *context, void *worker, int64_t number, void *result) {
    const sitting *self = context;
    table *own = worker;
    ff_saved_pair *pair = result;
    const ff_openings *openings = self->match->openings;
    const int pairings = self->standings->pairing_count;
    const ff_pairing *pairing = &self->standings->pairings[number % pairings];
    const ff_game *opening = &openings->games[(size_t)(number / pairings) % openings->count];
    pair->number = number;
    ff_referee_play_pair(&own->referee, &own->seats[pairing->first], &own->seats[pairing->second],
                         opening, &pair->result, self->match->folder ? pair->ggf : NULL);
    return NULL;
}

static void note_forfeits(const sitting *self, int64_t first) {
    const ff_standings *standings = self->standings;
    for (int64_t i = first; i < standings->forfeit_count && i < FORFEITS_NOTED; i++) {
        const ff_forfeit *forfeit = &standings->forfeits[i];
        ff_progress_notef(self->progress, "game %" PRId64 ": %s forfeits (%s): %s", forfeit->game,
                          self->match->players[forfeit->player].name, ff_fault_name(forfeit->fault),
                          forfeit->detail);
    }
    if (first <= FORFEITS_NOTED && standings->forfeit_count > FORFEITS_NOTED)
        ff_progress_note(self->progress, "further forfeits are only counted");
}

static ff_error *count_pair(void *context, int64_t number, const void *result, bool *done) {
    (void)number;
    sitting *self = context;
    const ff_saved_pair *pair = result;
    ff_standings *standings = self->standings;
    const int64_t forfeits = standings->forfeit_count;
    standings->wall_seconds = ff_now() - self->began;
    if (self->match->folder)
        FF_TRY(ff_match_folder_add(&self->folder, pair, standings->wall_seconds));
    FF_TRY(ff_standings_add(standings, self->match, &pair->result));
    note_forfeits(self, forfeits);
    /* Only a new fault stops a match, so one that is resumed goes on if the cause has gone. */
    if (standings->forfeit_count > forfeits) ff_standings_judge_faults(standings, self->match);
    if (self->watcher) self->watcher->update(self->watcher->context, standings);
    *done = standings->has_faulty_player || ff_standings_played_out(standings);
    return NULL;
}

static ff_error *play_schedule(sitting *self) {
    const ff_jobs jobs = {.first = self->standings->pairs,
                          .end = self->standings->scheduled,
                          .threads = self->match->threads,
                          .context = self,
                          .worker_size = sizeof(table),
                          .result_size = sizeof(ff_saved_pair),
                          .open = open_table,
                          .close = close_table,
                          .run = play_pair,
                          .count = count_pair};
    self->began -= self->standings->wall_seconds;
    ff_error *error = ff_jobs_run(&jobs, self->progress);
    self->standings->wall_seconds = ff_now() - self->began;
    return error;
}

static ff_error *run_match(sitting *self) {
    const ff_match *match = self->match;
    FF_TRY(ff_standings_new(match, &self->standings));
    ff_standings *standings = self->standings;
    if (match->folder)
        FF_TRY(ff_match_folder_open(&self->folder, match, standings, self->progress));
    if (!ff_standings_played_out(standings)) FF_TRY(play_schedule(self));
    if (ff_standings_played_out(standings)) ff_standings_judge_faults(standings, match);
    FF_TRY(ff_standings_rate(standings, match->player_count));
    return match->folder ? ff_match_folder_finish(&self->folder, match, standings) : NULL;
}

ff_error *ff_match_run(const ff_match *match, const ff_progress *progress,
                       const ff_match_watcher *watcher, ff_standings **out) {
    sitting self = {.match = match, .progress = progress, .watcher = watcher, .began = ff_now()};
    ff_error *error = run_match(&self);
    ff_match_folder_close(&self.folder);
    if (error) ff_standings_free(self.standings);
    *out = error ? NULL : self.standings;
    return error;
}

ff_error *ff_match_require_result(const ff_match *match, const ff_standings *standings) {
    if (ff_standings_finished(standings)) return NULL;
    const char *resuming = match->folder ? "the same command resumes the match"
                                         : "only a match with --out can be resumed";
    if (!standings->has_faulty_player)
        return ff_error_new(FF_INTERRUPTED, NULL, "interrupted; %s", resuming);
    const ff_standing *standing = &standings->standings[standings->faulty_player];
    const int64_t games = 2 * ff_tally_pairs(&standing->tally);
    return FF_FAIL("no result: %s failed in %" PRId64 " of %" PRId64 " games, over the %g%% "
                   "allowed; mend it, or count faults as losses with --max-faults 100; %s",
                   match->players[standings->faulty_player].name, ff_standing_failures(standing),
                   games, match->max_faults, resuming);
}

static void report_games(void *progress, const ff_standings *standings) {
    ff_progress_report(progress, "games", 2 * (double)standings->pairs,
                       2 * (double)standings->scheduled);
}

ff_error *ff_match_play_for_json(const ff_match *match, const ff_progress *progress,
                                 json_t **result) {
    const ff_match_watcher watcher = {.update = report_games, .context = (void *)progress};
    ff_standings *standings = NULL;
    FF_TRY(ff_match_run(match, progress, &watcher, &standings));
    *result = ff_match_result_json(match, standings);
    ff_error *error = ff_match_require_result(match, standings);
    ff_standings_free(standings);
    return error;
}

void ff_match_plan_pairs(ff_match *match, int64_t asked, bool repeat, const ff_progress *progress) {
    const int64_t available = (int64_t)match->openings->count;
    const int64_t usual = match->sprt ? available : FF_DEFAULT_PAIRS;
    match->pairs = asked ? asked : usual;
    if (match->pairs <= available) return;
    if (repeat) {
        ff_progress_notef(progress,
                          "warning: the %" PRId64 " openings will repeat. Deterministic players "
                          "then repeat their games, and the intervals come out too narrow",
                          available);
        return;
    }
    match->pairs = available;
    if (asked)
        ff_progress_notef(progress,
                          "there are only %" PRId64 " distinct openings, so the match stops after "
                          "as many pairs; --repeat would use them again",
                          available);
}
