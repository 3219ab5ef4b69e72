#include "arena/outside.h"
#include "base/destination.h"
#include "cli/data.h"
#include "exchange/weights_file.h"
#include "selfplay/relabel.h"
#include <inttypes.h>

enum { MAX_EMPTIES = 60 };

static ff_error *relabel(ff_data_job *job, const ff_weights *weights,
                         const ff_relabel_settings *settings) {
    ff_relabeller *relabeller = NULL;
    FF_TRY(ff_relabeller_attach(weights, settings, &job->stream, &relabeller));
    ff_error *error = ff_data_store(job);
    const uint64_t kept = ff_relabeller_exact_kept(relabeller);
    ff_relabeller_free(relabeller);
    if (!error && kept) fprintf(stderr, "exact labels kept: %" PRIu64 "\n", kept);
    return error;
}

static ff_error *relabel_by_engine(ff_data_job *job, const char *description,
                                   ff_relabel_settings *settings) {
    if (settings->depth == 0) return FF_USAGE("an engine gives no static score; raise --depth");
    const ff_budget budget = {.depth = settings->depth == FF_RELABEL_UNSET ? 0 : settings->depth};
    ff_outside_engine *engine = NULL;
    FF_TRY(ff_outside_open(description, &budget, job->threads, job->stream.progress, &engine));
    settings->engine = engine;
    job->weights_hash = engine->hash;
    json_object_set_new(job->settings, "engine", json_string(engine->name));
    ff_error *error = ff_outside_require_scores(engine);
    if (!error) error = relabel(job, NULL, settings);
    ff_outside_close(engine);
    return error;
}

typedef struct {
    ff_relabel_settings settings;
    const char *scorer;
} relabel_flags;

static bool is_engine(const char *scorer) {
    return ff_player_kind_of(scorer) != FF_PLAYER_WEIGHTS;
}

/* The evaluator is an input too. */
static ff_error *keep_weights(const char *name, const char *out) {
    char path[FF_PATH_MAX];
    if (ff_path_is_folder(out)) return NULL; /* in which only numbered shards are replaced */
    FF_TRY(ff_weights_locate(name, path));
    const char *input = path;
    return ff_destination_check(out,
                                (ff_overwrite){.force = true, .inputs = &input, .input_count = 1});
}

static ff_error *check_flags(ff_data_job *job) {
    const relabel_flags *flags = job->context;
    const bool estimates = flags->settings.depth != FF_RELABEL_UNSET || is_engine(flags->scorer);
    job->reading.replaces_estimates = estimates;
    if (estimates || flags->settings.exact_empties != FF_RELABEL_UNSET) return NULL;
    return FF_USAGE("give --depth or --exact");
}

ff_error *ff_data_relabel(int argc, const char **argv) {
    FF_DATA_JOB job = {0};
    const ff_usage usage = {
        .usage = "data relabel DATA... --out DIR [--weights W] [--depth D] [--exact EMPTIES]",
        .about =
            "Replaces each label with a search's score, but never an exact one with an estimate.\n"
            "With --exact and no --depth, positions with more empties keep their labels.",
        .example = "flipforge data relabel data/games --weights runs/first --depth 4 --exact 14 "
                   "--out data/d4",
        FF_DATA_ANY_NUMBER};
    relabel_flags flags = {
        .settings = {.depth = FF_RELABEL_UNSET, .exact_empties = FF_RELABEL_UNSET}};
    ff_relabel_settings *settings = &flags.settings;
    job.check_flags = check_flags;
    job.context = &flags;
    const ff_option options[] = {
        {.name = "weights",
         .type = FF_TEXT,
         .value = &flags.scorer,
         .argument = "W",
         .help = "the evaluator, or nboard:COMMAND (default: the shipped one)"},
        {.name = "depth",
         .type = FF_INT,
         .value = &settings->depth,
         .argument = "D",
         .help = "search depth; 0 is the static score",
         .high = MAX_EMPTIES},
        {.name = "exact",
         .type = FF_INT,
         .value = &settings->exact_empties,
         .argument = "EMPTIES",
         .help = "solve exactly with so many or fewer",
         .high = MAX_EMPTIES},
        {.name = "keep-exact",
         .type = FF_FLAG,
         .value = &settings->keep_exact,
         .help = "do not solve again where the label is exact already",
         .section = FF_MORE_SECTION},
        {0}};
    FF_TRY(ff_data_begin(&job, argc, argv, &usage, options, FF_DATA_STORES));
    const bool searches = settings->depth != FF_RELABEL_UNSET;
    const bool solves = settings->exact_empties != FF_RELABEL_UNSET;
    const char *name = flags.scorer;
    settings->threads = job.threads;
    if (searches) json_object_set_new(job.settings, "depth", json_integer(settings->depth));
    if (solves) json_object_set_new(job.settings, "exact", json_integer(settings->exact_empties));
    if (settings->keep_exact) json_object_set_new(job.settings, "keep_exact", json_true());
    if (is_engine(name)) return relabel_by_engine(&job, name, settings);
    ff_weights *weights = NULL;
    if (name || searches) {
        FF_TRY(keep_weights(name, job.out));
        FF_TRY(ff_weights_open(name, &weights));
    }
    if (weights) job.weights_hash = ff_weights_hash(weights);
    ff_error *error = relabel(&job, weights, settings);
    if (weights) ff_weights_free(weights);
    return error;
}
