#include "arena/outside.h"
#include "base/clock.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "datasets/openings.h"
#include "exchange/weights_file.h"
#include "selfplay/parts.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_PARTS = 1000000, DEFAULT_SHARD_GAMES = 4096, MAX_SHARD_GAMES = 100000 };
enum { MAX_DEPTH = 30, MAX_EXACT_EMPTIES = 30, MAX_OPENING_MOVES = 59, MAX_TEMPERATURE = 64 };
#define MAX_GAMES (1e12 - 1) /* a shard's name has twelve digits */

/* Part N is part 0, so that jobs may be numbered from 0 or from 1. */
static ff_error *parse_part(const char *text, ff_part *part) {
    const char *slash = strchr(text, '/');
    char index[32];
    if (!slash || slash - text >= (int)sizeof index)
        return FF_USAGE("--part must be I/N, such as 3/16, not '%.40s'", text);
    snprintf(index, sizeof index, "%.*s", (int)(slash - text), text);
    FF_TRY(ff_parse_u64("N in --part I/N", slash + 1, 1, MAX_PARTS, &part->parts));
    FF_TRY(ff_parse_u64("I in --part I/N", index, 0, part->parts, &part->part));
    part->part %= part->parts;
    return NULL;
}

static ff_error *open_weights(const char *name, ff_weights **weights) {
    if (name) return ff_weights_open(name, weights);
    return ff_weights_from_text("corner: a1\ntables", weights);
}

static void print_result(const ff_part *part, const ff_part_result *result, double seconds,
                         bool json) {
    if (!result->shards)
        fputs("this part has no games: there are fewer shards than parts; lower --shard-games\n",
              stderr);
    if (json) {
        ff_print_json(json_pack("{sI sI sI sI sf}", "games", (json_int_t)result->games, "positions",
                                (json_int_t)result->positions, "shards", (json_int_t)result->shards,
                                "kept_shards", (json_int_t)result->kept_shards, "seconds",
                                seconds));
        return;
    }
    ff_terminal_clear();
    printf("%s: %" PRIu64 " games, %" PRIu64 " positions, %" PRIu64 " shard%s (%" PRIu64
           " already there), in %.1f s\n",
           part->folder, result->games, result->positions, result->shards,
           result->shards == 1 ? "" : "s", result->kept_shards, seconds);
}

static ff_error *run(ff_part *part, const char *weights_name, bool json) {
    ff_outside_engine *engine = NULL;
    FF_TRY(ff_outside_open(weights_name, &(ff_budget){.depth = part->play.depth}, part->threads,
                           ff_terminal_progress(), &engine));
    part->engine = engine;
    ff_weights *weights = NULL;
    if (!engine) FF_TRY(open_weights(weights_name, &weights));
    const double began = ff_now();
    ff_part_result result;
    ff_error *error = ff_part_play(weights, part, ff_terminal_progress(), &result);
    ff_weights_free(weights);
    ff_outside_close(engine);
    if (error && error->kind == FF_INTERRUPTED)
        return FF_WRAP(error, "%" PRIu64 " games are saved, and the same command resumes",
                       result.games);
    if (!error) print_result(part, &result, ff_now() - began, json);
    return error;
}

typedef struct {
    ff_part part;
    const char *weights, *part_text, *start;
    ff_opening_file opening_file;
    bool opening_moves_given, json;
} request;

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        .usage = "selfplay --out DIR --games N",
        .about = "Plays games against itself, labels their positions and writes them as shards.\n"
                 "Finished shards are checked and kept, so the same command resumes.",
        .example = "flipforge selfplay --out data/games --games 100000 --weights runs/first"};
    ff_part *part = &self->part;
    const ff_option options[] = {
        {.name = "out",
         .type = FF_TEXT,
         .value = &part->folder,
         .argument = "DIR",
         .help = "the folder for the shards"},
        {.name = "games",
         .type = FF_U64,
         .value = &part->games,
         .argument = "N",
         .help = "games to play, in all parts together",
         .low = 1,
         .high = MAX_GAMES},
        {.name = "weights",
         .type = FF_TEXT,
         .value = &self->weights,
         .argument = "W",
         .help = "the evaluator, or nboard: or gtp:COMMAND (default: zero weights)"},
        {.name = "depth",
         .type = FF_INT,
         .value = &part->play.depth,
         .argument = "D",
         .help = "of each move's search",
         .low = 1,
         .high = MAX_DEPTH},
        {.name = "exact",
         .type = FF_INT,
         .value = &part->play.exact_empties,
         .argument = "EMPTIES",
         .help = "play and label exactly from here on",
         .high = MAX_EXACT_EMPTIES},
        {.name = "opening-moves",
         .type = FF_INT,
         .value = &part->play.opening_moves,
         .argument = "N",
         .help = "begin with 0 to N random moves; with --openings, their first N",
         .high = MAX_OPENING_MOVES,
         .given = &self->opening_moves_given},
        {.name = "openings",
         .type = FF_TEXT,
         .value = &self->opening_file.path,
         .argument = "FILE",
         .help = "begin each game with one of these, and no random moves"},
        {.name = "exploration",
         .type = FF_REAL,
         .value = &part->play.exploration,
         .argument = "P",
         .help = "the chance of a random move after that",
         .high = 1},
        {.name = "temperature",
         .type = FF_REAL,
         .value = &part->play.temperature,
         .argument = "DISCS",
         .help = "draw random moves by their scores (default: 0, evenly)",
         .high = MAX_TEMPERATURE},
        {.name = "blend",
         .type = FF_REAL,
         .value = &part->play.blend,
         .argument = "X",
         .help = "the share of a label that comes from the next one (default: 0.7)",
         .high = 1},
        {.name = "start",
         .type = FF_TEXT,
         .value = &self->start,
         .argument = "START",
         .help = "othello (default) or reversi"},
        {.name = "part",
         .type = FF_TEXT,
         .value = &self->part_text,
         .argument = "I/N",
         .help = "play only share I of N; count from 0 or from 1"},
        {.name = "shard-games",
         .type = FF_U64,
         .value = &part->shard_games,
         .argument = "N",
         .help = "games in a shard (default: 4096)",
         .low = 1,
         .high = MAX_SHARD_GAMES},
        FF_POSITION_OPTIONS(&self->opening_file.reading),
        FF_SEED_OPTION(&part->play.seed),
        FF_THREADS_OPTION(&part->threads),
        FF_JSON_OPTION(&self->json),
        {0}};
    ff_texts arguments;
    return ff_options_parse(argc, argv, &usage, options, &arguments);
}

static ff_error *read_request(request *self, ff_openings *openings) {
    ff_part *part = &self->part;
    ff_selfplay_settings *play = &part->play;
    if (!part->folder) return FF_USAGE("say where to write the shards, with --out DIR");
    if (!part->games) return FF_USAGE("say how many games to play, with --games N");
    if (self->part_text) FF_TRY(parse_part(self->part_text, part));
    FF_TRY(ff_start_parse(self->start, &play->reversi));
    if (play->temperature > 0) {
        if (ff_player_kind_of(self->weights) != FF_PLAYER_WEIGHTS)
            return FF_USAGE("--temperature needs weights, since an engine scores only one move");
        play->balance = play->temperature;
        play->carry = 1;
    }
    if (!self->opening_file.path) return NULL;
    if (self->opening_moves_given) self->opening_file.moves = play->opening_moves;
    play->openings = openings;
    return ff_openings_read(openings, &self->opening_file, play->reversi, ff_terminal_progress());
}

ff_error *ff_cli_selfplay(int argc, const char **argv) {
    request self = {.part = {.shard_games = DEFAULT_SHARD_GAMES,
                             .parts = 1,
                             .play = ff_selfplay_defaults(),
                             .threads = ff_cpu_count()},
                    .start = "othello"};
    FF_TRY(parse_arguments(argc, argv, &self));
    ff_openings openings = {0};
    ff_error *error = read_request(&self, &openings);
    if (!error) error = run(&self.part, self.weights, self.json);
    ff_openings_free(&openings);
    return error;
}
