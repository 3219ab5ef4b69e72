#include "cli/assess.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "datasets/dataset.h"
#include "exchange/weights_file.h"
#include "search/search.h"
#include <inttypes.h>
#include <limits.h>

enum { BLOCK_ROWS = 1 << 18, HASH_BITS = 18 };

typedef struct {
    int depth, threads;
    bool all_labels, skip_bad, json;
    const ff_progress *progress;
    ff_weights *weights;
    ff_dataset *dataset;
    ff_search *searches[FF_MAX_THREADS];
} assess_job;

static json_t *misfit_json(const ff_misfit *misfit) {
    return json_pack("{sI sf sf sf}", "positions", (json_int_t)misfit->positions, "mae",
                     ff_misfit_mae(misfit), "rmse", ff_misfit_rmse(misfit), "bias",
                     ff_misfit_bias(misfit));
}

json_t *ff_assessment_json(const ff_assessment *assessment) {
    json_t *result = misfit_json(&assessment->all), *phases = json_array();
    for (int phase = 0; phase < FF_PHASES; phase++) {
        if (!assessment->phases[phase].positions) continue;
        json_t *entry = json_pack("{ss}", "empties", ff_phase_name(phase));
        json_object_update_new(entry, misfit_json(&assessment->phases[phase]));
        json_array_append_new(phases, entry);
    }
    json_object_set_new(result, "phases", phases);
    return result;
}

static void print_misfit(const char *name, const ff_misfit *misfit) {
    if (!misfit->positions) return;
    printf("%-8s %11" PRIu64 " %7.2f %7.2f %+7.2f\n", name, misfit->positions,
           ff_misfit_mae(misfit), ff_misfit_rmse(misfit), ff_misfit_bias(misfit));
}

void ff_assessment_print(const ff_assessment *assessment) {
    ff_terminal_clear();
    printf("%-8s %11s %7s %7s %7s\n", "empties", "positions", "MAE", "RMSE", "bias");
    for (int phase = 0; phase < FF_PHASES; phase++)
        print_misfit(ff_phase_name(phase), &assessment->phases[phase]);
    print_misfit("all", &assessment->all);
}

static int searched_score(const void *context, int thread, ff_board board) {
    const assess_job *job = context;
    const ff_search_limits limits = {.depth = job->depth, .stop = job->progress->stop};
    ff_search_clear(job->searches[thread]);
    return ff_search_run(job->searches[thread], board, &limits).score;
}

static size_t keep_exact(ff_position *rows, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (rows[i].flags & FF_EXACT) rows[kept++] = rows[i];
    return kept;
}

static ff_error *assess_dataset(const assess_job *job, ff_assessment *total) {
    FF_SCOPED ff_position *rows = FF_OWN(malloc(BLOCK_ROWS * sizeof *rows));
    if (!rows) return FF_NO_MEMORY();
    bool labelled = false;
    for (;;) {
        size_t count = 0;
        FF_TRY(ff_dataset_read(job->dataset, rows, BLOCK_ROWS, &count));
        if (ff_progress_stopped(job->progress)) return FF_STOPPED();
        if (!count) break;
        labelled = true;
        if (!job->all_labels) count = keep_exact(rows, count);
        FF_TRY(job->depth ? ff_assess_with(&(ff_scorer){searched_score, job}, rows, count,
                                           job->threads, job->progress, total)
                          : ff_assess(job->weights, rows, count, job->threads, total));
        ff_progress_report(job->progress, "positions", (double)total->all.positions, 0);
    }
    if (total->all.positions) return NULL;
    return labelled ? FF_FAIL("no label in the data is marked exact; add --all-labels to measure "
                              "against the labels it has")
                    : FF_FAIL("the data holds no labelled positions");
}

static ff_error *run(assess_job *job, const ff_texts *arguments) {
    FF_TRY(ff_weights_open(arguments->items[0], &job->weights));
    const ff_dataset_options options = {.skip_bad = job->skip_bad, .progress = job->progress};
    FF_TRY(ff_dataset_open(arguments->items + 1, arguments->count - 1, &options, &job->dataset));
    for (int i = 0; job->depth && i < job->threads; i++)
        FF_TRY(ff_search_new(job->weights, HASH_BITS, 1, &job->searches[i]));
    ff_assessment total = {0};
    FF_TRY(assess_dataset(job, &total));
    if (job->json)
        ff_print_json(ff_assessment_json(&total));
    else
        ff_assessment_print(&total);
    return NULL;
}

ff_error *ff_cli_assess(int argc, const char **argv) {
    static const ff_usage usage = {
        "assess W DATA...",
        "Measures how far the scores of W lie from the exact labels in DATA, in discs, by phase.\n"
        "DATA is shards, folders or game records; WTHOR files hold one exact label a game.",
        "flipforge assess runs/first WTH_2003.wtb", 2, INT_MAX};
    assess_job job = {.threads = ff_cpu_count()};
    const ff_option options[] = {{.name = "depth",
                                  .type = FF_INT,
                                  .value = &job.depth,
                                  .argument = "D",
                                  .help = "score by a search this deep (default: 0, static)",
                                  .high = FF_MAX_DEPTH},
                                 {.name = "all-labels",
                                  .type = FF_FLAG,
                                  .value = &job.all_labels,
                                  .help = "also use labels that are not exact"},
                                 {.name = "skip-bad",
                                  .type = FF_FLAG,
                                  .value = &job.skip_bad,
                                  .help = "count bad records and go on"},
                                 FF_THREADS_OPTION(&job.threads),
                                 FF_JSON_OPTION(&job.json),
                                 {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    job.progress = ff_terminal_progress();
    ff_error *error = run(&job, &arguments);
    for (int i = 0; i < FF_MAX_THREADS && job.searches[i]; i++) ff_search_free(job.searches[i]);
    if (job.dataset) ff_dataset_close(job.dataset);
    if (job.weights) ff_weights_free(job.weights);
    return error;
}
