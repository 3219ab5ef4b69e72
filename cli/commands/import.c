#include "exchange/import.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include <inttypes.h>

static void print_result(const ff_weights *weights, const char *path, bool json) {
    const char *family = ff_layers_family(&weights->model.layers);
    const char *scoring = ff_scoring_name(weights->scoring);
    char hash[sizeof "0123456789abcdef"];
    snprintf(hash, sizeof hash, "%016" PRIx64, ff_weights_hash(weights));
    if (json)
        ff_print_json(json_pack("{ss ss ss}", "model", family, "scoring", scoring, "hash", hash));
    else
        printf("Wrote %s (%s, %s scoring, hash %s)\n", path, family, scoring, hash);
}

ff_error *ff_cli_import(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "import FILE --out WEIGHTS",
        .about =
            "Converts Edax's eval.dat, Zebra's coeffs2.bin, Egaroucid's eval.egev2 or a flat .ffw\n"
            "file, recognised by content, into a weights file that scores exactly the same. Other\n"
            "commands also take these files directly.",
        .example = "flipforge import coeffs2.bin --out zebra.h5",
        .min_arguments = 1,
        .max_arguments = 1};
    const char *path = NULL;
    bool json = false;
    const ff_option options[] = {{.name = "out",
                                  .type = FF_TEXT,
                                  .value = &path,
                                  .argument = "WEIGHTS",
                                  .help = "the weights file to write"},
                                 FF_JSON_OPTION(&json),
                                 {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (!path) return FF_USAGE("--out is missing; name the file to write");
    ff_weights *weights = NULL;
    ff_error *error = ff_import(arguments.items[0], path, ff_cpu_count(), &weights);
    if (!error) print_result(weights, path, json);
    ff_weights_free(weights);
    return error;
}
