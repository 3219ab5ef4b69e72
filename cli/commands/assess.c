#include "cli/assess.h"
#include "arena/outside.h"
#include "cli/commands.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "search/search.h"
#include "train/assess_dataset.h"
#include <inttypes.h>
#include <limits.h>

static json_t *errors_json(const ff_score_error *errors) {
    return json_pack("{sI sf sf sf}", "positions", (json_int_t)errors->positions, "mae",
                     ff_score_error_mae(errors), "rmse", ff_score_error_rmse(errors), "bias",
                     ff_score_error_bias(errors));
}

json_t *ff_assessment_json(const ff_assessment *assessment) {
    json_t *result = errors_json(&assessment->all), *phases = json_array();
    for (int phase = 0; phase < FF_PHASES; phase++) {
        if (!assessment->phases[phase].positions) continue;
        json_t *entry = json_pack("{ss}", "empties", ff_phase_name(phase));
        json_object_update_new(entry, errors_json(&assessment->phases[phase]));
        json_array_append_new(phases, entry);
    }
    json_object_set_new(result, "phases", phases);
    return result;
}

static void print_errors(const char *name, const ff_score_error *errors) {
    if (!errors->positions) return;
    printf("%-8s %11" PRIu64 " %7.2f %7.2f %+7.2f\n", name, errors->positions,
           ff_score_error_mae(errors), ff_score_error_rmse(errors), ff_score_error_bias(errors));
}

void ff_assessment_print(const ff_assessment *assessment) {
    ff_terminal_clear();
    printf("%-8s %11s %7s %7s %7s\n", "empties", "positions", "MAE", "RMSE", "bias");
    for (int phase = 0; phase < FF_PHASES; phase++)
        print_errors(ff_phase_name(phase), &assessment->phases[phase]);
    print_errors("all", &assessment->all);
}

static ff_error *assess_weights(const char *name, ff_dataset *dataset,
                                const ff_assess_settings *settings, ff_assessment *total) {
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(name, &weights));
    ff_error *error = ff_assess_dataset(weights, dataset, settings, ff_terminal_progress(), total);
    ff_weights_free(weights);
    return error;
}

static ff_error *assess_engine(const ff_outside_engine *engine, ff_dataset *dataset,
                               ff_assess_settings settings, ff_assessment *total) {
    FF_TRY(ff_outside_require_scores(engine));
    settings.scorer = &(ff_scorer){.score = ff_outside_score, .context = engine};
    return ff_assess_dataset(NULL, dataset, &settings, ff_terminal_progress(), total);
}

/* The first argument names the weights or an engine, and the rest the data. */
static ff_error *assess(const ff_texts *arguments, const ff_reading *reading,
                        const ff_assess_settings *settings, ff_assessment *total) {
    const ff_dataset_options options = {.reading = *reading, .progress = ff_terminal_progress()};
    const char *subject = arguments->items[0];
    ff_outside_engine *engine = NULL;
    FF_TRY(ff_outside_open(subject, &(ff_budget){.depth = settings->depth}, settings->threads,
                           options.progress, &engine));
    ff_dataset *dataset = NULL;
    ff_error *error =
        ff_dataset_open(arguments->items + 1, arguments->count - 1, &options, &dataset);
    if (!error && engine) error = assess_engine(engine, dataset, *settings, total);
    if (!error && !engine) error = assess_weights(subject, dataset, settings, total);
    ff_dataset_close(dataset);
    ff_outside_close(engine);
    return error;
}

ff_error *ff_cli_assess(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "assess W DATA...",
        .about =
            "Measures how far the scores of W lie from the exact labels in DATA, in discs, by "
            "phase.\n"
            "DATA is shards, folders or game records; WTHOR files hold one exact label a game.\n"
            "W may be an engine, nboard:COMMAND; its depth is 4 unless one is given.",
        .example = "flipforge assess runs/first WTH_2003.wtb",
        .min_arguments = 2,
        .max_arguments = INT_MAX};
    ff_assess_settings settings = {.threads = ff_cpu_count()};
    ff_reading reading = {0};
    bool json = false;
    const ff_option options[] = {{.name = "depth",
                                  .type = FF_INT,
                                  .value = &settings.depth,
                                  .argument = "D",
                                  .help = "score by a search this deep (default: 0, static)",
                                  .high = FF_MAX_DEPTH},
                                 {.name = "all-labels",
                                  .type = FF_FLAG,
                                  .value = &settings.all_labels,
                                  .help = "also use labels that are not exact"},
                                 FF_READING_OPTIONS(&reading),
                                 FF_THREADS_OPTION(&settings.threads),
                                 FF_JSON_OPTION(&json),
                                 {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    ff_assessment total;
    FF_TRY(assess(&arguments, &reading, &settings, &total));
    if (json)
        ff_print_json(ff_assessment_json(&total));
    else
        ff_assessment_print(&total);
    return NULL;
}
