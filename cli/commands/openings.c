#include "base/destination.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "selfplay/balance.h"
#include <stdio.h>

enum { MAX_PLIES = 40, MAX_DEPTH = 24 };

static ff_error *check_destination(const char *path, const char *weights_name, bool force) {
    char weights[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(weights_name, weights));
    const char *const inputs[] = {weights};
    return ff_destination_check(path,
                                (ff_overwrite){.force = force, .inputs = inputs, .input_count = 1});
}

/* To standard output, unless there is a `path`. */
static ff_error *write_openings(const ff_openings *openings, const char *path) {
    ff_atomic_file file = {.stream = stdout};
    if (path) FF_TRY(ff_atomic_open(&file, path));
    ff_openings_print(openings, file.stream);
    return path ? ff_export_commit(&file) : NULL;
}

ff_error *ff_cli_openings(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "openings [OPTIONS]",
        .about = "Makes random openings that a search finds nearly even, one on each line, for\n"
                 "match --openings. No two lead to the same position, under any symmetry.",
        .example = "flipforge openings --count 2000 --plies 14 --out deep.txt"};
    ff_balance_settings settings = {
        .plies = 10, .depth = 8, .margin = 2, .threads = ff_cpu_count()};
    const char *weights_name = NULL, *start = "othello", *out = NULL;
    bool force = false;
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
        {.name = "out",
         .type = FF_TEXT,
         .value = &out,
         .argument = "FILE",
         .help = "write them here (default: print them)"},
        FF_MORE_OPTIONS,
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
        FF_FORCE_OPTION(&force),
        {0}};
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &(ff_texts){0}));
    FF_TRY(ff_start_parse(start, &settings.reversi));
    settings.count = (size_t)count;
    if (out) FF_TRY(check_destination(out, weights_name, force));
    ff_weights *judge = NULL;
    FF_TRY(ff_weights_open(weights_name, &judge));
    ff_openings openings = {0};
    ff_error *error = ff_openings_generate(judge, &settings, ff_terminal_progress(), &openings);
    ff_terminal_clear();
    if (!error) error = write_openings(&openings, out);
    ff_openings_free(&openings);
    ff_weights_free(judge);
    return error;
}
