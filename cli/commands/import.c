#include "base/threads.h"
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include <inttypes.h>

enum { CALIBRATION_EFFORT = 1 };

static ff_error *save(ff_weights *weights, const char *name, const char *path, bool json) {
    const char *engine = ff_scoring_name(weights->scoring);
    if (!weights->lineage && weights->scoring != FF_SCORING_PLAIN) {
        /* A name that is not UTF-8 is left out. */
        json_t *lineage = json_pack("{ss so*}", "imported", engine, "parent", json_string(name));
        weights->lineage = json_dumps(lineage, JSON_COMPACT);
        json_decref(lineage);
    }
    if (!weights->calibration_count && weights->scoring != FF_SCORING_PLAIN)
        FF_TRY(ff_search_calibrate(weights, CALIBRATION_EFFORT, ff_cpu_count()));
    FF_TRY(ff_weights_save(weights, path));
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, ff_weights_hash(weights));
    if (json)
        ff_print_json(json_pack("{ss ss ss}", "model", ff_layers_family(&weights->model.layers),
                                "scoring", engine, "hash", hash));
    else
        printf("Wrote %s (%s, %s scoring, hash %s)\n", path,
               ff_layers_family(&weights->model.layers), engine, hash);
    return NULL;
}

ff_error *ff_cli_import(int argc, const char **argv) {
    static const ff_usage usage = {
        "import FILE --out WEIGHTS",
        "Converts Edax's eval.dat, Zebra's coeffs2.bin or Egaroucid's eval.egev2, recognised by\n"
        "content, into a weights file that scores exactly as that engine does. Other commands\n"
        "also take these files directly.",
        "flipforge import coeffs2.bin --out zebra.h5", 1, 1};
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
    ff_weights *weights = NULL;
    FF_TRY(ff_open_source(arguments.items[0], path, &weights));
    ff_error *error = save(weights, arguments.items[0], path, json);
    ff_weights_free(weights);
    return error;
}
