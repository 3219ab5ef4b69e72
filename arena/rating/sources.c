#include "arena/rating/sources.h"
#include "arena/rating/paths.h"
#include "arena/saved/games.h"
#include "arena/saved/state.h"
#include "base/file.h"
#include "base/hash_set.h"
#include "base/memory.h"
#include "base/mix.h"
#include "datasets/records/reader.h"
#include <ctype.h>
#include <string.h>
#include <xxhash.h>

enum {
    /* Where a record does not say, games that agree this far are taken to share an opening. It is
     * the length of XOT's openings. */
    USUAL_OPENING_PLIES = 8,
    /* In place of a date's precision: the time that a game's players thought tells it from others.
     */
    BY_THINKING_TIME = -1,
    RECORDS_BETWEEN_REPORTS = 4096
};
#define OUR_PLACE "flipforge" /* in the GGF that a match writes */

typedef struct {
    ff_reading reading;
    const ff_progress *progress;
    ff_rated_sources *out;
    int source;              /* the number of the match or file at hand */
    ff_hash_set match_games; /* as a copy of a match's games.ggf would give them */
    ff_saved_games beside;   /* the players of the match whose games.ggf is at hand */
} reader;

static uint64_t add_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static uint64_t hash_with_names(const ff_rated_record *record, const char *black,
                                const char *white) {
    return add_text(add_text(record->moves + (uint64_t)record->half_points, black), white);
}

static ff_error *add_record(reader *self, ff_rated_record *record) {
    record->source = self->source;
    if (record->players[FF_BLACK] == record->players[FF_WHITE]) {
        self->out->against_itself++;
        return NULL;
    }
    const size_t count = self->out->records.count;
    if (count % RECORDS_BETWEEN_REPORTS == 0) {
        ff_progress_report(self->progress, "games", (double)count, 0);
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
    }
    return ff_rated_records_add(&self->out->records, record);
}

/* Without a time limit, players repeat a game whenever they get its opening, and that tells nothing
 * new. With one, they might have played otherwise. */
static ff_error *add_match_game(reader *self, const ff_saved_games *match, const int *numbers,
                                const ff_saved_game *saved) {
    const ff_entrant *black = &match->players[saved->players[FF_BLACK]];
    const ff_entrant *white = &match->players[saved->players[FF_WHITE]];
    ff_rated_record record = ff_rated_record_of(&saved->game, saved->first_ply, saved->margin);
    record.players[FF_BLACK] = numbers[saved->players[FF_BLACK]];
    record.players[FF_WHITE] = numbers[saved->players[FF_WHITE]];
    record.label = (uint64_t)saved->opening;
    if (ff_budget_is_timed(&black->budget) || ff_budget_is_timed(&white->budget)) {
        record.date = XXH3_64bits(&saved->seconds, sizeof saved->seconds);
        record.date_precision = BY_THINKING_TIME;
    }
    FF_TRY(ff_hash_set_add(&self->match_games, hash_with_names(&record, black->name, white->name),
                           NULL));
    return add_record(self, &record);
}

static ff_error *add_match(reader *self, const ff_saved_games *match, bool with_games) {
    int numbers[FF_MAX_PLAYERS] = {0};
    for (int i = 0; i < match->player_count; i++)
        FF_TRY(ff_roster_add_entrant(&self->out->roster, &match->players[i], &numbers[i]));
    for (int64_t i = 0; with_games && i < 2 * match->pairs; i++)
        FF_TRY(add_match_game(self, match, numbers, &match->games[i]));
    return NULL;
}

/* Such a match's forfeits show a broken set-up, not the players' strength. */
static bool is_void(const reader *self, const char *folder) {
    char path[FF_PATH_MAX];
    ff_error *error = ff_path_join(path, folder, FF_RESULT_FILE);
    json_auto_t *result = error ? NULL : json_load_file(path, 0, NULL);
    ff_error_free(error);
    if (!json_is_true(json_object_get(result, "too_many_faults"))) return false;
    ff_progress_notef(self->progress,
                      "left out '%s', which has no result since a player failed too often", folder);
    return true;
}

static ff_error *read_match(reader *self, const char *folder, bool with_games) {
    FF_SCOPED ff_saved_games *match = FF_OWN(calloc(1, sizeof *match));
    if (!match) return FF_NO_MEMORY();
    self->source++;
    ff_error *error = ff_saved_games_read(folder, INT64_MAX, match);
    if (!error) error = add_match(self, match, with_games);
    ff_saved_games_free(match);
    return error;
}

/* Black's, or NAN. A finished board decides only where the record does not, since a game may be
 * lost on time or by komi. */
static double margin_of(const ff_record *record) {
    if (ff_tags_have_result(&record->tags)) return record->tags.margin;
    return record->result == FF_NO_RESULT ? NAN : (double)record->result;
}

static bool is_name(const char *name) {
    return *name && strcmp(name, "?") != 0; /* PGN's word for unknown */
}

/* Only the numbers count, so that 2003.05.01 is 2003-5-1, and 2003.??.?? is 2003. */
static void add_to_date(ff_rated_record *record, const char *text) {
    while (*text) {
        if (!isdigit((unsigned char)*text)) {
            text++;
            continue;
        }
        char *end = NULL;
        record->date = ff_mix(record->date + 1) + strtoull(text, &end, 10);
        record->date_precision++;
        text = end;
    }
}

static const ff_entrant *entrant_beside(const reader *self, const char *name) {
    for (int i = 0; i < self->beside.player_count; i++)
        if (strcmp(self->beside.players[i].name, name) == 0) return &self->beside.players[i];
    return NULL;
}

/* Our own matches give one name to many players, so in a stray games.ggf it proves nothing. */
static ff_error *find_player(reader *self, const ff_game_tags *tags, ff_colour colour,
                             int *number) {
    const ff_entrant *entrant = entrant_beside(self, tags->names[colour]);
    if (entrant) return ff_roster_add_entrant(&self->out->roster, entrant, number);
    const bool played_elsewhere = strcmp(tags->event, OUR_PLACE) != 0;
    return ff_roster_add_name(&self->out->roster, tags->names[colour], played_elsewhere, number);
}

static ff_rated_record rated_record_of(const ff_record *given) {
    const ff_game_tags *tags = &given->tags;
    int opening_plies = tags->opening_plies;
    if (!opening_plies && ff_board_equal(given->game.start, FF_START))
        opening_plies = USUAL_OPENING_PLIES;
    ff_rated_record record = ff_rated_record_of(&given->game, opening_plies, margin_of(given));
    add_to_date(&record, tags->date);
    add_to_date(&record, tags->time);
    add_to_date(&record, tags->round);
    const char *const labels[] = {tags->event, tags->round, tags->date, tags->time};
    for (size_t i = 0; i < FF_COUNT(labels); i++) record.label = add_text(record.label, labels[i]);
    return record;
}

static ff_error *add_file_game(reader *self, const ff_record *given) {
    const ff_game_tags *tags = &given->tags;
    if (!is_name(tags->names[FF_BLACK]) || !is_name(tags->names[FF_WHITE])) {
        self->out->without_names++;
        return NULL;
    }
    if (isnan(margin_of(given))) {
        self->out->without_result++;
        return NULL;
    }
    ff_rated_record record = rated_record_of(given);
    /* Bare results are bound to be alike, so each in a file is a game. */
    if (!record.has_moves) record.label = self->out->records.count;
    const uint64_t named = hash_with_names(&record, tags->names[FF_BLACK], tags->names[FF_WHITE]);
    if (!self->beside.player_count && ff_hash_set_has(&self->match_games, named)) {
        self->out->repeated++;
        return NULL;
    }
    for (ff_colour colour = FF_BLACK; colour <= FF_WHITE; colour++)
        FF_TRY(find_player(self, tags, colour, &record.players[colour]));
    return add_record(self, &record);
}

static ff_error *add_file_games(reader *self, ff_input *input, ff_records *records) {
    const int64_t nameless_before = self->out->without_names;
    for (;;) {
        const ff_record *record = NULL;
        FF_TRY(ff_records_next(records, &record));
        if (!record) break;
        FF_TRY(add_file_game(self, record));
    }
    const uint64_t count = ff_records_counts(records).records;
    if (!count || (uint64_t)(self->out->without_names - nameless_before) < count) return NULL;
    return FF_FAIL("'%s' names no players; give GGF with PB and PW, PGN with Black and White, or a "
                   "match's folder",
                   ff_input_name(input));
}

static ff_error *read_member(reader *self, ff_input *input) {
    ff_records *records = NULL;
    self->source++;
    FF_TRY(ff_records_open(input, &self->reading, self->progress, false, &records));
    ff_error *error = add_file_games(self, input, records);
    ff_records_close(records);
    return error;
}

/* Of an archive, as of a folder, only the files that are named as games are read. */
static ff_error *read_members(reader *self, ff_input *input, const char *path) {
    const int before = self->source;
    for (;;) {
        bool found = false;
        FF_TRY(ff_input_next(input, &found));
        if (!found) break;
        if (!ff_input_in_archive(input) || ff_is_named_as_games(ff_input_name(input)))
            FF_TRY(read_member(self, input));
    }
    return self->source > before ? NULL : FF_FAIL("'%s' holds no .ggf or .pgn file", path);
}

static ff_error *read_file(reader *self, const ff_rated_path *file) {
    ff_input *input = NULL;
    FF_TRY(ff_input_open(file->file, &input));
    if (self->reading.unpack_limit) ff_input_limit(input, self->reading.unpack_limit);
    ff_error *error =
        file->match ? ff_saved_games_read(file->match, INT64_MAX, &self->beside) : NULL;
    if (!error) error = read_members(self, input, file->file);
    ff_saved_games_free(&self->beside);
    self->beside.player_count = 0;
    ff_input_close(input);
    return error;
}

/* The matches come first, since they say who the names in the files may be. */
static ff_error *read_paths(reader *self, ff_rated_paths *paths) {
    for (ff_rated_path *path = paths->items; path < paths->items + paths->count; path++) {
        path->left_out = path->match && is_void(self, path->match);
        if (path->match && !path->left_out) FF_TRY(read_match(self, path->match, !path->file));
    }
    for (const ff_rated_path *path = paths->items; path < paths->items + paths->count; path++)
        if (path->file && !path->left_out) FF_TRY(read_file(self, path));
    return NULL;
}

ff_error *ff_rated_sources_read(const char *const *paths, int count, const ff_reading *reading,
                                const ff_progress *progress, ff_rated_sources *out) {
    *out = (ff_rated_sources){0};
    reader self = {.reading = *reading, .progress = progress, .out = out};
    self.reading.results_alone = true;
    ff_rated_paths found = {0};
    ff_error *error = NULL;
    for (int i = 0; i < count && !error; i++) error = ff_rated_paths_add(&found, paths[i]);
    if (!error) error = read_paths(&self, &found);
    ff_rated_paths_free(&found);
    ff_hash_set_free(&self.match_games);
    return error;
}

void ff_rated_sources_free(ff_rated_sources *sources) {
    ff_roster_free(&sources->roster);
    free(sources->records.items);
}
