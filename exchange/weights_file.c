/* Our weights file, as docs/format-weights.md describes it. */
#include "exchange/weights_file.h"
#include "base/memory.h"
#include "exchange/engines/engine.h"
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

#define FORMAT "flipforge-weights"
enum { VERSION = 2 };

static ff_h5_type type_of(const ff_tensor *tensor) {
    if (tensor->type == FF_INT8) return FF_H5_I8;
    return tensor->type == FF_INT16 ? FF_H5_I16 : FF_H5_I32;
}

static ff_h5_shape shape_of(const ff_tensor *tensor) {
    ff_h5_shape shape = {.rank = tensor->rank};
    memcpy(shape.size, tensor->shape, sizeof tensor->shape);
    return shape;
}

/* Each tensor's hash seeds the next one's, beginning with that of the features' text. */
static uint64_t checksum_of(const ff_weights *weights) {
    uint64_t checksum = XXH3_64bits(weights->model.features, strlen(weights->model.features));
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        checksum = XXH3_64bits_withSeed(tensor->data, ff_tensor_bytes(tensor), checksum);
    }
    return checksum;
}

static ff_error *write_weights(ff_h5 *file, const ff_weights *weights) {
    const ff_model *model = &weights->model;
    char layers[FF_LAYERS_TEXT];
    FF_TRY(ff_h5_set_text(file, "model", ff_layers_family(&model->layers)));
    FF_TRY(ff_h5_set_text(file, "scoring", ff_scoring_name(weights->scoring)));
    FF_TRY(ff_h5_set_text(file, "patterns", model->features));
    FF_TRY(ff_h5_set_text(file, "layers", ff_layers_text(&model->layers, layers)));
    if (weights->lineage) FF_TRY(ff_h5_set_text(file, "lineage", weights->lineage));
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        /* Inflating a network's rows would take longer than all the rest of an engine's start. */
        const bool compress = tensor->type != FF_INT8;
        FF_TRY(ff_h5_write(file, tensor->name, type_of(tensor), shape_of(tensor), tensor->data,
                           compress));
    }
    FF_TRY(ff_h5_set_integer(file, "checksum", checksum_of(weights)));
    if (weights->calibration_count)
        FF_TRY(ff_h5_write(file, "calibration", FF_H5_F32,
                           FF_H5_SHAPE((uint64_t)weights->calibration_count), weights->calibration,
                           true));
    if (weights->source_size)
        FF_TRY(ff_h5_write(file, "source", FF_H5_U8, FF_H5_SHAPE(weights->source_size),
                           weights->source, true));
    return ff_h5_commit(file);
}

ff_error *ff_weights_save(const ff_weights *weights, const char *path) {
    ff_h5 *file = NULL;
    FF_TRY(ff_h5_create(path, FORMAT, VERSION, &file));
    ff_error *error = write_weights(file, weights);
    ff_h5_close(file);
    return error;
}

static ff_error *invalid(ff_error *cause, const char *path) {
    return cause ? FF_WRAP(cause, "'%s' is not a valid weights file", path) : NULL;
}

/* Version 1 has no text for its layers: they follow from its arrays. */
static ff_error *infer_layers(ff_h5 *file, const char *path, ff_layers *layers) {
    FF_SCOPED char *family = NULL;
    FF_TRY(ff_h5_get_text(file, "model", &family));
    if (strcmp(family, "patterns") == 0) {
        *layers =
            (ff_layers){.kind = ff_h5_has_array(file, "coefficients") ? FF_LINEAR : FF_TABLES};
        return NULL;
    }
    if (strcmp(family, "network") != 0)
        return FF_FAIL("'%s' holds an unknown model, '%.60s'; upgrade flipforge", path, family);
    ff_h5_shape vectors;
    FF_TRY(ff_h5_shape_of(file, "vectors", &vectors));
    if (vectors.rank != 2 || (vectors.size[1] != 32 && vectors.size[1] != 64))
        return invalid(FF_FAIL("its vectors are not rows of 32 or 64 values"), path);
    *layers = ff_plain_network((int)vectors.size[1]);
    return NULL;
}

static ff_error *read_model(ff_h5 *file, const char *path, ff_model *model) {
    FF_SCOPED char *features = NULL;
    FF_SCOPED char *layers = NULL;
    FF_SCOPED char *text = NULL;
    FF_TRY(ff_h5_get_text(file, "patterns", &features));
    if (ff_h5_has_attribute(file, "layers")) FF_TRY(ff_h5_get_text(file, "layers", &layers));
    if (asprintf(&text, "%s\n%s", features, layers ? layers : "") < 0) return FF_NO_MEMORY();
    FF_TRY(invalid(ff_model_parse(text, model), path));
    return layers ? NULL : infer_layers(file, path, &model->layers);
}

static ff_error *read_scoring(ff_h5 *file, const char *path, ff_weights *weights) {
    FF_SCOPED char *name = NULL;
    FF_TRY(ff_h5_get_text(file, "scoring", &name));
    FF_TRY(invalid(ff_scoring_parse(name, &weights->scoring), path));
    return invalid(ff_layers_check(&weights->model.layers, weights->scoring == FF_SCORING_PLAIN),
                   path);
}

static ff_error *read_tensors(ff_h5 *file, const char *path, ff_weights *weights) {
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        FF_TRY(ff_h5_read(file, tensor->name, type_of(tensor), shape_of(tensor), tensor->data));
    }
    uint64_t stored = 0;
    if (!ff_h5_has_attribute(file, "checksum")) return NULL;
    FF_TRY(ff_h5_get_integer(file, "checksum", &stored));
    if (stored == checksum_of(weights)) return NULL;
    return FF_FAIL("'%s' is damaged: its parameters do not match its checksum (if you changed "
                   "them on purpose, delete the attribute 'checksum')",
                   path);
}

/* The length of an optional array of rank 1; 0 if it is absent. */
static ff_error *optional_length(ff_h5 *file, const char *path, const char *name, size_t limit,
                                 size_t *length) {
    *length = 0;
    if (!ff_h5_has_array(file, name)) return NULL;
    ff_h5_shape shape;
    FF_TRY(ff_h5_shape_of(file, name, &shape));
    if (shape.rank != 1 || shape.size[0] > limit)
        return invalid(FF_FAIL("'%s' is not a list of at most %zu values", name, limit), path);
    *length = shape.size[0];
    return NULL;
}

static ff_error *read_calibration(ff_h5 *file, const char *path, ff_weights *weights) {
    size_t count = 0;
    FF_TRY(optional_length(file, path, "calibration", FF_MAX_CALIBRATION, &count));
    if (!count) return NULL;
    FF_TRY(ff_h5_read(file, "calibration", FF_H5_F32, FF_H5_SHAPE(count), weights->calibration));
    for (size_t i = 0; i < count; i++)
        if (!isfinite(weights->calibration[i]))
            return invalid(FF_FAIL("its calibration holds a value that is not finite"), path);
    weights->calibration_count = (int)count;
    return NULL;
}

static ff_error *read_source(ff_h5 *file, const char *path, ff_weights *weights) {
    size_t size = 0;
    FF_TRY(optional_length(file, path, "source", FF_MAX_ENGINE_FILE, &size));
    if (!size) return NULL;
    weights->source = malloc(size);
    if (!weights->source) return FF_NO_MEMORY();
    weights->source_size = size;
    return ff_h5_read(file, "source", FF_H5_U8, FF_H5_SHAPE(size), weights->source);
}

static ff_error *read_lineage(ff_h5 *file, const char *path, ff_weights *weights) {
    if (!ff_h5_has_attribute(file, "lineage")) return NULL;
    FF_TRY(ff_h5_get_text(file, "lineage", &weights->lineage));
    json_t *parsed = json_loads(weights->lineage, 0, NULL);
    const bool is_object = json_is_object(parsed);
    json_decref(parsed);
    return is_object ? NULL : invalid(FF_FAIL("its lineage is not a JSON object"), path);
}

static ff_error *read_weights(ff_h5 *file, const char *path, ff_weights **out) {
    ff_model model;
    FF_TRY(read_model(file, path, &model));
    ff_error *error = ff_weights_new(&model, out);
    if (error) return FF_WRAP(error, "cannot load '%s'", path);
    FF_TRY(read_scoring(file, path, *out));
    FF_TRY(read_tensors(file, path, *out));
    FF_TRY(read_calibration(file, path, *out));
    FF_TRY(read_source(file, path, *out));
    FF_TRY(read_lineage(file, path, *out));
    ff_weights_prepare(*out);
    return NULL;
}

ff_error *ff_weights_read_hdf5(ff_h5 *file, const char *path, ff_weights **out,
                               ff_weights_origin *origin) {
    *out = NULL;
    *origin = (ff_weights_origin){.format = "h5", .edited = !ff_h5_has_attribute(file, "checksum")};
    ff_error *error = ff_h5_expect(file, FORMAT, VERSION);
    if (!error) error = read_weights(file, path, out);
    if (!error) return NULL;
    ff_weights_free(*out);
    *out = NULL;
    return error;
}
