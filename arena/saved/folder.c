#include "arena/saved/folder.h"
#include "arena/saved/result.h"
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    ff_match_folder *folder;
    const ff_match *match;
    ff_standings *standings;
    ff_atomic_file games; /* made anew, since a crash may have left it ahead or behind */
} replay;

static void write_games(FILE *stream, const ff_saved_pair *pair) {
    fprintf(stream, "%s\n%s\n", pair->ggf[0], pair->ggf[1]);
}

static ff_saved_pair renumbered(const ff_saved_pair *pair, const int numbers[FF_MAX_PLAYERS]) {
    ff_saved_pair copy = *pair;
    for (int i = 0; i < 2; i++) copy.result.players[i] = numbers[pair->result.players[i]];
    return copy;
}

const ff_saved_pair *ff_match_folder_early(const ff_match_folder *folder, const int players[2],
                                           int64_t opening) {
    for (size_t i = 0; i < folder->early_count; i++) {
        const ff_pair_result *result = &folder->early[i].result;
        const bool swapped = result->players[0] != players[0];
        if (result->opening == opening && result->players[swapped] == players[0] &&
            result->players[!swapped] == players[1])
            return &folder->early[i];
    }
    return NULL;
}

static ff_error *keep_early(ff_match_folder *folder, const ff_saved_pair *pair) {
    ff_saved_pair *early = realloc(folder->early, (folder->early_count + 1) * sizeof *early);
    if (!early) return FF_NO_MEMORY();
    folder->early = early;
    early[folder->early_count++] = *pair;
    return NULL;
}

static void drop_early(ff_match_folder *folder, const ff_pair_result *counted) {
    const ff_saved_pair *found = ff_match_folder_early(folder, counted->players, counted->opening);
    if (found) folder->early[found - folder->early] = folder->early[--folder->early_count];
}

static ff_error *replay_pair(void *context, const ff_saved_pair *saved, double wall_seconds,
                             bool *enough) {
    (void)enough;
    replay *self = context;
    const ff_saved_pair pair = renumbered(saved, self->folder->roster.places);
    if (pair.early) return keep_early(self->folder, &pair);
    drop_early(self->folder, &pair.result);
    FF_TRY(ff_standings_add(self->standings, self->match, &pair.result));
    self->standings->wall_seconds = wall_seconds;
    write_games(self->games.stream, &pair);
    return NULL;
}

/* With nothing to play, the result would only be of a longer match than was asked for. */
static ff_error *refuse_shorter_match(const ff_match *match, const ff_standings *standings) {
    bool all_longer = false;
    for (int i = 0; i < standings->pairing_count; i++) {
        if (!standings->pairings[i].allowed) continue;
        all_longer = ff_tally_pairs(&standings->pairings[i].tally) > match->pairs;
        if (!all_longer) break;
    }
    if (!all_longer) return NULL;
    return FF_USAGE("'%s' already holds more pairs than that; raise --pairs", match->folder);
}

/* A crash leaves the old file with more or fewer games than the new one. Any other difference is
 * the user's. */
static bool was_edited(const char *old_path, const char *new_path) {
    FILE *old = fopen(old_path, "rbe");
    FILE *new = fopen(new_path, "rbe");
    bool edited = false;
    for (int had = 0; old && new && !edited && (had = getc(old)) != EOF;) {
        const int has = getc(new);
        edited = had != (has == EOF ? '(' : has);
        if (has == EOF) break;
    }
    if (old) fclose(old);
    if (new) fclose(new);
    return edited;
}

static ff_error *keep_edited_games(const replay *self, const ff_progress *progress) {
    const char *path = self->folder->games_path;
    if (fflush(self->games.stream) != 0) return FF_ERRNO("cannot write '%s'", path);
    if (!was_edited(path, self->games.temporary)) return NULL;
    char wanted[FF_PATH_MAX + sizeof ".kept"];
    char kept[FF_PATH_MAX];
    snprintf(wanted, sizeof wanted, "%s.kept", path);
    FF_TRY(ff_set_aside(path, wanted, kept));
    ff_progress_notef(progress, "'%s' is not what the match wrote, and is kept as '%s'", path,
                      kept);
    return NULL;
}

static ff_error *replay_pairs(replay *self, const ff_progress *progress) {
    FF_TRY(ff_atomic_open(&self->games, self->folder->games_path));
    ff_match_contents contents = {.take_pair = replay_pair, .context = self};
    ff_error *error = ff_match_contents_read(self->match->folder, &contents);
    ff_match_contents_free(&contents);
    if (!error) error = refuse_shorter_match(self->match, self->standings);
    if (!error) error = keep_edited_games(self, progress);
    if (!error) return ff_atomic_commit(&self->games);
    ff_atomic_abandon(&self->games);
    return error;
}

/* The file is read twice, since a pair can be counted only once all the players are known. */
static ff_error *resume(replay *self, ff_match_contents *saved, const ff_progress *progress) {
    ff_match_folder *folder = self->folder;
    const ff_match *match = self->match;
    json_auto_t *conditions = ff_match_conditions_json(match);
    const ff_state_reader reader = ff_match_contents_reader(saved);
    FF_TRY(ff_state_file_open(&folder->state, match->folder, &ff_match_state_format, conditions,
                              &reader, progress));
    ff_error *error = ff_roster_join(&folder->roster, saved, match, self->standings, progress);
    if (error) return FF_WRAP(error, "cannot resume from '%s'", match->folder);
    FF_TRY(replay_pairs(self, progress));
    for (int number = saved->player_count; number < folder->roster.count; number++) {
        const ff_standing *joining = &self->standings->standings[folder->roster.places[number]];
        FF_TRY(ff_state_file_add(&folder->state, ff_saved_player_to_json(&joining->player)));
    }
    if (saved->pairs || folder->state.was_damaged)
        ff_progress_notef(
            progress, "resuming after %" PRId64 " games%s", 2 * saved->pairs,
            folder->state.was_damaged ? "; the rest of match.state is damaged or cut short" : "");
    return NULL;
}

ff_error *ff_match_folder_open(ff_match_folder *folder, const ff_match *match,
                               ff_standings *standings, const ff_progress *progress) {
    FF_TRY(ff_path_join(folder->games_path, match->folder, ff_match_state_format.output));
    replay self = {.folder = folder, .match = match, .standings = standings};
    ff_match_contents saved = {0};
    ff_error *error = resume(&self, &saved, progress);
    ff_match_contents_free(&saved);
    if (error) return error;
    folder->games = fopen(folder->games_path, "ae");
    return folder->games ? NULL : FF_ERRNO("cannot open '%s'", folder->games_path);
}

ff_error *ff_match_folder_add(ff_match_folder *folder, const ff_saved_pair *pair,
                              double wall_seconds) {
    const ff_saved_pair saved = renumbered(pair, folder->roster.numbers);
    FF_TRY(ff_state_file_add(&folder->state, ff_saved_pair_to_json(&saved, wall_seconds)));
    if (pair->early) return NULL;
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
    free(folder->early);
    folder->early = NULL;
    ff_state_file_close(&folder->state);
}
