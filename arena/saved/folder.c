#include "arena/saved/folder.h"
#include "arena/saved/result.h"
#include <inttypes.h>
#include <unistd.h>

typedef struct {
    const ff_match *match;
    ff_standings *standings;
    const char *games_path;
    ff_atomic_file games; /* made anew, since a crash may have left it ahead or behind */
} replay;

static void write_games(FILE *stream, const ff_saved_pair *pair) {
    fprintf(stream, "%s\n%s\n", pair->ggf[0], pair->ggf[1]);
}

static ff_error *open_games(replay *self) {
    return self->games.stream ? NULL : ff_atomic_open(&self->games, self->games_path);
}

static ff_error *replay_pair(void *context, json_t *record, bool *damaged) {
    replay *self = context;
    ff_standings *standings = self->standings;
    ff_saved_pair pair;
    double wall_seconds = 0;
    *damaged =
        !ff_saved_pair_from_json(record, &pair, &wall_seconds) || pair.number != standings->pairs;
    if (*damaged) return NULL;
    if (standings->pairs == standings->scheduled)
        return FF_USAGE("it already holds more pairs than that; raise --pairs");
    FF_TRY(ff_standings_add(standings, self->match, &pair.result));
    standings->wall_seconds = wall_seconds;
    FF_TRY(open_games(self));
    write_games(self->games.stream, &pair);
    return NULL;
}

static ff_error *replay_state(replay *self, ff_state_file *state, const ff_progress *progress) {
    json_auto_t *settings = ff_match_settings_json(self->match);
    const ff_state_reader reader = {.take_record = replay_pair, .context = self};
    FF_TRY(ff_state_file_open(state, self->match->folder, &ff_match_state_format, settings, &reader,
                              progress));
    if (self->standings->pairs || state->was_damaged)
        ff_progress_notef(
            progress, "resuming after %" PRId64 " games%s", 2 * self->standings->pairs,
            state->was_damaged ? "; the rest of match.state is damaged or cut short" : "");
    FF_TRY(open_games(self));
    return ff_atomic_commit(&self->games);
}

ff_error *ff_match_folder_open(ff_match_folder *folder, const ff_match *match,
                               ff_standings *standings, const ff_progress *progress) {
    FF_TRY(ff_path_join(folder->games_path, match->folder, ff_match_state_format.output));
    replay self = {.match = match, .standings = standings, .games_path = folder->games_path};
    ff_error *error = replay_state(&self, &folder->state, progress);
    ff_atomic_abandon(&self.games);
    if (error) return error;
    folder->games = fopen(folder->games_path, "ae");
    return folder->games ? NULL : FF_ERRNO("cannot open '%s'", folder->games_path);
}

ff_error *ff_match_folder_add(ff_match_folder *folder, const ff_saved_pair *pair,
                              double wall_seconds) {
    FF_TRY(ff_state_file_add(&folder->state, ff_saved_pair_to_json(pair, wall_seconds)));
    write_games(folder->games, pair);
    if (fflush(folder->games) == 0 && !ferror(folder->games)) return NULL;
    return FF_ERRNO("cannot write '%s'", folder->games_path);
}

ff_error *ff_match_folder_finish(ff_match_folder *folder, const ff_match *match,
                                 const ff_standings *standings) {
    FF_TRY(ff_journal_flush(&folder->state.journal));
    if (fsync(fileno(folder->games)) != 0) return FF_ERRNO("cannot write '%s'", folder->games_path);
    json_auto_t *result = ff_match_result_json(match, standings);
    return ff_save_json(match->folder, FF_RESULT_FILE, result);
}

void ff_match_folder_close(ff_match_folder *folder) {
    if (folder->games) fclose(folder->games);
    folder->games = NULL;
    ff_state_file_close(&folder->state);
}
