#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "selfplay/balance.h"
#include <stdio.h>

enum { MAX_PLIES = 40, MAX_DEPTH = 24 };

ff_error *ff_cli_openings(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "openings [OPTIONS]",
        .about = "Prints random openings that a search finds nearly even, one on each line, for\n"
                 "match --openings. No two lead to the same position, under any symmetry.",
        .example = "flipforge openings --count 2000 --plies 14 > deep.txt"};
    ff_balance_settings settings = {
        .plies = 10, .depth = 8, .margin = 2, .threads = ff_cpu_count()};
    const char *weights_name = NULL, *start = "othello";
    int count = 1000;
    const ff_option options[] = {
        {.name = "count",
         .type = FF_INT,
         .value = &count,
         .argument = "N",
         .help = "openings to make (default: 1000)",
         .low = 1,
         .high = FF_MAX_OPENINGS},
        {.name = "plies",
         .type = FF_INT,
         .value = &settings.plies,
         .argument = "N",
         .help = "moves in each, once the centre is filled (default: 10)",
         .low = 1,
         .high = MAX_PLIES},
        {.name = "weights",
         .type = FF_TEXT,
         .value = &weights_name,
         .argument = "W",
         .help = "the evaluator that judges them (default: the shipped one)"},
        {.name = "depth",
         .type = FF_INT,
         .value = &settings.depth,
         .argument = "D",
         .help = "depth of its search (default: 8)",
         .low = 1,
         .high = MAX_DEPTH},
        {.name = "margin",
         .type = FF_REAL,
         .value = &settings.margin,
         .argument = "DISCS",
         .help = "the largest lead allowed (default: 2)",
         .high = FF_SQUARES},
        {.name = "start",
         .type = FF_TEXT,
         .value = &start,
         .argument = "othello|reversi",
         .help = "the start position (default: othello)"},
        FF_SEED_OPTION(&settings.seed),
        FF_THREADS_OPTION(&settings.threads),
        {0}};
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &(ff_texts){0}));
    FF_TRY(ff_start_parse(start, &settings.reversi));
    settings.count = (size_t)count;
    ff_weights *judge = NULL;
    FF_TRY(ff_weights_open(weights_name, &judge));
    ff_openings openings = {0};
    ff_error *error = ff_openings_generate(judge, &settings, ff_terminal_progress(), &openings);
    ff_terminal_clear();
    if (!error) ff_openings_print(&openings, stdout);
    ff_openings_free(&openings);
    ff_weights_free(judge);
    return error;
}
