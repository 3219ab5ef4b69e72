#include "exchange/import.h"
#include "base/destination.h"
#include "exchange/weights_file.h"
#include "search/calibrate.h"
#include "search/error_model.h"
#include <jansson.h>

enum { CALIBRATION_EFFORT = 1 };

/* A name that is not UTF-8 is left out. */
static char *lineage_of(const char *origin, const char *parent) {
    json_t *lineage = json_pack("{ss so*}", "imported", origin, "parent", json_string(parent));
    char *text = json_dumps(lineage, JSON_COMPACT);
    json_decref(lineage);
    return text;
}

ff_error *ff_import_finish(ff_weights *weights, const char *origin, const char *parent,
                           int threads) {
    if (!weights->lineage) weights->lineage = lineage_of(origin, parent);
    /* An earlier release's error model is shorter, and prunes less well. */
    if (ff_has_whole_error_model(weights)) return NULL;
    return ff_search_calibrate(weights, CALIBRATION_EFFORT, threads);
}

ff_error *ff_import(const ff_import_job *job, ff_weights **weights, ff_clamped *clamped) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(job->name, path));
    const char *const inputs[] = {path};
    FF_TRY(ff_destination_check(
        job->out, (ff_overwrite){.force = job->force, .inputs = inputs, .input_count = 1}));
    ff_weights_origin origin;
    FF_TRY(ff_weights_read(path, weights, &origin));
    *clamped = origin.clamped;
    if (origin.edited) (*weights)->calibration_count = 0; /* it was fitted to other values */
    FF_TRY(ff_import_finish(*weights, origin.format, job->name, job->threads));
    return ff_weights_save(*weights, job->out);
}
