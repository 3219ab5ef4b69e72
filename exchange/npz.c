#include "exchange/npz.h"
#include "base/memory.h"
#include "exchange/model_formula.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* The arrays that are neither tensors nor tables of the formula. */
static const char *const descriptions[] = {"format",  "version", "model",      "model_text",
                                           "scoring", "formula", "head_plies", "tables_checksum"};

char *ff_npz_tables_checksum(const ff_weights *weights, char text[FF_NPZ_CHECKSUM_SIZE]) {
    const size_t bytes = (size_t)FF_PLIES * weights->set->entries * sizeof *weights->tables;
    snprintf(text, FF_NPZ_CHECKSUM_SIZE, "%016" PRIx64,
             (uint64_t)XXH3_64bits(weights->tables, bytes));
    return text;
}

static ff_error *check_format(const ff_npz *npz) {
    FF_SCOPED char *format = NULL;
    FF_TRY(ff_npz_text(npz, "format", &format));
    if (format && strcmp(format, FF_NPZ_FORMAT) != 0)
        return FF_FAIL("its 'format' is '%.60s'; expected '" FF_NPZ_FORMAT "'", format);
    int version = FF_NPZ_VERSION;
    FF_TRY(ff_npz_number(npz, "version", &version));
    if (version <= FF_NPZ_VERSION) return NULL;
    return FF_FAIL("its version %d is newer than this program can read; upgrade flipforge",
                   version);
}

static ff_error *read_model(const ff_npz *npz, ff_model *model) {
    FF_SCOPED char *text = NULL;
    FF_TRY(ff_npz_text(npz, "model_text", &text));
    if (!text && ff_npz_find(npz, "place_values")) return ff_npz_infer_model(npz, model);
    if (!text)
        return FF_FAIL("it has no 'model_text'; expected the text of a model, as 'flipforge "
                       "weights model' prints it, beside its tensors");
    ff_error *error = ff_model_parse(text, model);
    if (error) return FF_WRAP(error, "'model_text'");
    int head_plies = model->layers.head_plies;
    FF_TRY(ff_npz_number(npz, "head_plies", &head_plies));
    if (head_plies == model->layers.head_plies) return NULL;
    return FF_FAIL("'head_plies' differs from the 'heads' of 'model_text'; delete that array");
}

static ff_error *read_tensors(const ff_npz *npz, const ff_model *model, ff_weights **out,
                              ff_clamped *clamped) {
    FF_SCOPED char *name = NULL;
    ff_scoring scoring = FF_SCORING_PLAIN;
    FF_TRY(ff_npz_text(npz, "scoring", &name));
    if (name) FF_TRY(ff_scoring_parse(name, &scoring));
    const ff_tensors tensors = ff_model_tensors(model);
    ff_named_array arrays[FF_MAX_TENSORS];
    int count = 0;
    for (int t = 0; t < tensors.count; t++) {
        const ff_named_array *array = ff_npz_find(npz, tensors.items[t].name);
        if (array) arrays[count++] = *array;
    }
    return ff_weights_from_arrays(model, scoring, arrays, count, out, clamped);
}

/* ---- What else the file holds must agree, or an edit would be lost in silence ---- */

static bool may_differ(const ff_npz *npz, const ff_weights *weights, const char *name) {
    for (size_t i = 0; i < FF_COUNT(descriptions); i++)
        if (strcmp(name, descriptions[i]) == 0) return true;
    if (ff_tensors_find(&weights->tensors, name)) return true;
    if (strcmp(name, "tables") == 0) return weights->model.layers.kind == FF_LINEAR;
    /* An inferred model was read from these, but may list mirror images in another order. */
    return strstr(name, "place_values") && !ff_npz_find(npz, "model_text");
}

static ff_error *check_other_arrays(const ff_npz *npz, const ff_weights *weights) {
    FF_SCOPED ff_formula *formula = NULL;
    FF_TRY(ff_model_formula(weights, &formula));
    for (const ff_named_array *array = npz->arrays; array < npz->arrays + npz->count; array++) {
        if (!ff_array_count(array) || may_differ(npz, weights, array->name)) continue;
        const ff_tensor *derived = ff_formula_find_table(formula, array->name);
        if (!derived) return ff_not_a_tensor(array->name, &weights->tensors);
        if (!ff_array_equals(array, derived))
            return FF_FAIL("'%s' is not what the model gives; change 'model_text' instead, and "
                           "save only that, 'scoring' and the tensors",
                           array->name);
    }
    return NULL;
}

/* ---- A linear model's file has its weights twice: as coefficients, and expanded into tables ----
 */

static ff_error *choose_edited(const ff_npz *npz, const ff_weights *linear,
                               const ff_weights *tables, bool *use_tables) {
    FF_SCOPED char *exported = NULL;
    FF_TRY(ff_npz_text(npz, "tables_checksum", &exported));
    char of_linear[FF_NPZ_CHECKSUM_SIZE];
    char of_tables[FF_NPZ_CHECKSUM_SIZE];
    ff_npz_tables_checksum(linear, of_linear);
    ff_npz_tables_checksum(tables, of_tables);
    if (strcmp(of_linear, of_tables) == 0) return NULL;
    if (exported && strcmp(of_tables, exported) == 0) return NULL;
    *use_tables = exported && strcmp(of_linear, exported) == 0;
    if (*use_tables) return NULL;
    return FF_FAIL("'coefficients' and 'tables' disagree, and neither is as it was exported; "
                   "delete the one that should not count");
}

static ff_error *take_tables_if_edited(const ff_npz *npz, ff_weights **weights,
                                       ff_clamped *clamped) {
    ff_model model = (*weights)->model;
    model.layers.kind = FF_TABLES;
    ff_weights *tables = NULL;
    ff_clamped of_tables;
    FF_TRY(read_tensors(npz, &model, &tables, &of_tables));
    bool use_tables = false;
    ff_error *error = choose_edited(npz, *weights, tables, &use_tables);
    ff_weights_free(use_tables ? *weights : tables);
    if (!use_tables) return error;
    *weights = tables;
    *clamped = of_tables;
    return NULL;
}

static ff_error *read_weights(const ff_npz *npz, ff_weights **out, ff_clamped *clamped) {
    FF_TRY(check_format(npz));
    ff_model model = {0};
    FF_TRY(read_model(npz, &model));
    const bool has_tables = model.layers.kind == FF_LINEAR && ff_npz_find(npz, "tables");
    const bool lacks_coefficients = has_tables && !ff_npz_find(npz, "coefficients");
    if (lacks_coefficients) /* zeros stand in, so that the other arrays can be checked */
        FF_TRY(ff_weights_new(&model, out));
    else
        FF_TRY(read_tensors(npz, &model, out, clamped));
    FF_TRY(check_other_arrays(npz, *out));
    if (!lacks_coefficients) return has_tables ? take_tables_if_edited(npz, out, clamped) : NULL;
    ff_weights_free(*out);
    *out = NULL;
    model.layers.kind = FF_TABLES;
    return read_tensors(npz, &model, out, clamped);
}

ff_error *ff_npz_weights(const void *data, size_t size, ff_weights **out, ff_clamped *clamped) {
    *out = NULL;
    ff_npz npz;
    ff_error *error = ff_npz_read(data, size, &npz);
    if (!error) error = read_weights(&npz, out, clamped);
    ff_npz_close(&npz);
    if (!error) return NULL;
    ff_weights_free(*out);
    *out = NULL;
    return error;
}
