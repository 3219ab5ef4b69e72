#include "base/clock.h"
#include "base/isa.h"
#include "base/memory.h"
#include "cli/bench_work.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_REPEATS = 100, GAMES_A_SECOND = 4000, MAX_GAMES = 8000 };
enum { PERFT, EVALUATION, SEARCH, SOLVER, SELFPLAY, SELFPLAY_ALL, SCALING, TRAINING, FIGURES };

static const struct {
    const char *part, *name, *unit;
    ff_bench_work *work; /* NULL for the ratio of the two rows above */
    bool threaded;
} figures[FIGURES] = {
    {"perft", "perft", "leaves/s", ff_bench_perft, false},
    {"evaluation", "evaluation", "positions/s", ff_bench_evaluate, false},
    {"search", "search", "nodes/s", ff_bench_search, false},
    {"solver", "solver", "nodes/s", ff_bench_solve, false},
    {"selfplay", "selfplay", "games/s", ff_bench_selfplay, false},
    {"selfplay", "selfplay_parallel", "games/s", ff_bench_selfplay, true},
    {"selfplay", "selfplay_scaling", "times", NULL, true},
    {"training", "training", "positions/s", ff_bench_train, true},
};

typedef struct {
    const char *weights_name;
    int threads, repeats;
    double seconds;
    bool json, wanted[FIGURES];
    uint64_t signature, pieces[FIGURES];
    double samples[FIGURES][MAX_REPEATS];
} session;

static int threads_of(const session *run, int figure) {
    return figures[figure].threaded ? run->threads : 1;
}

/* The first call fills the caches and fixes the amount of work, which the later ones repeat. */
static ff_error *measure(session *run, ff_bench *bench, int figure, double *rate) {
    const double began = ff_now();
    const uint64_t pieces = run->pieces[figure];
    double done = 0;
    uint64_t piece = 0;
    do FF_TRY(figures[figure].work(bench, threads_of(run, figure), piece++, &done));
    while (pieces ? piece < pieces : ff_now() - began < run->seconds);
    run->pieces[figure] = piece;
    *rate = done / (ff_now() - began);
    return NULL;
}

/* The figures take turns, so that a busy moment widens the intervals instead of biasing one. */
static ff_error *measure_all(session *run, ff_bench *bench) {
    const ff_progress *progress = ff_terminal_progress();
    for (int pass = 0; pass <= run->repeats; pass++) {
        const int at = pass ? pass - 1 : 0;
        for (int figure = 0; figure < FIGURES; figure++) {
            if (!run->wanted[figure]) continue;
            if (ff_progress_stopped(progress)) return FF_STOPPED();
            ff_progress_report(progress, "measurements", pass * FIGURES + figure,
                               (run->repeats + 1) * FIGURES);
            double *sample = &run->samples[figure][at];
            if (figures[figure].work)
                FF_TRY(measure(run, bench, figure, sample));
            else
                *sample = run->samples[SELFPLAY_ALL][at] / run->samples[SELFPLAY][at];
        }
    }
    ff_terminal_clear();
    return NULL;
}

/* The mean, and half the width of its 95% interval by Student's t. */
static double mean_of(const double *samples, int count, double *margin) {
    static const double t[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    const int freedom = count > 1 ? count - 1 : 1;
    double mean = 0, squares = 0;
    for (int i = 0; i < count; i++) mean += samples[i] / count;
    for (int i = 0; i < count; i++) squares += (samples[i] - mean) * (samples[i] - mean);
    const double quantile = freedom <= (int)FF_COUNT(t)
                                ? t[freedom - 1]
                                : 1.96 + 2.372 / freedom + 3.0 / (freedom * freedom);
    *margin = quantile * sqrt(squares / freedom / count);
    return mean;
}

static void print_results(const session *run, const char *evaluator) {
    const char *isa = ff_isa_name(ff_isa_current());
    json_t *object = json_pack("{s:I,s:s,s:s?}", "signature", (json_int_t)run->signature, "isa",
                               isa, "model", evaluator);
    if (!run->json) printf("signature %" PRIu64 "\n", run->signature);
    if (!run->json && evaluator)
        printf("%s kernels, %s model, mean of %d with its 95%% interval\n", isa, evaluator,
               run->repeats);
    for (int i = 0; i < FIGURES; i++) {
        if (!run->wanted[i]) continue;
        double margin = 0;
        const double mean = mean_of(run->samples[i], run->repeats, &margin);
        const int threads = threads_of(run, i), decimals = figures[i].work ? 0 : 2;
        json_t *samples = json_array();
        for (int repeat = 0; repeat < run->repeats; repeat++)
            json_array_append_new(samples, json_real(run->samples[i][repeat]));
        json_object_set_new(object, figures[i].name,
                            json_pack("{sf sf sf ss si so}", "mean", mean, "low", mean - margin,
                                      "high", mean + margin, "unit", figures[i].unit, "threads",
                                      threads, "samples", samples));
        if (!run->json)
            printf("%-18s %12.*f +- %-10.*f %-12s %d thread%s\n", figures[i].name, decimals, mean,
                   decimals, margin, figures[i].unit, threads, threads > 1 ? "s" : "");
    }
    if (run->json)
        ff_print_json(object);
    else
        json_decref(object);
}

static ff_error *choose_parts(session *run, ff_texts parts) {
    for (int i = 0; i < FIGURES; i++) run->wanted[i] = !parts.count;
    for (int part = 0; part < parts.count; part++) {
        bool known = strcmp(parts.items[part], "signature") == 0;
        for (int i = 0; i < FIGURES; i++)
            if (strcmp(parts.items[part], figures[i].part) == 0) known = run->wanted[i] = true;
        if (!known) return FF_USAGE("there is no part '%s'; try --help", parts.items[part]);
    }
    return NULL;
}

static ff_error *open_weights(const char *name, ff_weights **weights) {
    ff_error *error = ff_weights_open(name, weights);
    if (!error || name) return error;
    ff_error_free(error);
    fputs("The shipped evaluator is missing, so random weights are timed instead.\n", stderr);
    return ff_bench_weights(false, weights);
}

static ff_error *run_speeds(session *run) {
    ff_weights *weights = NULL;
    FF_TRY(open_weights(run->weights_name, &weights));
    ff_bench *bench = NULL;
    const double games = fmin(ceil(GAMES_A_SECOND * run->seconds), MAX_GAMES);
    ff_error *error = ff_bench_new(weights, (uint64_t)games, &bench);
    if (!error) error = measure_all(run, bench);
    if (!error) print_results(run, ff_layers_family(&weights->model.layers));
    ff_bench_free(bench);
    ff_weights_free(weights);
    return error;
}

ff_error *ff_cli_bench(int argc, const char **argv) {
    static const ff_usage usage = {
        "bench [PART...]",
        "Prints the signature, a node count that is equal on every machine and changes only with\n"
        "the search, and then speeds. The parts, all run by default, are signature, perft,\n"
        "evaluation, search, solver, selfplay and training.",
        "flipforge bench search solver --repeats 10", 0, FIGURES};
    session run = {.threads = ff_cpu_count(), .repeats = 5, .seconds = 0.3};
    const ff_option options[] = {{.name = "weights",
                                  .type = FF_TEXT,
                                  .value = &run.weights_name,
                                  .argument = "W",
                                  .help = "the evaluator to time (default: the shipped one)"},
                                 {.name = "repeats",
                                  .type = FF_INT,
                                  .value = &run.repeats,
                                  .argument = "N",
                                  .help = "measurements of each speed (default: 5)",
                                  .low = 2,
                                  .high = MAX_REPEATS},
                                 {.name = "seconds",
                                  .type = FF_REAL,
                                  .value = &run.seconds,
                                  .argument = "S",
                                  .help = "rough length of a measurement (default: 0.3)",
                                  .low = 0.001,
                                  .high = 600},
                                 FF_THREADS_OPTION(&run.threads),
                                 FF_JSON_OPTION(&run.json),
                                 {0}};
    ff_texts parts;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &parts));
    FF_TRY(choose_parts(&run, parts));
    FF_TRY(ff_bench_signature(&run.signature));
    if (memchr(run.wanted, true, sizeof run.wanted)) return run_speeds(&run);
    print_results(&run, NULL);
    return NULL;
}
