#include "exchange/import.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include <inttypes.h>

static void print_result(const ff_weights *weights, const char *path, const ff_clamped *clamped,
                         bool json) {
    const char *family = ff_layers_family(&weights->model.layers);
    const char *scoring = ff_scoring_name(weights->scoring);
    char hash[sizeof "0123456789abcdef"];
    snprintf(hash, sizeof hash, "%016" PRIx64, ff_weights_hash(weights));
    if (clamped->total) fprintf(stderr, "Clamped %s\n", clamped->text);
    if (json)
        ff_print_json(json_pack("{ss ss ss sI}", "model", family, "scoring", scoring, "hash", hash,
                                "clamped", (json_int_t)clamped->total));
    else
        printf("Wrote %s (%s, %s scoring, hash %s)\n", path, family, scoring, hash);
}

ff_error *ff_cli_import(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "import FILE --out WEIGHTS",
        .about =
            "Makes a calibrated weights file of NumPy arrays (.npz), a flat file (.ffw), an .h5,\n"
            "Edax's eval.dat, Zebra's coeffs2.bin or Egaroucid's eval.egev2, recognised by "
            "content.\n"
            "Integers score exactly the same, and floats are quantised.",
        .example = "flipforge import coeffs2.bin --out zebra.h5",
        .min_arguments = 1,
        .max_arguments = 1};
    ff_import_job job = {.threads = ff_cpu_count()};
    bool json = false;
    const ff_option options[] = {{.name = "out",
                                  .type = FF_TEXT,
                                  .value = &job.out,
                                  .argument = "WEIGHTS",
                                  .help = "the weights file to write"},
                                 FF_JSON_OPTION(&json),
                                 FF_FORCE_OPTION(&job.force),
                                 {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (!job.out || !*job.out) return FF_USAGE("--out is missing; name the file to write");
    job.name = arguments.items[0];
    ff_weights *weights = NULL;
    ff_clamped clamped;
    ff_error *error = ff_import(&job, &weights, &clamped);
    if (!error) print_result(weights, job.out, &clamped, json);
    ff_weights_free(weights);
    return error;
}
