#include "arena/saved/result.h"
#include "arena/stats/elo_text.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "cli/weights.h"
#include "exchange/weights_file.h"
#include "measure/ablation.h"
#include "search/search.h"
#include <inttypes.h>
#include <limits.h>

static void print_json(const ff_ablation *result, const ff_ablation_settings *settings) {
    json_t *features = json_array();
    for (int i = 0; i < result->count; i++) {
        const ff_feature_worth *worth = &result->features[i];
        const ff_feature *feature = worth->feature;
        json_t *entry = json_pack("{so si sI}", "name", ff_json_printable(feature->name), "lookups",
                                  feature->placements, "rows", (json_int_t)feature->rows);
        ff_json_set_estimate(entry, "rmse_rise", worth->rmse_rise);
        ff_json_set_estimate(entry, "elo", worth->elo);
        json_array_append_new(features, entry);
    }
    ff_print_json(json_pack("{sI sf sI si so}", "positions", (json_int_t)result->positions, "rmse",
                            result->rmse, "pairs", (json_int_t)settings->pairs, "depth",
                            settings->depth, "features", features));
}

static void print_rise(ff_estimate rise) {
    printf(" %+9.3f", rise.value);
    if (isnan(rise.low))
        printf(" %-16s", "");
    else
        printf(" [%+6.3f, %+6.3f]", rise.low, rise.high);
}

static void print_table(const ff_ablation *result, const ff_ablation_settings *settings) {
    enum { NAME_WIDTH = FF_FEATURE_NAME_SIZE - 1 };
    ff_terminal_clear();
    printf("RMSE %.3f discs on %" PRIu64 " positions.", result->rmse, result->positions);
    if (settings->pairs)
        printf(" Elo is from %" PRIu64 " pairs of games at depth %d.", settings->pairs,
               settings->depth);
    puts("\nWhat it costs to be blind to each feature, with 95% intervals:\n");
    printf("%-*s %7s %8s %9s", NAME_WIDTH, "feature", "lookups", "rows", "RMSE");
    if (settings->pairs) printf(" %21s", "Elo");
    putchar('\n');
    for (int i = 0; i < result->count; i++) {
        const ff_feature_worth *worth = &result->features[i];
        printf("%-*s %7d %8" PRIu32, NAME_WIDTH, worth->feature->name, worth->feature->placements,
               worth->feature->rows);
        print_rise(worth->rmse_rise);
        if (settings->pairs) printf("  %s", ff_elo_text(worth->elo, 0).text);
        putchar('\n');
    }
}

/* The first argument names the weights, and the rest the data. */
static ff_error *ablate(const ff_texts *arguments, const ff_reading *reading,
                        const ff_ablation_settings *settings, bool json) {
    const ff_dataset_options options = {.reading = *reading, .progress = ff_terminal_progress()};
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(arguments->items[0], &weights));
    ff_dataset *dataset = NULL;
    ff_ablation result;
    ff_error *error =
        ff_dataset_open(arguments->items + 1, arguments->count - 1, &options, &dataset);
    if (!error) error = ff_ablate(weights, dataset, settings, options.progress, &result);
    if (!error && json) print_json(&result, settings);
    if (!error && !json) print_table(&result, settings);
    ff_dataset_close(dataset);
    ff_weights_free(weights);
    return error;
}

ff_error *ff_cli_weights_ablate(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "weights ablate W DATA...",
        .about = "Makes W blind to each of its features in turn, and measures what that costs: in\n"
                 "error on the labelled positions of DATA, and in games against the whole of W.",
        .example = "flipforge weights ablate runs/first data/games",
        .min_arguments = 2,
        .max_arguments = INT_MAX};
    ff_ablation_settings settings = {
        .positions = 200000, .seed = 1, .pairs = 1000, .depth = 2, .threads = ff_cpu_count()};
    ff_reading reading = {0};
    const char *start = NULL;
    bool json = false;
    const ff_option options[] = {
        {.name = "positions",
         .type = FF_U64,
         .value = &settings.positions,
         .argument = "N",
         .help = "most positions of DATA to use (default: 200000)",
         .low = 1,
         .high = 1e7},
        {.name = "pairs",
         .type = FF_U64,
         .value = &settings.pairs,
         .argument = "N",
         .help = "of games for each feature; 0 plays none (default: 1000)"},
        {.name = "depth",
         .type = FF_INT,
         .value = &settings.depth,
         .argument = "D",
         .help = "of the games' searches (default: 2)",
         .low = 1,
         .high = FF_MAX_DEPTH},
        {.name = "start",
         .type = FF_TEXT,
         .value = &start,
         .argument = "NAME",
         .help = "othello or reversi (default: othello)"},
        FF_READING_OPTIONS(&reading),
        FF_SEED_OPTION(&settings.seed),
        FF_THREADS_OPTION(&settings.threads),
        FF_JSON_OPTION(&json),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (start) FF_TRY(ff_start_parse(start, &settings.reversi));
    return ablate(&arguments, &reading, &settings, json);
}
