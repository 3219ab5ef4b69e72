/* Weights in and out. Python's threads share them, so they never change once they are made. */
#include "base/memory.h"
#include "base/system/c_locale.h"
#include "base/threads.h"
#include "binding.h"
#include "exchange/import.h"
#include "exchange/weights_file.h"
#include <string.h>

#define ORIGIN "python"

static void note_clamped(const ff_progress *progress, const ff_clamped *clamped) {
    if (clamped->total) ff_progress_notef(progress, "clamped %s", clamped->text);
}

ff_error *flipforge_py_weights_open(const char *name, const ff_progress *progress, bool *edited,
                                    ff_weights **out) {
    FF_IN_C_LOCALE;
    FF_TRY(ff_isa_select_from_environment());
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(name, path));
    ff_weights_origin origin;
    FF_TRY(ff_weights_read(path, out, &origin));
    note_clamped(progress, &origin.clamped);
    *edited = origin.edited;
    return NULL;
}

ff_error *flipforge_py_weights_make(const flipforge_py_model *model, const char *scoring,
                                    const ff_named_array *arrays, int count,
                                    const ff_progress *progress, ff_weights **out) {
    FF_IN_C_LOCALE;
    ff_scoring parsed = FF_SCORING_PLAIN;
    FF_TRY(ff_scoring_parse(scoring, &parsed));
    ff_clamped clamped;
    FF_TRY(ff_weights_from_arrays(&model->model, parsed, arrays, count, out, &clamped));
    note_clamped(progress, &clamped);
    ff_error *error = ff_import_finish(*out, ORIGIN, NULL, ff_cpu_count());
    if (!error) return NULL;
    ff_weights_free(*out);
    *out = NULL;
    return error;
}

const char *flipforge_py_scoring(const ff_weights *weights) {
    return ff_scoring_name(weights->scoring);
}

void flipforge_py_copy_tensor(const ff_weights *weights, int index, void *values) {
    const ff_tensor *tensor = &weights->tensors.items[index];
    memcpy(values, tensor->data, ff_tensor_bytes(tensor));
}

ff_error *flipforge_py_weights_save(const ff_weights *weights, bool edited, const char *path,
                                    bool force) {
    FF_IN_C_LOCALE;
    FF_TRY(ff_destination_check(path, (ff_overwrite){.force = force}));
    /* It borrows the tables, and may get a calibration and a lineage of its own. */
    ff_weights saved = *weights;
    if (edited) saved.calibration_count = 0;
    ff_error *error = ff_import_finish(&saved, ORIGIN, NULL, ff_cpu_count());
    if (!error) error = ff_weights_save(&saved, path);
    if (!weights->lineage) free(saved.lineage);
    return error;
}
