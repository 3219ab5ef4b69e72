/* Our weights file, as docs/format-weights.md describes it. */
#include "exchange/weights_file.h"
#include "base/memory.h"
#include "exchange/engines/engine.h"
#include "exchange/parameters.h"
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

#define FORMAT "flipforge-weights"
enum { VERSION = 1 };

/* Each array's hash seeds the next one's, beginning with that of the set's text. */
static uint64_t first_checksum(const ff_weights *weights) {
    return XXH3_64bits(weights->set->text, strlen(weights->set->text));
}

static ff_error *write_parameter(ff_h5 *file, const ff_parameter *parameter, uint64_t *checksum) {
    const size_t size = ff_parameter_bytes(parameter);
    FF_SCOPED void *copy = parameter->stride ? FF_OWN(malloc(size)) : NULL;
    if (parameter->stride && !copy) return FF_NO_MEMORY();
    if (copy) ff_parameter_get(parameter, copy);
    const void *dense = copy ? copy : parameter->data;
    *checksum = XXH3_64bits_withSeed(dense, size, *checksum);
    return ff_h5_write(file, parameter->name, parameter->type, parameter->shape, dense, true);
}

static ff_error *write_weights(ff_h5 *file, const ff_weights *weights) {
    FF_TRY(ff_h5_set_text(file, "model", ff_model_name(weights->model)));
    FF_TRY(ff_h5_set_text(file, "scoring", ff_scoring_name(weights->scoring)));
    FF_TRY(ff_h5_set_text(file, "patterns", weights->set->text));
    if (weights->lineage) FF_TRY(ff_h5_set_text(file, "lineage", weights->lineage));
    ff_parameter parameters[FF_MAX_PARAMETERS];
    const int count = ff_weights_parameters(weights, parameters);
    uint64_t checksum = first_checksum(weights);
    for (int i = 0; i < count; i++) FF_TRY(write_parameter(file, &parameters[i], &checksum));
    FF_TRY(ff_h5_set_integer(file, "checksum", checksum));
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

typedef struct {
    ff_weights_shape shape;
    ff_scoring scoring;
    int width;
} outline;

static ff_error *read_outline(ff_h5 *file, const char *path, outline *out) {
    FF_SCOPED char *model = NULL;
    FF_SCOPED char *scoring = NULL;
    FF_TRY(ff_h5_get_text(file, "model", &model));
    FF_TRY(ff_h5_get_text(file, "scoring", &scoring));
    FF_TRY(invalid(ff_scoring_parse(scoring, &out->scoring), path));
    if (strcmp(model, ff_model_name(FF_MODEL_PATTERNS)) == 0) {
        out->shape = ff_h5_has_array(file, "coefficients") ? FF_ZERO_COEFFICIENTS : FF_ZERO_TABLES;
        return NULL;
    }
    if (strcmp(model, ff_model_name(FF_MODEL_NETWORK)) != 0)
        return FF_FAIL("'%s' holds an unknown model, '%.60s'; upgrade flipforge", path, model);
    if (out->scoring != FF_SCORING_PLAIN)
        return invalid(FF_FAIL("a network's scoring is plain"), path);
    ff_h5_shape vectors;
    FF_TRY(ff_h5_shape_of(file, "vectors", &vectors));
    if (vectors.rank != 2 || vectors.size[1] > FF_MAX_WIDTH)
        return invalid(FF_FAIL("its vectors are not rows of 32 or 64 values"), path);
    out->shape = FF_ZERO_NETWORK;
    out->width = (int)vectors.size[1];
    return NULL;
}

static ff_error *read_parameter(ff_h5 *file, const ff_parameter *parameter, uint64_t *checksum) {
    const size_t size = ff_parameter_bytes(parameter);
    FF_SCOPED void *copy = parameter->stride ? FF_OWN(malloc(size)) : NULL;
    if (parameter->stride && !copy) return FF_NO_MEMORY();
    void *dense = copy ? copy : parameter->data;
    FF_TRY(ff_h5_read(file, parameter->name, parameter->type, parameter->shape, dense));
    if (copy) ff_parameter_set(parameter, copy);
    *checksum = XXH3_64bits_withSeed(dense, size, *checksum);
    return NULL;
}

static ff_error *read_parameters(ff_h5 *file, const char *path, ff_weights *weights) {
    ff_parameter parameters[FF_MAX_PARAMETERS];
    const int count = ff_weights_parameters(weights, parameters);
    uint64_t checksum = first_checksum(weights), stored = 0;
    for (int i = 0; i < count; i++) FF_TRY(read_parameter(file, &parameters[i], &checksum));
    if (!ff_h5_has_attribute(file, "checksum")) return NULL;
    FF_TRY(ff_h5_get_integer(file, "checksum", &stored));
    if (stored == checksum) return NULL;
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
    outline declared = {0};
    FF_TRY(read_outline(file, path, &declared));
    FF_SCOPED char *set_text = NULL;
    FF_TRY(ff_h5_get_text(file, "patterns", &set_text));
    ff_error *error = ff_weights_new(set_text, declared.shape, declared.width, out);
    if (error) return invalid(error, path);
    (*out)->scoring = declared.scoring;
    FF_TRY(read_parameters(file, path, *out));
    FF_TRY(read_calibration(file, path, *out));
    FF_TRY(read_source(file, path, *out));
    FF_TRY(read_lineage(file, path, *out));
    ff_weights_prepare(*out);
    return NULL;
}

static ff_error *open_ours(const char *path, ff_weights **out) {
    ff_h5 *file = NULL;
    FF_TRY(ff_h5_open(path, FORMAT, VERSION, &file));
    ff_error *error = read_weights(file, path, out);
    ff_h5_close(file);
    if (!error) return NULL;
    ff_weights_free(*out);
    *out = NULL;
    return error;
}

static ff_error *open_foreign(const char *path, ff_weights **out) {
    char *data = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, FF_MAX_ENGINE_FILE, &data, &size));
    ff_error *error = ff_engine_weights_parse((const uint8_t *)data, size, out);
    free(data);
    return error ? FF_WRAP(error, "cannot read weights from '%s'", path) : NULL;
}

ff_error *ff_weights_open(const char *name, ff_weights **out) {
    *out = NULL;
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(name, path));
    return ff_h5_is_hdf5(path) ? open_ours(path, out) : open_foreign(path, out);
}
