#include "core/perft.h"
#include "base/clock.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "core/notation.h"
#include <inttypes.h>
#include <string.h>

enum { DEEPEST = 20 }; /* one ply more would overflow 63 bits */

static ff_error *parse_start(const char *text, ff_board *board) {
    ff_game game = ff_game_from(strcmp(text, "reversi") ? FF_START : FF_REVERSI_START, FF_BLACK);
    if (strcmp(text, "othello") != 0 && strcmp(text, "reversi") != 0) {
        ff_error *error = ff_game_parse(text, &game);
        if (error)
            return ff_error_new(FF_BAD_USAGE, error,
                                "--start needs othello, reversi, moves or a board");
    }
    *board = game.board;
    return NULL;
}

ff_error *ff_cli_perft(int argc, const char **argv) {
    static const ff_usage usage = {
        "perft DEPTH",
        "Counts the lines of DEPTH plies. A pass counts as a ply, and a finished game as one leaf.",
        "flipforge perft 11", 1, 1};
    const char *start = "othello";
    int threads = ff_cpu_count(), depth = 0;
    bool json = false;
    const ff_option options[] = {{.name = "start",
                                  .type = FF_TEXT,
                                  .value = &start,
                                  .argument = "START",
                                  .help = "othello, reversi, moves or a board"},
                                 FF_THREADS_OPTION(&threads),
                                 FF_JSON_OPTION(&json),
                                 {0}};
    ff_texts arguments;
    ff_board board = FF_START;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    FF_TRY(ff_parse_int("DEPTH", arguments.items[0], 0, DEEPEST, &depth));
    FF_TRY(parse_start(start, &board));

    uint64_t leaves = 0;
    const double began = ff_now();
    ff_error *error = ff_perft(board, depth, threads, ff_terminal_progress(), &leaves);
    const double seconds = ff_now() - began;
    ff_terminal_clear();
    if (error) return error;
    if (json)
        ff_print_json(json_pack("{si sI sf}", "depth", depth, "leaves", (json_int_t)leaves,
                                "seconds", seconds));
    else
        printf("%" PRIu64 " leaves at depth %d in %.3f s\n", leaves, depth, seconds);
    return NULL;
}
