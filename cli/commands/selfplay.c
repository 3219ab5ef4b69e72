#include "arena/outside.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "selfplay/shards.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_PARTS = 1000000, MAIN_PLAY_SETTINGS = 2 /* depth and exact */, HELP_SIZE = 128 };
/* Where labels are the games' results, each random move spoils those before it. */
#define SCORELESS_EXPLORATION 0.05

static const ff_usage usage = {
    .usage = "selfplay --out DIR --games N",
    .about = "Plays games against itself, as learn does, and writes their positions as shards.\n"
             "Finished shards are checked and kept, so the same command resumes.",
    .example = "flipforge selfplay --out data/games --games 100000 --weights runs/first"};

typedef struct {
    ff_shards_order order;
    const char *weights, *part, *start;
    ff_opening_file opening_file;
    bool given[FF_PLAY_SETTINGS], json;
    char help[FF_PLAY_SETTINGS][HELP_SIZE];
} request;

static void make_play_options(request *self, ff_option options[FF_PLAY_SETTINGS]) {
    ff_selfplay_settings *play = &self->order.play;
    for (int i = 0; i < FF_PLAY_SETTINGS; i++) {
        const ff_play_setting *which = &ff_play_settings[i];
        snprintf(self->help[i], HELP_SIZE, "%s (default: %g)", which->help,
                 ff_play_setting_get(play, which));
        options[i] =
            (ff_option){.name = which->flag,
                        .type = which->whole ? FF_INT : FF_REAL,
                        .value = (char *)play + which->offset,
                        .argument = which->argument,
                        .help = self->help[i],
                        .low = which->low,
                        .high = which->high,
                        .given = &self->given[i],
                        .section = i < MAIN_PLAY_SETTINGS ? FF_MAIN_SECTION : FF_MORE_SECTION};
    }
}

static bool was_given(const request *self, const char *flag) {
    for (int i = 0; i < FF_PLAY_SETTINGS; i++)
        if (strcmp(ff_play_settings[i].flag, flag) == 0) return self->given[i];
    return false;
}

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    ff_shards_order *order = &self->order;
    ff_option play_options[FF_PLAY_SETTINGS + 1] = {0};
    make_play_options(self, play_options);
    const ff_option options[] = {
        {.name = "out",
         .type = FF_TEXT,
         .value = &order->folder,
         .argument = "DIR",
         .help = "the folder for the shards"},
        {.name = "games",
         .type = FF_U64,
         .value = &order->games,
         .argument = "N",
         .help = "games to play, in all parts together",
         .low = 1,
         .high = FF_MAX_SELFPLAY_GAMES},
        {.name = "weights",
         .type = FF_TEXT,
         .value = &self->weights,
         .argument = "W",
         .help = "the evaluator, or nboard: or gtp:COMMAND (default: zero weights)"},
        FF_OPTION_TABLE(play_options),
        FF_SEED_OPTION(&order->play.seed),
        FF_THREADS_OPTION(&order->threads),
        FF_JSON_OPTION(&self->json),
        FF_MORE_OPTIONS,
        {.name = "openings",
         .type = FF_TEXT,
         .value = &self->opening_file.path,
         .argument = "FILE",
         .help = "begin each game with one of these, and no random moves"},
        {.name = "start",
         .type = FF_TEXT,
         .value = &self->start,
         .argument = "START",
         .help = "othello (default) or reversi"},
        {.name = "part",
         .type = FF_TEXT,
         .value = &self->part,
         .argument = "I/N",
         .help = "play only share I of N; count from 0 or from 1"},
        {.name = "shard-games",
         .type = FF_U64,
         .value = &order->shard_games,
         .argument = "N",
         .help = "games in a shard (default: 4096)",
         .low = 1,
         .high = FF_MAX_SHARD_GAMES},
        FF_FORCE_OPTION(&order->overwrite.force),
        FF_POSITION_OPTIONS(&self->opening_file.reading),
        {0}};
    return ff_options_parse(argc, argv, &usage, options, &(ff_texts){0});
}

/* Part N is part 0, so that jobs may be numbered from 0 or from 1. */
static ff_error *parse_part(const char *text, ff_shards_order *order) {
    const char *slash = strchr(text, '/');
    char index[32];
    if (!slash || slash - text >= (int)sizeof index)
        return FF_USAGE("--part must be I/N, such as 3/16, not '%.40s'", text);
    snprintf(index, sizeof index, "%.*s", (int)(slash - text), text);
    FF_TRY(ff_parse_u64("N in --part I/N", slash + 1, 1, MAX_PARTS, &order->parts));
    FF_TRY(ff_parse_u64("I in --part I/N", index, 0, order->parts, &order->part));
    order->part %= order->parts;
    return NULL;
}

static ff_error *settle_request(request *self) {
    ff_shards_order *order = &self->order;
    ff_selfplay_settings *play = &order->play;
    if (!order->folder) return FF_USAGE("say where to write the shards, with --out DIR");
    if (!order->games) return FF_USAGE("say how many games to play, with --games N");
    if (self->part) FF_TRY(parse_part(self->part, order));
    if (was_given(self, "temperature") && !was_given(self, "balance"))
        play->balance = play->temperature;
    if (was_given(self, "opening-moves")) self->opening_file.moves = play->opening_moves;
    return ff_start_parse(self->start, &play->reversi);
}

/* What rank 0 opens, and must close. */
typedef struct {
    ff_openings openings;
    ff_weights *weights;
    ff_outside_engine *engine;
} inputs;

static ff_error *open_engine(request *self, const ff_cluster *cluster, inputs *opened) {
    ff_selfplay_settings *play = &self->order.play;
    if (cluster->world.size > 1)
        return FF_USAGE("ranks cannot share an outside engine's games; give each process a --part");
    const bool takes_depth =
        ff_player_kind_of(self->weights) != FF_PLAYER_GTP || was_given(self, "depth");
    FF_TRY(ff_outside_open(self->weights, &(ff_budget){.depth = takes_depth ? play->depth : 0},
                           cluster->threads, ff_terminal_progress(), &opened->engine));
    if (!opened->engine->gives_scores && !was_given(self, "exploration"))
        play->exploration = SCORELESS_EXPLORATION;
    const bool needs_guide = play->temperature > 0 || play->balance > 0;
    return needs_guide ? ff_weights_open(NULL, &opened->weights) : NULL;
}

static ff_error *open_inputs(request *self, const ff_cluster *cluster, inputs *opened) {
    if (self->opening_file.path)
        FF_TRY(ff_openings_read(&opened->openings, &self->opening_file, self->order.play.reversi,
                                ff_terminal_progress()));
    if (ff_player_kind_of(self->weights) != FF_PLAYER_WEIGHTS)
        return open_engine(self, cluster, opened);
    if (self->weights) return ff_weights_open(self->weights, &opened->weights);
    return ff_weights_from_text("corner: a1\ntables", &opened->weights);
}

static void print_result(const request *self, const ff_shards_result *result, double seconds) {
    if (!result->shards)
        fputs("this part has no games: there are fewer shards than parts; lower --shard-games\n",
              stderr);
    if (self->json) {
        ff_print_json(json_pack("{sI sI sI sI sf}", "games", (json_int_t)result->games, "positions",
                                (json_int_t)result->positions, "shards", (json_int_t)result->shards,
                                "kept_shards", (json_int_t)result->kept_shards, "seconds",
                                seconds));
        return;
    }
    ff_terminal_clear();
    printf("%s: %" PRIu64 " games, %" PRIu64 " positions, %" PRIu64 " shard%s (%" PRIu64
           " already there), in %.1f s\n",
           self->order.folder, result->games, result->positions, result->shards,
           result->shards == 1 ? "" : "s", result->kept_shards, seconds);
}

static ff_error *play(const request *self, const inputs *opened, ff_selfplay_rank *rank) {
    const char *const paths[] = {self->weights, self->opening_file.path};
    ff_shards_order order = self->order;
    order.play.openings = self->opening_file.path ? &opened->openings : NULL;
    order.weights = opened->weights;
    order.engine = opened->engine;
    order.rank = rank;
    order.overwrite.inputs = paths;
    order.overwrite.input_count = FF_COUNT(paths);
    const double began = ff_now();
    ff_shards_result result;
    ff_error *error = ff_selfplay_to_shards(&order, ff_terminal_progress(), &result);
    if (error && error->kind == FF_INTERRUPTED)
        return FF_WRAP(error, "%" PRIu64 " games are saved, and the same command resumes",
                       result.games);
    if (!error) print_result(self, &result, ff_now() - began);
    return error;
}

static ff_error *lead(request *self, ff_selfplay_rank *rank) {
    inputs opened = {0};
    ff_error *error = open_inputs(self, rank->cluster, &opened);
    if (!error) error = play(self, &opened, rank);
    ff_outside_close(opened.engine);
    ff_weights_free(opened.weights);
    ff_openings_free(&opened.openings);
    return error;
}

ff_error *ff_cli_selfplay(int argc, const char **argv) {
    request self = {.order = ff_shards_order_defaults(), .start = "othello"};
    FF_TRY(parse_arguments(argc, argv, &self));
    FF_TRY(settle_request(&self));
    /* Parts never talk to each other, whatever launched them. */
    ff_cluster cluster = ff_cluster_alone(self.order.threads);
    if (!self.part) FF_TRY(ff_cluster_open(&cluster, self.order.threads));
    ff_selfplay_rank rank = {.cluster = &cluster};
    const ff_jobs games = ff_selfplay_jobs(&rank);
    ff_error *error = ff_cluster_leads(&cluster)
                          ? lead(&self, &rank)
                          : ff_cluster_serve(&cluster, &games, 1, ff_terminal_progress());
    ff_selfplay_rank_clear(&rank);
    ff_cluster_close(&cluster);
    return error;
}
