#include "measure/bench.h"
#include "base/isa.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "measure/signature.h"
#include <inttypes.h>
#include <string.h>

typedef struct {
    uint64_t signature;
    const char *model; /* NULL if nothing was timed */
    ff_speed speeds[FF_SPEEDS];
} results;

static json_t *speed_json(const ff_speed *speed, int repeats) {
    json_t *samples = json_array();
    for (int repeat = 0; repeat < repeats; repeat++)
        json_array_append_new(samples, json_real(speed->samples[repeat]));
    return json_pack("{sf sf sf ss si so}", "mean", speed->mean.value, "low", speed->mean.low,
                     "high", speed->mean.high, "unit", speed->unit, "threads", speed->threads,
                     "samples", samples);
}

static void print_json(const results *found, const ff_bench_settings *settings) {
    json_t *object = json_pack("{sI ss ss?}", "signature", (json_int_t)found->signature, "isa",
                               ff_isa_name(ff_isa_current()), "model", found->model);
    for (int kind = 0; kind < FF_SPEEDS; kind++) {
        const ff_speed *speed = &found->speeds[kind];
        if (settings->wanted[kind])
            json_object_set_new(object, speed->name, speed_json(speed, settings->repeats));
    }
    ff_print_json(object);
}

static void print_table(const results *found, const ff_bench_settings *settings) {
    ff_terminal_clear();
    printf("signature %" PRIu64 "\n", found->signature);
    if (!found->model) return;
    printf("%s kernels, %s model, mean of %d with its 95%% interval\n",
           ff_isa_name(ff_isa_current()), found->model, settings->repeats);
    for (int kind = 0; kind < FF_SPEEDS; kind++) {
        if (!settings->wanted[kind]) continue;
        const ff_speed *speed = &found->speeds[kind];
        const int decimals = kind == FF_SPEED_SELFPLAY_SCALING ? 2 : 0;
        printf("%-18s %12.*f +- %-10.*f %-12s %d thread%s\n", speed->name, decimals,
               speed->mean.value, decimals, speed->mean.high - speed->mean.value, speed->unit,
               speed->threads, speed->threads > 1 ? "s" : "");
    }
}

static ff_error *choose_parts(ff_bench_settings *settings, ff_texts parts) {
    for (int kind = 0; kind < FF_SPEEDS; kind++) settings->wanted[kind] = !parts.count;
    for (int i = 0; i < parts.count; i++)
        if (strcmp(parts.items[i], "signature") != 0 && !ff_bench_want(settings, parts.items[i]))
            return FF_USAGE("there is no part '%s'; try --help", parts.items[i]);
    return NULL;
}

static ff_error *open_weights(const char *name, ff_weights **weights) {
    ff_error *error = ff_weights_open(name, weights);
    if (!error || name) return error;
    ff_error_free(error);
    fputs("The shipped evaluator is missing, so random weights are timed instead.\n", stderr);
    return ff_bench_weights(false, weights);
}

static ff_error *time_parts(const char *weights_name, const ff_bench_settings *settings,
                            results *found) {
    ff_weights *weights = NULL;
    FF_TRY(open_weights(weights_name, &weights));
    found->model = ff_layers_family(&weights->model.layers);
    ff_error *error = ff_bench_run(weights, settings, ff_terminal_progress(), found->speeds);
    ff_weights_free(weights);
    return error;
}

ff_error *ff_cli_bench(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "bench [PART...]",
        .about = "Prints the signature, a node count that is equal on every machine and changes\n"
                 "only with the search, and then speeds. The parts, all run by default, are\n"
                 "signature, perft, evaluation, search, solver, selfplay and training.",
        .example = "flipforge bench search solver --repeats 10",
        .max_arguments = FF_SPEEDS};
    ff_bench_settings settings = {.threads = ff_cpu_count(), .repeats = 5, .seconds = 0.3};
    const char *weights_name = NULL;
    bool json = false;
    const ff_option options[] = {{.name = "weights",
                                  .type = FF_TEXT,
                                  .value = &weights_name,
                                  .argument = "W",
                                  .help = "the evaluator to time (default: the shipped one)"},
                                 {.name = "repeats",
                                  .type = FF_INT,
                                  .value = &settings.repeats,
                                  .argument = "N",
                                  .help = "measurements of each speed (default: 5)",
                                  .low = 2,
                                  .high = FF_MAX_BENCH_REPEATS},
                                 {.name = "seconds",
                                  .type = FF_REAL,
                                  .value = &settings.seconds,
                                  .argument = "S",
                                  .help = "rough length of a measurement (default: 0.3)",
                                  .low = 0.001,
                                  .high = 600},
                                 FF_THREADS_OPTION(&settings.threads),
                                 FF_JSON_OPTION(&json),
                                 {0}};
    ff_texts parts;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &parts));
    FF_TRY(choose_parts(&settings, parts));
    results found = {0};
    FF_TRY(ff_bench_signature(&found.signature));
    const bool any_speed = memchr(settings.wanted, true, sizeof settings.wanted);
    if (any_speed) FF_TRY(time_parts(weights_name, &settings, &found));
    if (json)
        print_json(&found, &settings);
    else
        print_table(&found, &settings);
    return NULL;
}
