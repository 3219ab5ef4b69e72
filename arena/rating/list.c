#include "arena/rating/list.h"
#include "arena/rating/fit.h"
#include "arena/rating/sources.h"
#include "arena/saved/result.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "base/number.h"
#include <string.h>

#define MOST_ANCHOR_ELO 100000

typedef struct {
    int64_t wins, draws, losses;
} outcomes;

typedef struct {
    int players;
    int64_t games;
    int anchor;    /* the player that was named, or NOBODY */
    double offset; /* that player's Elo */
} group;

enum { NOBODY = -1 };

typedef struct {
    const ff_listed_player *player;
    int number; /* from 1, in the order in which the sources bring them */
    ff_rating rating;
    outcomes results;
    const group *group;
} row;

typedef struct {
    ff_rated_sources sources;
    ff_rating_input games;
    int *anchors;
    double *anchor_elos;
    ff_rating *ratings;
    row *rows;     /* by player, until they are ranked */
    group *groups; /* by ff_rating.group */
} listing;

static int64_t games_of(const outcomes *results) {
    return results->wins + results->draws + results->losses;
}

static void count_game(outcomes *results, double points) {
    results->wins += points == 1;
    results->losses += points == 0;
    results->draws += points > 0 && points < 1;
}

/* A name may hold '=' itself, as those of a sweep's runs do. */
static ff_error *read_anchor(const ff_roster *roster, const char *text, int *player, double *elo) {
    ff_error *error = ff_roster_find(roster, text, player);
    const char *equals = strrchr(text, '=');
    if (!error || !equals) return error;
    ff_error_free(error);
    FF_SCOPED char *name = FF_OWN(strndup(text, (size_t)(equals - text)));
    if (!name) return FF_NO_MEMORY();
    FF_TRY(ff_roster_find(roster, name, player));
    return ff_parse_real("the rating", equals + 1, -MOST_ANCHOR_ELO, MOST_ANCHOR_ELO, elo);
}

static ff_error *read_anchors(listing *self, const ff_list_request *request) {
    for (int i = 0; i < request->anchor_count; i++) {
        ff_error *error = read_anchor(&self->sources.roster, request->anchors[i], &self->anchors[i],
                                      &self->anchor_elos[i]);
        if (error) return FF_WRAP(error, "--anchor %s", request->anchors[i]);
    }
    self->games.anchors = self->anchors;
    self->games.anchor_count = request->anchor_count;
    return NULL;
}

static ff_error *place_anchors(listing *self) {
    const ff_listed_player *players = self->sources.roster.players;
    for (int i = 0; i < self->games.anchor_count; i++) {
        const int player = self->anchors[i];
        group *own = &self->groups[self->ratings[player].group];
        if (!own->games) return FF_USAGE("the anchor '%s' has no games", players[player].name);
        if (own->anchor != NOBODY)
            return FF_USAGE("the anchors '%s' and '%s' are on one scale; give only one of them",
                            players[own->anchor].name, players[player].name);
        own->anchor = player;
        own->offset = self->anchor_elos[i];
    }
    return NULL;
}

static void count_results(listing *self) {
    for (size_t i = 0; i < self->games.count; i++) {
        const ff_rated_result *game = &self->games.results[i];
        count_game(&self->rows[game->first].results, game->points);
        count_game(&self->rows[game->second].results, 1 - game->points);
        self->groups[self->ratings[game->first].group].games++;
    }
    for (int i = 0; i < self->games.player_count; i++) {
        self->rows[i].player = &self->sources.roster.players[i];
        self->rows[i].number = i + 1;
        self->rows[i].rating = self->ratings[i];
        self->rows[i].group = &self->groups[self->ratings[i].group];
        self->groups[self->ratings[i].group].players++;
        self->groups[i].anchor = NOBODY;
    }
}

/* The group with the most games comes first, and those without games last. */
static int by_rank(const void *a, const void *b) {
    const row *x = a, *y = b;
    if (x->group->games != y->group->games) return x->group->games > y->group->games ? -1 : 1;
    if (x->group != y->group) return x->rating.group - y->rating.group;
    if (x->rating.elo.value != y->rating.elo.value)
        return x->rating.elo.value > y->rating.elo.value ? -1 : 1;
    return strcmp(x->player->name, y->player->name);
}

static json_t *player_json(const row *listed, size_t group_number) {
    const ff_entrant *entrant = &listed->player->entrant;
    const outcomes *results = &listed->results;
    const double points = (double)results->wins + (double)results->draws / 2;
    const ff_limits_text limits = ff_listed_limits(listed->player);
    // clang-format off
    json_t *object = json_pack("{ss si sI sI sI sI sI sf so ss? sO?}",
                               "name", listed->player->name,
                               "number", listed->number,
                               "group", (json_int_t)group_number,
                               "games", (json_int_t)games_of(results),
                               "wins", (json_int_t)results->wins,
                               "draws", (json_int_t)results->draws,
                               "losses", (json_int_t)results->losses,
                               "score", points / (double)games_of(results),
                               "hash", entrant->hash ? ff_hash_to_json(entrant->hash) : json_null(),
                               "limits", *limits.text ? limits.text : NULL,
                               "settings", entrant->settings);
    // clang-format on
    const ff_estimate elo = listed->rating.elo;
    const double offset = listed->group->offset;
    ff_json_set_estimate(object, "rating",
                         (ff_estimate){.value = elo.value + offset,
                                       .low = elo.low + offset,
                                       .high = elo.high + offset});
    return object;
}

static void add_players(const listing *self, json_t *players, json_t *groups) {
    for (int i = 0; i < self->games.player_count && self->rows[i].group->games; i++) {
        const row *listed = &self->rows[i];
        if (i == 0 || listed->group != listed[-1].group)
            json_array_append_new(groups,
                                  json_pack("{si sI sn}", "players", listed->group->players,
                                            "games", (json_int_t)listed->group->games, "anchor"));
        const size_t number = json_array_size(groups);
        if (listed->rating.is_anchor)
            json_object_set_new(json_array_get(groups, number - 1), "anchor",
                                json_string(listed->player->name));
        json_array_append_new(players, player_json(listed, number));
    }
}

static json_t *pairings_json(listing *self) {
    const ff_listed_player *players = self->sources.roster.players;
    const ff_rated_result *games = self->games.results;
    json_t *pairings = json_array();
    ff_sort_by_pairing(&self->games);
    outcomes results = {0};
    for (size_t i = 0; i < self->games.count; i++) {
        count_game(&results, games[i].points);
        if (i + 1 < self->games.count && games[i + 1].first == games[i].first &&
            games[i + 1].second == games[i].second)
            continue;
        // clang-format off
        json_array_append_new(pairings, json_pack("{ss ss sI sI sI}",
                                                  "first", players[games[i].first].name,
                                                  "second", players[games[i].second].name,
                                                  "wins", (json_int_t)results.wins,
                                                  "draws", (json_int_t)results.draws,
                                                  "losses", (json_int_t)results.losses));
        // clang-format on
        results = (outcomes){0};
    }
    return pairings;
}

static json_t *list_json(listing *self) {
    const ff_rated_sources *sources = &self->sources;
    const int64_t repeated =
        sources->repeated + (int64_t)(sources->records.count - self->games.count);
    json_t *players = json_array(), *groups = json_array();
    add_players(self, players, groups);
    // clang-format off
    return json_pack("{ss si sI s{sI sI sI sI} so so so}",
                     "format", FF_LIST_FORMAT,
                     "version", FF_LIST_VERSION,
                     "games", (json_int_t)self->games.count,
                     "left_out",
                         "repeated", (json_int_t)repeated,
                         "without_result", (json_int_t)sources->without_result,
                         "without_names", (json_int_t)sources->without_names,
                         "against_itself", (json_int_t)sources->against_itself,
                     "groups", groups,
                     "players", players,
                     "pairings", pairings_json(self));
    // clang-format on
}

static ff_error *make_room(listing *self, int anchor_count) {
    const size_t players = (size_t)self->games.player_count;
    self->anchors = calloc((size_t)anchor_count + 1, sizeof *self->anchors);
    self->anchor_elos = calloc((size_t)anchor_count + 1, sizeof *self->anchor_elos);
    self->ratings = calloc(players, sizeof *self->ratings);
    self->rows = calloc(players, sizeof *self->rows);
    self->groups = calloc(players, sizeof *self->groups);
    const bool made =
        self->anchors && self->anchor_elos && self->ratings && self->rows && self->groups;
    return made ? NULL : FF_NO_MEMORY();
}

static ff_error *make(listing *self, const ff_list_request *request, const ff_progress *progress,
                      json_t **list) {
    FF_TRY(ff_rated_sources_read(request->sources, request->source_count, &request->reading,
                                 progress, &self->sources));
    if (!self->sources.records.count)
        return FF_FAIL("there is no game to rate: each needs a result and two different players");
    ff_roster_tell_apart(&self->sources.roster, progress);
    self->games.player_count = self->sources.roster.count;
    FF_TRY(make_room(self, request->anchor_count));
    FF_TRY(read_anchors(self, request));
    FF_TRY(
        ff_rated_records_merge(&self->sources.records, &self->games.results, &self->games.count));
    FF_TRY(ff_ratings_compute(&self->games, self->ratings));
    if (ff_progress_stopped(progress)) return FF_STOPPED();
    count_results(self);
    FF_TRY(place_anchors(self));
    qsort(self->rows, (size_t)self->games.player_count, sizeof *self->rows, by_rank);
    *list = list_json(self);
    return *list ? NULL : FF_NO_MEMORY();
}

ff_error *ff_list_make(const ff_list_request *request, const ff_progress *progress, json_t **list) {
    *list = NULL;
    listing self = {0};
    ff_error *error = make(&self, request, progress, list);
    ff_rated_sources_free(&self.sources);
    free(self.games.results);
    free(self.anchors);
    free(self.anchor_elos);
    free(self.ratings);
    free(self.rows);
    free(self.groups);
    return error;
}
