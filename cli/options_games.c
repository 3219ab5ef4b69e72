#include "cli/options_games.h"
#include "arena/drivers/seat.h"
#include "arena/pairs.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "selfplay/builtin_openings.h"
#include <string.h>

enum { MAX_ADJUDICATED_EMPTIES = 30, MAIN_LIMITS = 4 /* that --help leads with */ };
#define LEAST_TIMEOUT_SECONDS 0.01
#define MOST_TIMEOUT_SECONDS 1e6

/* Each is read like the player's option of the same name. */
static const ff_option limit_options[FF_LIMIT_FLAGS] = {
    {.name = "depth",
     .argument = "D",
     .help = "search depth (default: 4, if there is no other limit)"},
    {.name = "nodes", .argument = "N", .help = "nodes for each move"},
    {.name = "movetime", .argument = "MS", .help = "milliseconds for each move"},
    {.name = "clock",
     .argument = "S+INC",
     .help = "seconds for the game, and seconds added by each move"},
    {.name = "exact",
     .argument = "EMPTIES",
     .help = "weights play perfectly from here on (default: 0)"},
    {.name = "probcut",
     .argument = "on|off",
     .help = "selective search (default: on under a time or node limit)"},
};

void ff_game_options(void *target, ff_option_list *list) {
    ff_game_flags *flags = target;
    ff_option limits[FF_LIMIT_FLAGS + 1] = {0}, more_limits[FF_LIMIT_FLAGS + 1] = {0};
    for (int i = 0; i < FF_LIMIT_FLAGS; i++) {
        ff_option *option = i < MAIN_LIMITS ? &limits[i] : &more_limits[i - MAIN_LIMITS];
        *option = limit_options[i];
        option->type = FF_TEXT;
        option->value = &flags->limits[i];
    }
    const ff_option options[] = {
        FF_OPTION_TABLE(limits),
        FF_THREADS_OPTION(&flags->match.threads),
        FF_JSON_OPTION(&flags->json),
        FF_MORE_OPTIONS,
        FF_OPTION_TABLE(more_limits),
        {.name = "time-margin",
         .type = FF_REAL,
         .value = &flags->margin_ms,
         .argument = "MS",
         .help = "overrun of a clock or movetime that is forgiven (default for clocks: 100)",
         .high = 1000 * MOST_TIMEOUT_SECONDS,
         .given = &flags->match.has_time_margin},
        {.name = "adjudicate",
         .type = FF_INT,
         .value = &flags->match.adjudicate,
         .argument = "EMPTIES",
         .help = "end games by an exact solve",
         .high = MAX_ADJUDICATED_EMPTIES},
        {.name = "max-faults",
         .type = FF_REAL,
         .value = &flags->match.max_faults,
         .argument = "PERCENT",
         .help = "stop if a player fails in more of its games (default: 2)",
         .high = 100},
        {.name = "start",
         .type = FF_TEXT,
         .value = &flags->start,
         .argument = "othello|reversi",
         .help = "the start position (default: othello)"},
        {.name = "seed",
         .type = FF_U64,
         .value = &flags->seed,
         .argument = "N",
         .help = "shuffle the openings, and vary the moves from books",
         .given = &flags->shuffle},
        {.name = "openings",
         .type = FF_TEXT,
         .value = &flags->opening_file.path,
         .argument = "FILE",
         .help = "a list of openings, or none (default: the built-in list)"},
        FF_OPENING_FILE_OPTIONS(&flags->opening_file),
        {0}};
    ff_option_list_add(list, options);
}

void ff_outside_engine_options(void *target, ff_option_list *list) {
    ff_game_flags *flags = target;
    const ff_option options[] = {
        FF_MORE_OPTIONS,
        {.name = "timeout",
         .type = FF_REAL,
         .value = &flags->match.timeout,
         .argument = "S",
         .help = "wait for an engine's start or untimed move (default: 60)",
         .low = LEAST_TIMEOUT_SECONDS,
         .high = MOST_TIMEOUT_SECONDS},
        {.name = "log",
         .type = FF_TEXT,
         .value = &flags->log,
         .argument = "FILE",
         .help = "append every line to and from the engines, with its time"},
        {0}};
    ff_option_list_add(list, options);
}

void ff_game_flags_init(ff_game_flags *flags) {
    *flags = (ff_game_flags){.start = "othello",
                             .common = FF_UNSET_PLAYER,
                             .match = {.openings = &flags->openings,
                                       .timeout = FF_DEFAULT_TIMEOUT,
                                       .max_faults = FF_DEFAULT_MAX_FAULTS,
                                       .threads = ff_cpu_count()}};
}

static ff_error *read_openings(ff_game_flags *flags) {
    bool reversi = false;
    FF_TRY(ff_start_parse(flags->start, &reversi));
    const ff_opening_file *file = &flags->opening_file;
    if (!file->path) return ff_openings_add_builtin(&flags->openings, reversi);
    if (strcmp(file->path, "none") != 0)
        return ff_openings_read(&flags->openings, file, reversi, ff_terminal_progress());
    const ff_game start = ff_game_from(reversi ? FF_REVERSI_START : FF_START, FF_BLACK);
    return ff_openings_add(&flags->openings, &start);
}

ff_error *ff_game_flags_read(ff_game_flags *flags) {
    for (int i = 0; i < FF_LIMIT_FLAGS; i++) {
        if (!flags->limits[i]) continue;
        ff_error *error = ff_player_set(&flags->common, limit_options[i].name, flags->limits[i]);
        if (error) return FF_WRAP(error, "--%s", limit_options[i].name);
    }
    if (flags->log) FF_TRY(ff_player_set(&flags->common, "log", flags->log));
    flags->match.time_margin = flags->margin_ms / 1000;
    flags->match.seed = flags->seed;
    FF_TRY(read_openings(flags));
    if (flags->shuffle) ff_openings_shuffle(&flags->openings, flags->seed);
    if (flags->openings.duplicates)
        fprintf(stderr,
                "left out %zu duplicate openings: they repeat a position or its mirror image\n",
                flags->openings.duplicates);
    return NULL;
}

ff_error *ff_game_flags_open_player(const ff_game_flags *flags, const char *description,
                                    ff_player *player) {
    ff_error *error = ff_player_parse(description, player);
    if (!error) error = ff_player_settle(player, &flags->common);
    if (error) return FF_WRAP(error, "player '%.200s'", description);
    error = ff_player_open(player, flags->match.threads);
    const ff_match *match = &flags->match;
    if (match->folder && ff_match_keeps_gone_player(match, player)) {
        player->gone = true;
        ff_error_free(error);
        return NULL;
    }
    return error ? FF_WRAP(error, "player '%.200s'", description) : NULL;
}

ff_error *ff_game_flags_lead(ff_game_flags *flags, ff_error *(*lead)(void *context),
                             void *context) {
    ff_cluster cluster;
    FF_TRY(ff_cluster_open(&cluster, flags->match.threads));
    flags->match.cluster = &cluster;
    flags->match.threads = cluster.threads;
    ff_error *error = ff_cluster_leads(&cluster) ? lead(context)
                                                 : ff_pairs_serve(&cluster, ff_terminal_progress());
    flags->match.cluster = NULL;
    ff_cluster_close(&cluster);
    return error;
}

void ff_game_flags_free(ff_game_flags *flags) {
    ff_player_free(&flags->common);
    ff_openings_free(&flags->openings);
}
