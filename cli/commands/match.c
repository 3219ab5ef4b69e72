#include "arena/saved/result.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/match_print.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "selfplay/builtin_openings.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_PAIRS = 500 };
enum { DEPTH, NODES, MOVETIME, CLOCK, EXACT, PROBCUT, COMMON_KEYS };

typedef struct {
    ff_texts descriptions;
    const char *common[COMMON_KEYS], *start, *bounds, *sprt_model;
    ff_opening_file opening_file;
    int pairs;
    uint64_t seed;
    bool shuffle, repeat, tuned_sprt, json;
    ff_player players[FF_MAX_PLAYERS];
    ff_openings openings;
    ff_sprt sprt;
    ff_match match;
} request;

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        "match A B [C...] [OPTIONS]",
        "Plays each opening with both colours, and reports the result for A. Three or more\n"
        "players play a round robin. A player is weights, nboard:COMMAND or gtp:COMMAND, followed\n"
        "by any of ,name= ,dir= ,depth= ,nodes= ,movetime= ,clock= ,exact= and ,probcut=.\n"
        "A player with a limit of its own ignores the common limits.",
        "flipforge match runs/first 'nboard:./edax -nboard -n 1,dir=edax,depth=2' --depth 6", 2,
        FF_MAX_PLAYERS};
    ff_match *match = &self->match;
    const char **common = self->common;
    const ff_option options[] = {
        {.name = "depth",
         .type = FF_TEXT,
         .value = &common[DEPTH],
         .argument = "D",
         .help = "search depth (default: 4, if there is no other limit)"},
        {.name = "nodes",
         .type = FF_TEXT,
         .value = &common[NODES],
         .argument = "N",
         .help = "nodes for each move"},
        {.name = "movetime",
         .type = FF_TEXT,
         .value = &common[MOVETIME],
         .argument = "MS",
         .help = "milliseconds for each move"},
        {.name = "clock",
         .type = FF_TEXT,
         .value = &common[CLOCK],
         .argument = "S+INC",
         .help = "seconds for the game, and seconds added by each move"},
        {.name = "exact",
         .type = FF_TEXT,
         .value = &common[EXACT],
         .argument = "EMPTIES",
         .help = "weights play perfectly from here on (default: 0)"},
        {.name = "probcut",
         .type = FF_TEXT,
         .value = &common[PROBCUT],
         .argument = "on|off",
         .help = "selective search (default: on under a time or node limit)"},
        {.name = "pairs",
         .type = FF_INT,
         .value = &self->pairs,
         .argument = "N",
         .help = "openings for each pairing (default: 500; with --sprt, all)",
         .low = 1,
         .high = FF_MAX_PAIRS},
        {.name = "openings",
         .type = FF_TEXT,
         .value = &self->opening_file.path,
         .argument = "FILE",
         .help = "a list of openings, or none (default: the built-in list)"},
        {.name = "seed",
         .type = FF_U64,
         .value = &self->seed,
         .argument = "N",
         .help = "shuffle the openings with this seed",
         .given = &self->shuffle},
        {.name = "repeat",
         .type = FF_FLAG,
         .value = &self->repeat,
         .help = "use the openings again when they run out"},
        {.name = "start",
         .type = FF_TEXT,
         .value = &self->start,
         .argument = "othello|reversi",
         .help = "the start position (default: othello)"},
        {.name = "adjudicate",
         .type = FF_INT,
         .value = &match->adjudicate,
         .argument = "EMPTIES",
         .help = "end games by an exact solve",
         .high = 30},
        {.name = "gauntlet",
         .type = FF_FLAG,
         .value = &match->gauntlet,
         .help = "A meets each of the others, who do not meet"},
        {.name = "sprt",
         .type = FF_TEXT,
         .value = &self->bounds,
         .argument = "E0,E1",
         .help = "stop once A's lead is shown to be E0 or E1 Elo"},
        {.name = "sprt-model",
         .type = FF_TEXT,
         .value = &self->sprt_model,
         .argument = "MODEL",
         .help = "logistic (default) or normalized Elo",
         .given = &self->tuned_sprt},
        {.name = "alpha",
         .type = FF_REAL,
         .value = &self->sprt.alpha,
         .argument = "P",
         .help = "the SPRT's risk of wrongly accepting E1 (default: 0.05)",
         .low = 1e-9,
         .high = 0.49,
         .given = &self->tuned_sprt},
        {.name = "beta",
         .type = FF_REAL,
         .value = &self->sprt.beta,
         .argument = "P",
         .help = "the SPRT's risk of wrongly accepting E0 (default: 0.05)",
         .low = 1e-9,
         .high = 0.49,
         .given = &self->tuned_sprt},
        {.name = "timeout",
         .type = FF_REAL,
         .value = &match->timeout,
         .argument = "S",
         .help = "wait for an engine's start or untimed move (default: 60)",
         .low = 0.01,
         .high = 1e6},
        {.name = "out",
         .type = FF_TEXT,
         .value = &match->folder,
         .argument = "DIR",
         .help = "save the games and the result here, and resume from here"},
        FF_THREADS_OPTION(&match->threads),
        FF_JSON_OPTION(&self->json),
        {0}};
    return ff_options_parse(argc, argv, &usage, options, &self->descriptions);
}

static ff_error *read_sprt(request *self) {
    if (!self->bounds)
        return self->tuned_sprt ? FF_USAGE("--alpha, --beta and --sprt-model need --sprt") : NULL;
    if (self->descriptions.count > 2) return FF_USAGE("--sprt compares two players, not more");
    ff_sprt *sprt = &self->sprt;
    sprt->normalized = strcmp(self->sprt_model, "normalized") == 0;
    if (!sprt->normalized && strcmp(self->sprt_model, "logistic") != 0)
        return FF_USAGE("--sprt-model must be logistic or normalized, not '%s'", self->sprt_model);
    const char *comma = strchr(self->bounds, ',');
    if (!comma) return FF_USAGE("--sprt needs two Elo differences, such as 0,10");
    FF_SCOPED char *first = FF_OWN(strndup(self->bounds, (size_t)(comma - self->bounds)));
    if (!first) return FF_NO_MEMORY();
    const double most = sprt->normalized ? FF_SPRT_MAX_NORMALIZED : FF_SPRT_MAX_LOGISTIC;
    FF_TRY(ff_parse_real("--sprt", first, -most, most, &sprt->elo0));
    FF_TRY(ff_parse_real("--sprt", comma + 1 + strspn(comma + 1, " "), -most, most, &sprt->elo1));
    if (sprt->elo0 >= sprt->elo1) return FF_USAGE("--sprt needs E0 below E1, such as 0,10");
    self->match.sprt = sprt;
    return NULL;
}

static ff_error *read_players(request *self) {
    static const char *const keys[COMMON_KEYS] = {"depth", "nodes", "movetime",
                                                  "clock", "exact", "probcut"};
    ff_player common = FF_UNSET_PLAYER;
    for (int key = 0; key < COMMON_KEYS; key++) {
        ff_error *error =
            self->common[key] ? ff_player_set(&common, keys[key], self->common[key]) : NULL;
        if (error) return FF_WRAP(error, "--%s", keys[key]);
    }
    for (int i = 0; i < self->descriptions.count; i++) {
        ff_player *player = &self->players[self->match.player_count++];
        ff_error *error = ff_player_parse(self->descriptions.items[i], player);
        if (!error) error = ff_player_settle(player, &common);
        if (!error) error = ff_player_open(player, self->match.threads);
        if (error) return FF_WRAP(error, "player '%.200s'", self->descriptions.items[i]);
        if (player->kind == FF_PLAYER_GTP && !ff_limits_timed(&player->limits) &&
            (self->common[DEPTH] || self->common[NODES]))
            fprintf(stderr, "GTP has no depth or node limit: %s plays as its command says\n",
                    player->name);
    }
    ff_players_rename_twins(self->players, self->match.player_count);
    return NULL;
}

static ff_error *read_openings(request *self) {
    bool reversi = false;
    FF_TRY(ff_start_parse(self->start, &reversi));
    if (!self->opening_file.path) return ff_openings_add_builtin(&self->openings, reversi);
    if (strcmp(self->opening_file.path, "none") == 0) {
        const ff_game start = ff_game_from(reversi ? FF_REVERSI_START : FF_START, FF_BLACK);
        return ff_openings_add(&self->openings, &start);
    }
    return ff_openings_read(&self->openings, &self->opening_file, reversi, ff_terminal_progress());
}

/* Settles the number of pairs, and says so wherever it is not what the user would assume. */
static void plan_pairs(request *self) {
    const int64_t available = (int64_t)self->openings.count;
    if (self->shuffle) ff_openings_shuffle(&self->openings, self->seed);
    if (self->openings.duplicates)
        fprintf(stderr,
                "left out %zu duplicate openings: they repeat a position or its mirror image\n",
                self->openings.duplicates);
    int64_t pairs = self->pairs ? self->pairs : self->match.sprt ? available : DEFAULT_PAIRS;
    if (pairs > available && self->repeat) {
        fprintf(stderr,
                "warning: the %" PRId64 " openings will repeat. Deterministic players then repeat "
                "their games, and the intervals come out too narrow\n",
                available);
    } else if (pairs > available) {
        if (self->pairs)
            fprintf(stderr,
                    "there are only %" PRId64 " distinct openings, so the match stops after as "
                    "many pairs; --repeat would use them again\n",
                    available);
        pairs = available;
    }
    self->match.pairs = pairs;
}

static ff_error *play(request *self) {
    const ff_match *match = &self->match;
    ff_match_display display;
    ff_match_display_start(&display, match);
    ff_standings *standings = NULL;
    ff_error *error = ff_match_run(match, &display.progress, &display.watcher, &standings);
    ff_match_display_clear(&display);
    if (error) return error;
    if (self->json)
        ff_print_json(ff_match_result_json(match, standings));
    else
        ff_match_print(match, standings);
    fflush(stdout);
    ff_match_print_warnings(match, standings);
    const bool finished = ff_standings_finished(standings);
    ff_standings_free(standings);
    if (finished) return NULL;
    return ff_error_new(FF_INTERRUPTED, NULL, "interrupted; %s",
                        match->folder ? "the same command resumes the match"
                                      : "only a match with --out can be resumed");
}

static ff_error *run(int argc, const char **argv, request *self) {
    FF_TRY(parse_arguments(argc, argv, self));
    FF_TRY(read_sprt(self));
    FF_TRY(read_players(self));
    FF_TRY(read_openings(self));
    plan_pairs(self);
    return play(self);
}

ff_error *ff_cli_match(int argc, const char **argv) {
    request self = {.start = "othello",
                    .sprt_model = "logistic",
                    .sprt = {.alpha = 0.05, .beta = 0.05},
                    .match = {.players = self.players,
                              .openings = &self.openings,
                              .timeout = 60,
                              .threads = ff_cpu_count()}};
    ff_error *error = run(argc, argv, &self);
    for (int i = 0; i < self.match.player_count; i++) ff_player_free(&self.players[i]);
    ff_openings_free(&self.openings);
    return error;
}
