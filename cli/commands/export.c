#include "cli/export.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/engines/convert.h"
#include "exchange/exports/portable.h"
#include "exchange/weights_file.h"
#include "learn/distill.h"
#include <strings.h>
#include <sys/stat.h>

#define TARGETS "edax, zebra, egaroucid, c, npz or onnx"
enum { DEFAULT_GAMES = 2000000 };

typedef struct {
    const char *name;
    const ff_engine_format *engine;                               /* either this */
    ff_error *(*write)(const ff_weights *weights, ff_bytes *out); /* or this */
} target;

static ff_error *write_header(const ff_weights *weights, ff_bytes *out) {
    return ff_export_c(weights, "ffeval", out);
}

static const target targets[] = {
    {"edax", &ff_edax_format, NULL},
    {"zebra", &ff_zebra_format, NULL},
    {"egaroucid", &ff_egaroucid_format, NULL},
    {"c", NULL, write_header},
    {"npz", NULL, ff_export_npz},
    {"onnx", NULL, ff_export_onnx},
};

typedef struct {
    ff_bytes file;
    bool distilled;
    uint64_t clamped;
    ff_difference error;
} outcome;

/* `*fitted` stays NULL if the source needs no refit. */
static ff_error *refit(const ff_engine_format *engine, const ff_weights *source,
                       const ff_distillation *job, ff_weights **fitted) {
    ff_weights *zero = NULL;
    FF_TRY(ff_engine_weights_new(engine, &zero));
    ff_error *error = NULL;
    if (!ff_weights_nest(source, zero->set)) {
        char line[160];
        snprintf(line, sizeof line, "Distilling into %s's patterns from %llu games of self-play",
                 engine->name, (unsigned long long)job->games);
        ff_progress_note(job->progress, line);
        error = ff_distill(source, &zero->model, job, fitted);
    }
    ff_weights_free(zero);
    return error;
}

static ff_error *write_engine_file(const ff_engine_format *engine, const ff_weights *source,
                                   const ff_distillation *job, outcome *result) {
    ff_weights *fitted = NULL, *converted = NULL;
    ff_error *error = refit(engine, source, job, &fitted);
    result->distilled = fitted;
    if (!error)
        error = ff_engine_convert(engine, fitted ? fitted : source, &converted, &result->clamped);
    ff_weights_free(fitted);
    if (!error) error = engine->write(converted, &result->file);
    ff_weights_free(converted);
    return error;
}

/* The error is that of the file's own bytes, read back as the engine would. */
static ff_error *measure(const ff_weights *source, const ff_distillation *job, outcome *result) {
    ff_weights *written = NULL;
    FF_TRY(ff_weights_open_memory("the export", result->file.data, result->file.size, &written));
    ff_error *error = ff_compare_scores(source, written, job, &result->error);
    ff_weights_free(written);
    return error;
}

static ff_error *export_to(const target *to, const ff_weights *source, const ff_distillation *job,
                           const char *path, outcome *result) {
    ff_atomic_file file; /* opened first, so that a bad path fails before the work */
    FF_TRY(ff_atomic_open(&file, path));
    ff_error *error = to->engine ? write_engine_file(to->engine, source, job, result)
                                 : to->write(source, &result->file);
    if (!error && result->file.failed) error = FF_NO_MEMORY();
    if (!error && to->engine) error = measure(source, job, result);
    if (!error) {
        fwrite(result->file.data, 1, result->file.size, file.stream);
        error = ff_atomic_commit(&file);
    }
    ff_atomic_abandon(&file);
    return error ? FF_WRAP(error, "nothing was exported") : NULL;
}

static void print_outcome(const target *to, const char *path, const outcome *result, bool json) {
    const char *method = result->distilled ? "distilled" : to->engine ? "converted" : "exact";
    const ff_difference *error = &result->error;
    if (json) {
        ff_print_json(json_pack("{ss ss sI sI sI sf sf sf}", "to", to->name, "method", method,
                                "bytes", (json_int_t)result->file.size, "clamped",
                                (json_int_t)result->clamped, "positions",
                                (json_int_t)error->positions, "mae", error->mae, "rmse",
                                error->rmse, "max_error", error->largest));
        return;
    }
    ff_terminal_clear();
    printf("Wrote %s (%s, %s, %.1f MB)\n", path, to->name, method, (double)result->file.size / 1e6);
    if (to->engine)
        printf("Error against the source on %zu positions, in discs: mean %.3f, rms %.3f, largest "
               "%.3f\n",
               error->positions, error->mae, error->rmse, error->largest);
    else
        puts("Error against the source: none, since the file holds the same integers");
    printf("Weights clamped: %llu\n", (unsigned long long)result->clamped);
}

static const target *find_target(const char *name) {
    for (size_t i = 0; i < FF_COUNT(targets); i++)
        if (strcasecmp(name, targets[i].name) == 0) return &targets[i];
    return NULL;
}

ff_error *ff_open_source(const char *name, const char *out, ff_weights **weights) {
    if (!out) return FF_USAGE("--out is missing; name the file to write");
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(name, path));
    struct stat input, output;
    if (stat(path, &input) == 0 && stat(out, &output) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino)
        return FF_USAGE("--out '%s' is the input itself; name another file", out);
    return ff_weights_open(name, weights);
}

ff_error *ff_cli_export(int argc, const char **argv) {
    static const ff_usage usage = {
        "export WEIGHTS --to FORMAT --out FILE",
        "Writes weights for Edax (eval.dat), Zebra (coeffs2.bin) or Egaroucid (eval.egev2), or as\n"
        "a C header, NumPy arrays or an ONNX model. Weights that an engine's patterns cannot hold\n"
        "are distilled into them from self-play.",
        "flipforge export runs/first --to edax --out eval.dat", 1, 1};
    const char *format = NULL, *path = NULL;
    ff_distillation job = {.games = DEFAULT_GAMES, .seed = 1, .threads = ff_cpu_count()};
    bool json = false;
    const ff_option options[] = {
        {.name = "to", .type = FF_TEXT, .value = &format, .argument = "FORMAT", .help = TARGETS},
        {.name = "out",
         .type = FF_TEXT,
         .value = &path,
         .argument = "FILE",
         .help = "the file to write"},
        {.name = "games",
         .type = FF_U64,
         .value = &job.games,
         .argument = "N",
         .help = "games to distil from, if needed (default: 2000000)",
         .low = 100,
         .high = 1e10},
        FF_SEED_OPTION(&job.seed),
        FF_THREADS_OPTION(&job.threads),
        FF_JSON_OPTION(&json),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (!format) return FF_USAGE("--to is missing; give " TARGETS);
    const target *to = find_target(format);
    if (!to) return FF_USAGE("cannot export to '%.60s'; give " TARGETS, format);
    ff_weights *source = NULL;
    FF_TRY(ff_open_source(arguments.items[0], path, &source));
    job.progress = ff_terminal_progress();
    outcome result = {0};
    ff_error *error = export_to(to, source, &job, path, &result);
    if (!error) print_outcome(to, path, &result, json);
    free(result.file.data);
    ff_weights_free(source);
    return error;
}
