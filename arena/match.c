#include "arena/match.h"
#include "arena/running_time.h"
#include "arena/saved/folder.h"
#include "arena/saved/result.h"
#include "arena/schedule.h"
#include <inttypes.h>

enum { FORFEITS_NOTED = 20 };

/* One call's part of a match. */
typedef struct {
    const ff_match *match;
    const ff_progress *progress;
    const ff_match_watcher *watcher;
    double began; /* as if the earlier runs had come just before this one */
    ff_standings *standings;
    ff_schedule schedule;
    ff_match_folder folder;
} match_run;

static const ff_saved_pair *saved_early(const match_run *self, const ff_pair_order *order) {
    return ff_match_folder_early(&self->folder, order->players, order->opening);
}

static ff_error *choose_pair(void *context, int64_t number, ff_pair_order *order,
                             ff_job_choice *choice) {
    (void)number;
    match_run *self = context;
    FF_TRY(ff_schedule_next(&self->schedule, order, choice));
    if (*choice == FF_JOB_TO_RUN && saved_early(self, order)) *choice = FF_JOB_KNOWN;
    return NULL;
}

static void write_up(const match_run *self, const ff_played_pair *played, ff_saved_pair *pair) {
    pair->result = ff_played_pair_result(played);
    const ff_standing *all = self->standings->standings;
    const int *players = pair->result.players;
    for (int i = 0; i < 2 && self->match->folder; i++)
        ff_record_ggf(&played->games[i], &all[players[i]].player, &all[players[!i]].player,
                      pair->ggf[i]);
}

static ff_error *save(match_run *self, ff_saved_pair *pair, bool early) {
    pair->number = self->standings->pairs;
    pair->early = early;
    self->standings->wall_seconds = ff_running_time() - self->began;
    if (!self->match->folder) return NULL;
    return ff_match_folder_add(&self->folder, pair, self->standings->wall_seconds);
}

/* When a rank is lost, the others end too. By then many pairs may be waiting for that rank's. */
static ff_error *receive_pair(void *context, int64_t number, const ff_played_pair *played) {
    match_run *self = context;
    const ff_cluster *cluster = self->match->cluster;
    if (!cluster || cluster->world.size == 1 || number == self->standings->pairs) return NULL;
    ff_saved_pair pair;
    write_up(self, played, &pair);
    return save(self, &pair, true);
}

static void note_forfeits(const match_run *self, int64_t first) {
    const ff_standings *standings = self->standings;
    for (int64_t i = first; i < standings->forfeit_count && i < FORFEITS_NOTED; i++) {
        const ff_forfeit *forfeit = &standings->forfeits[i];
        ff_progress_notef(self->progress, "game %" PRId64 ": %s forfeits (%s): %s", forfeit->game,
                          standings->standings[forfeit->player].player.name,
                          ff_fault_name(forfeit->fault), forfeit->detail);
    }
    if (first <= FORFEITS_NOTED && standings->forfeit_count > FORFEITS_NOTED)
        ff_progress_note(self->progress, "further forfeits are only counted");
}

static ff_error *count_pair(void *context, int64_t number, const ff_played_pair *played,
                            bool *done) {
    (void)number;
    match_run *self = context;
    ff_standings *standings = self->standings;
    const ff_saved_pair *early = saved_early(self, &played->order);
    ff_saved_pair pair;
    if (early)
        pair = *early;
    else
        write_up(self, played, &pair);
    FF_TRY(save(self, &pair, false));
    const int64_t forfeits = standings->forfeit_count;
    FF_TRY(ff_standings_add(standings, self->match, &pair.result));
    note_forfeits(self, forfeits);
    /* Only a new fault stops a match, so one that is resumed goes on if the cause has gone. */
    if (standings->forfeit_count > forfeits) ff_standings_judge_faults(standings, self->match);
    if (self->watcher) self->watcher->update(self->watcher->context, standings);
    *done = standings->has_faulty_player || ff_standings_played_out(standings);
    return NULL;
}

static ff_error *play_schedule(match_run *self) {
    const ff_pair_loop loop = {.match = self->match,
                               .plays_out = self->match->folder != NULL,
                               .first = self->standings->pairs,
                               .end = INT64_MAX,
                               .context = self,
                               .choose = choose_pair,
                               .receive = receive_pair,
                               .count = count_pair};
    self->began = ff_running_time() - self->standings->wall_seconds;
    ff_error *error = ff_pairs_play(&loop, self->progress);
    self->standings->wall_seconds = ff_running_time() - self->began;
    return error;
}

static ff_error *run_match(match_run *self) {
    const ff_match *match = self->match;
    FF_TRY(ff_standings_new(match, &self->standings));
    ff_standings *standings = self->standings;
    if (match->folder)
        FF_TRY(ff_match_folder_open(&self->folder, match, standings, self->progress));
    FF_TRY(ff_schedule_begin(&self->schedule, match, standings));
    if (!ff_standings_played_out(standings)) FF_TRY(play_schedule(self));
    if (ff_standings_played_out(standings)) ff_standings_judge_faults(standings, match);
    FF_TRY(ff_standings_rate(standings));
    return match->folder ? ff_match_folder_finish(&self->folder, match, standings) : NULL;
}

ff_error *ff_match_run(const ff_match *match, const ff_progress *progress,
                       const ff_match_watcher *watcher, ff_standings **out) {
    match_run self = {.match = match, .progress = progress, .watcher = watcher};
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
                   standing->player.name, ff_standing_failures(standing), games, match->max_faults,
                   resuming);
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
