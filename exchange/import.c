#include "exchange/import.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include <jansson.h>

enum { CALIBRATION_EFFORT = 1 };

/* A name that is not UTF-8 is left out. */
static char *lineage_of(const char *engine, const char *name) {
    json_t *lineage = json_pack("{ss so*}", "imported", engine, "parent", json_string(name));
    char *text = json_dumps(lineage, JSON_COMPACT);
    json_decref(lineage);
    return text;
}

ff_error *ff_import(const char *name, const char *out, int threads, ff_weights **weights) {
    FF_TRY(ff_weights_open_unless(name, out, weights));
    ff_weights *read = *weights;
    if (read->scoring != FF_SCORING_PLAIN) {
        if (!read->lineage) read->lineage = lineage_of(ff_scoring_name(read->scoring), name);
        if (!read->calibration_count)
            FF_TRY(ff_search_calibrate(read, CALIBRATION_EFFORT, threads));
    }
    return ff_weights_save(read, out);
}
