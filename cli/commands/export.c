#include "exchange/export.h"
#include "book/book.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/restart.h"
#include "learn/distill.h"
#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_GAMES = 2000000, FEWEST_GAMES = 100 };
#define MOST_GAMES 1e10

static const char *const method_names[] = {
    [FF_EXACT_COPY] = "exact", [FF_CONVERTED] = "converted", [FF_DISTILLED] = "distilled"};

static void print_json(const ff_export_job *job, const ff_export_result *result) {
    const ff_difference *error = &result->error;
    ff_print_json(json_pack("{ss ss sI sI sI sf sf sf}", "to", job->format->name, "method",
                            method_names[result->method], "bytes", (json_int_t)result->bytes,
                            "clamped", (json_int_t)result->clamped, "positions",
                            (json_int_t)error->positions, "mae", error->mae, "rmse", error->rmse,
                            "max_error", error->largest));
}

static void print_sources(const ff_export_job *job, const ff_export_result *result) {
    if (!job->format->has_book) {
        puts("The sources are beside it. To try them there: cc -O2 *.c -lm");
        return;
    }
    if (job->book_path)
        printf("Wrote %s (the book)\n", result->book);
    else if (ff_path_exists(result->book))
        printf("The engine will play from the book that is there already, %s\n", result->book);
    puts("The sources are beside it. To build them there: cc -O2 *.c -lm -pthread -o engine");
}

static void print_text(const ff_export_job *job, const ff_export_result *result) {
    const ff_difference *error = &result->error;
    const bool small = (double)result->bytes < FF_MEGABYTE;
    ff_terminal_clear();
    printf("Wrote %s (%s, %s, %.1f%s)\n", result->path, job->format->name,
           method_names[result->method],
           (double)result->bytes / (small ? FF_MEGABYTE / 1024 : FF_MEGABYTE), small ? "K" : "M");
    if (result->method == FF_EXACT_COPY)
        puts("Error against the source: none, since the file holds the same integers");
    else
        printf("Error against the source on %zu positions, in discs: mean %.3f, rms %.3f, largest "
               "%.3f\n",
               error->positions, error->mae, error->rmse, error->largest);
    if (job->format->engine) printf("Weights clamped: %" PRIu64 "\n", result->clamped);
    if (job->format->has_sources) print_sources(job, result);
}

static ff_error *read_book(ff_export_job *job) {
    ff_book book;
    FF_TRY(ff_book_open(job->book_path, &book));
    void *flat = NULL;
    ff_error *error = ff_book_flatten(&book, &flat, &job->book.size);
    job->book.data = flat;
    ff_book_free(&book);
    return error;
}

ff_error *ff_cli_export(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "export WEIGHTS --to FORMAT --out PATH",
        .about = "Writes weights for another program.\n"
                 "  engine   a folder of C: the whole engine, for Linux, macOS or Windows\n"
                 "  runtime  a folder of C: the evaluation alone, for an engine of your own\n"
                 "  web      a page to play on, or with --out NAME.mjs its engine as an ES module\n"
                 "  c, npz, onnx            a header, NumPy arrays, an ONNX model\n"
                 "  edax, zebra, egaroucid  that engine's file\n"
                 "Weights that an engine's patterns or --max-size cannot hold are distilled from\n"
                 "self-play.",
        .example = "flipforge export runs/first --to runtime --out evaluator",
        .min_arguments = 1,
        .max_arguments = 1};
    ff_restart_if_kernel_is_slow(argc, argv);
    const char *format = NULL;
    ff_export_job job = {
        .distiller = {.distil = ff_distill, .compare = ff_compare_scores},
        .distillation = {.games = DEFAULT_GAMES, .seed = 1, .threads = ff_cpu_count()}};
    bool json = false;
    const ff_option options[] = {
        {.name = "to",
         .type = FF_TEXT,
         .value = &format,
         .argument = "FORMAT",
         .help = FF_EXPORT_FORMATS},
        {.name = "out",
         .type = FF_TEXT,
         .value = &job.out,
         .argument = "PATH",
         .help = "the file to write; for engine and runtime, the folder"},
        {.name = "book",
         .type = FF_TEXT,
         .value = &job.book_path,
         .argument = "FILE",
         .help = "an opening book for --to engine"},
        {.name = "max-size",
         .type = FF_BYTES,
         .value = &job.max_size,
         .argument = "BYTES",
         .help = "the limit of the file that holds the weights, such as 256K",
         .low = 1,
         .high = FF_TERABYTE},
        FF_MORE_OPTIONS,
        {.name = "prefix",
         .type = FF_TEXT,
         .value = &job.prefix,
         .argument = "NAME",
         .help = "what the names in C begin with (default: " FF_USUAL_PREFIX ")"},
        {.name = "games",
         .type = FF_U64,
         .value = &job.distillation.games,
         .argument = "N",
         .help = "games to distil from, if needed (default: 2000000)",
         .low = FEWEST_GAMES,
         .high = MOST_GAMES},
        FF_SEED_OPTION(&job.distillation.seed),
        FF_THREADS_OPTION(&job.distillation.threads),
        FF_FORCE_OPTION(&job.force),
        FF_JSON_OPTION(&json),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (!format) return FF_USAGE("--to is missing; give " FF_EXPORT_FORMATS);
    job.format = ff_export_format_named(format);
    if (!job.format) return FF_USAGE("cannot export to '%.60s'; give " FF_EXPORT_FORMATS, format);
    if (!job.out || !*job.out) return FF_USAGE("--out is missing; name where to write");
    job.weights = arguments.items[0];
    job.distillation.progress = ff_terminal_progress();
    ff_export_result result;
    if (job.book_path && job.format->has_book) FF_TRY(read_book(&job));
    ff_error *error = ff_export(&job, &result);
    free(job.book.data);
    if (error) return error;
    if (json)
        print_json(&job, &result);
    else
        print_text(&job, &result);
    return NULL;
}
