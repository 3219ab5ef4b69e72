#include "sweep/sweep.h"
#include "cli/commands.h"
#include "cli/options_games.h"
#include "cli/output.h"
#include "cli/restart.h"
#include "report/report.h"
#include "report/values.h"

enum { DEFAULT_SEEDS = 2, DEFAULT_ROUNDS = 20, MOST_ROUNDS = 100000 };
#define LEAST_MINUTES 0.001
#define MOST_MINUTES 1e6

typedef struct {
    ff_texts folders, varied, fixed;
    int pairs;
    ff_game_flags games;
    ff_sweep sweep;
} request;

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        .usage = "sweep DIR --vary NAME=A,B,C... --minutes M",
        .about =
            "Runs learn with every combination of the values, each with several seeds and for\n"
            "the same time or work, and rates the settings in one tournament. The options of\n"
            "games are that tournament's. Leaves report.html in DIR; the same command resumes.",
        .example = "flipforge sweep sweeps/width --vary width=32,64 --minutes 5",
        .min_arguments = 1,
        .max_arguments = 1};
    const ff_option options[] = {{.name = "vary",
                                  .type = FF_TEXTS,
                                  .value = &self->varied,
                                  .argument = "NAME=A,B,C",
                                  .help = "a flag of learn, and the values to try"},
                                 {.name = "set",
                                  .type = FF_TEXTS,
                                  .value = &self->fixed,
                                  .argument = "NAME=VALUE",
                                  .help = "a flag of learn for all the runs"},
                                 {.name = "minutes",
                                  .type = FF_REAL,
                                  .value = &self->sweep.minutes,
                                  .argument = "M",
                                  .help = "time of each run, which has one thread",
                                  .low = LEAST_MINUTES,
                                  .high = MOST_MINUTES},
                                 {.name = "rounds",
                                  .type = FF_INT,
                                  .value = &self->sweep.rounds,
                                  .argument = "R",
                                  .help = "or equal work: the rounds of each run",
                                  .low = 1,
                                  .high = MOST_ROUNDS},
                                 {.name = "games",
                                  .type = FF_U64,
                                  .value = &self->sweep.games,
                                  .argument = "N",
                                  .help = "or the games of each run, in 20 rounds or --rounds",
                                  .low = 1},
                                 {.name = "seeds",
                                  .type = FF_INT,
                                  .value = &self->sweep.seeds,
                                  .argument = "N",
                                  .help = "runs of each setting (default: 2)",
                                  .low = 2,
                                  .high = FF_MAX_PLAYERS},
                                 {.name = "pairs",
                                  .type = FF_INT,
                                  .value = &self->pairs,
                                  .argument = "N",
                                  .help = "openings for each two runs (default: 500)",
                                  .low = 1,
                                  .high = FF_MAX_PAIRS},
                                 FF_GAME_OPTIONS(&self->games),
                                 {0}};
    return ff_options_parse(argc, argv, &usage, options, &self->folders);
}

static ff_error *settle_length(ff_sweep *sweep) {
    const bool by_work = sweep->rounds || sweep->games;
    if (by_work == (sweep->minutes > 0))
        return FF_USAGE("say how long each run is: by --minutes M, or else by --rounds or --games");
    if (sweep->games && !sweep->rounds) sweep->rounds = DEFAULT_ROUNDS;
    if (sweep->games && sweep->games < (uint64_t)sweep->rounds)
        return FF_USAGE("--games is of a whole run, so it must be at least its %d rounds",
                        sweep->rounds);
    return NULL;
}

static ff_error *read_axes(const ff_texts *texts, bool varied, ff_sweep_grid *grid) {
    for (int i = 0; i < texts->count; i++) {
        ff_error *error = ff_sweep_grid_add(grid, texts->items[i], varied);
        if (error) return FF_WRAP(error, "--%s %.200s", varied ? "vary" : "set", texts->items[i]);
    }
    return NULL;
}

static void print_result(const json_t *result) {
    size_t i = 0;
    const json_t *row = NULL;
    printf("%-40s %8s %12s %12s\n", "Run", "Elo", "CPU seconds", "Games");
    json_array_foreach(json_object_get(result, "runs"), i, row) {
        printf("%-40s %+8.0f %12.1f %12.0f\n", ff_json_text(row, "name"),
               ff_json_number(row, "rating"), ff_json_number(row, "cpu_seconds"),
               ff_json_number(row, "games"));
    }
    printf("\n%-40s %s\n", "Setting", "Elo against the mean, with its 95% interval");
    json_array_foreach(json_object_get(result, "settings"), i, row) {
        printf("%-40s %s\n", ff_json_text(row, "name"),
               ff_json_interval(row, "rating", "%+.0f").text);
    }
}

static ff_error *run(int argc, const char **argv, request *self) {
    ff_sweep *sweep = &self->sweep;
    FF_TRY(parse_arguments(argc, argv, self));
    if (!self->varied.count) return FF_USAGE("say what to compare, with --vary NAME=A,B,C");
    FF_TRY(settle_length(sweep));
    FF_TRY(read_axes(&self->varied, true, &sweep->grid));
    FF_TRY(read_axes(&self->fixed, false, &sweep->grid));
    FF_TRY(ff_game_flags_read(&self->games));
    ff_player probe = FF_UNSET_PLAYER; /* so that limits that clash are refused before any run */
    FF_TRY(ff_player_settle(&probe, &self->games.common));
    const ff_progress *progress = ff_terminal_progress();
    ff_match_plan_pairs(&self->games.match, self->pairs, false, progress);
    sweep->folder = self->folders.items[0];
    FF_TRY(ff_report_check(sweep->folder));
    sweep->conditions = &self->games.match;
    sweep->common = &self->games.common;
    json_auto_t *result = NULL;
    FF_TRY(ff_sweep_run(sweep, progress, &result));
    ff_terminal_clear();
    if (self->games.json)
        ff_print_json(json_incref(result));
    else
        print_result(result);
    return ff_report_refresh(sweep->folder);
}

ff_error *ff_cli_sweep(int argc, const char **argv) {
    ff_restart_if_kernel_is_slow(argc, argv);
    request self = {.sweep = {.seeds = DEFAULT_SEEDS, .draw = ff_report_write}};
    ff_game_flags_init(&self.games);
    ff_error *error = run(argc, argv, &self);
    ff_sweep_grid_free(&self.sweep.grid);
    ff_game_flags_free(&self.games);
    return error;
}
