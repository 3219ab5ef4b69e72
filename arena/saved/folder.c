#include "arena/saved/folder.h"
#include "arena/saved/result.h"
#include "base/clock.h"
#include <errno.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECONDS_BETWEEN_SYNCS 5

static ff_error *flush(FILE *stream, const char *path, bool to_disk) {
    if (fflush(stream) == 0 && !ferror(stream) && (!to_disk || fsync(fileno(stream)) == 0))
        return NULL;
    return FF_ERRNO("cannot write '%s'", path);
}

static off_t size_of(FILE *stream) {
    struct stat status = {0};
    fstat(fileno(stream), &status);
    return status.st_size;
}

static ff_error *lock_folder(ff_store *store, const char *folder) {
    FF_TRY(ff_path_join(store->state_path, folder, "match.state"));
    FF_TRY(ff_path_join(store->games_path, folder, "games.ggf"));
    FF_TRY(ff_path_join(store->result_path, folder, "result.json"));
    const char *other = ff_path_exists(store->games_path) ? store->games_path : store->result_path;
    if (ff_path_exists(other) && !ff_path_exists(store->state_path))
        return FF_FAIL("'%s' exists and belongs to no saved match; use another --out", other);
    FF_TRY(ff_make_folders(folder));
    store->state = fopen(store->state_path, "a+e");
    if (!store->state) return FF_ERRNO("cannot open '%s'", store->state_path);
    if (flock(fileno(store->state), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FF_FAIL("another match is running in '%s'; use another --out", folder);
    return NULL;
}

static ff_error *cut_state(ff_store *store, off_t size) {
    if (fseeko(store->state, 0, SEEK_END) == 0 && ftruncate(fileno(store->state), size) == 0)
        return NULL;
    return FF_ERRNO("cannot write '%s'", store->state_path);
}

static ff_error *agree_on_settings(ff_store *store, json_t *settings) {
    if (size_of(store->state) == 0) {
        FF_TRY(ff_journal_write_header(store->state, settings));
        ff_error *error = flush(store->state, store->state_path, true);
        if (error) ff_error_free(cut_state(store, 0));
        return error;
    }
    rewind(store->state);
    ff_error *error = ff_journal_check_header(store->state, settings);
    return error ? FF_WRAP(error, "cannot resume from '%s'", store->state_path) : NULL;
}

static void write_games(FILE *stream, const ff_saved_pair *pair) {
    fprintf(stream, "%s\n%s\n", pair->ggf[0], pair->ggf[1]);
}

/* Counts the saved pairs up to the first damaged one, and writes their games to `games`. */
static ff_error *replay(ff_store *store, const ff_match *match, ff_standings *standings,
                        FILE *games, const ff_progress *progress) {
    ff_saved_pair pair = {0};
    off_t sound = ftello(store->state);
    while (ff_journal_read_pair(store->state, &pair) && pair.number == standings->pairs) {
        if (standings->pairs == standings->scheduled)
            return FF_USAGE("'%s' already holds more pairs than that; raise --pairs",
                            match->folder);
        FF_TRY(ff_standings_add(standings, match, &pair.result));
        standings->wall_seconds = pair.wall_seconds;
        write_games(games, &pair);
        sound = ftello(store->state);
    }
    if (ferror(store->state)) return FF_ERRNO("cannot read '%s'", store->state_path);
    char note[160];
    snprintf(note, sizeof note, "resuming after %" PRId64 " games%s", 2 * standings->pairs,
             sound < size_of(store->state) ? "; the rest of match.state is damaged or cut short"
                                           : "");
    if (standings->pairs || sound < size_of(store->state)) ff_progress_note(progress, note);
    return cut_state(store, sound);
}

ff_error *ff_store_open(ff_store *store, const ff_match *match, ff_standings *standings,
                        const ff_progress *progress) {
    store->synced = ff_now();
    FF_TRY(lock_folder(store, match->folder));
    json_t *settings = ff_match_settings_json(match);
    ff_error *error = settings ? agree_on_settings(store, settings) : FF_NO_MEMORY();
    json_decref(settings);
    if (error) return error;
    ff_atomic_file games;
    FF_TRY(ff_atomic_open(&games, store->games_path));
    error = replay(store, match, standings, games.stream, progress);
    if (!error) error = ff_atomic_commit(&games);
    ff_atomic_abandon(&games);
    if (error) return error;
    store->games = fopen(store->games_path, "ae");
    return store->games ? NULL : FF_ERRNO("cannot open '%s'", store->games_path);
}

ff_error *ff_store_add(ff_store *store, const ff_saved_pair *pair) {
    const bool to_disk = ff_now() > store->synced + SECONDS_BETWEEN_SYNCS;
    if (to_disk) store->synced = ff_now();
    FF_TRY(ff_journal_write_pair(store->state, pair));
    FF_TRY(flush(store->state, store->state_path, to_disk));
    write_games(store->games, pair);
    return flush(store->games, store->games_path, false);
}

ff_error *ff_store_finish(ff_store *store, const ff_match *match, const ff_standings *standings) {
    FF_TRY(flush(store->state, store->state_path, true));
    FF_TRY(flush(store->games, store->games_path, true));
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, store->result_path));
    json_t *result = ff_match_result_json(match, standings);
    const int status = json_dumpf(result, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    json_decref(result);
    fputc('\n', file.stream);
    ff_error *error = status == 0 || ferror(file.stream) ? ff_atomic_commit(&file) : FF_NO_MEMORY();
    ff_atomic_abandon(&file);
    return error;
}

void ff_store_close(ff_store *store) {
    if (store->games) fclose(store->games);
    if (store->state) fclose(store->state);
    store->games = store->state = NULL;
}
