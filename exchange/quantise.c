#include "exchange/quantise.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SHAPE_TEXT = FF_MAX_ARRAY_RANK * sizeof "18446744073709551615, ",
    NAMES_TEXT = FF_MAX_TENSORS * sizeof "hidden3_bias, ",
    SUSPECT_SHARE = 10 /* no trainer means to have over one value in so many clamped */
};

const ff_named_array *ff_array_find(const ff_named_array *arrays, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(arrays[i].name, name) == 0) return &arrays[i];
    return NULL;
}

bool ff_array_has_numbers(const ff_named_array *array) {
    const int bytes = array->value_bytes;
    const bool is_wide = bytes == 2 || bytes == 4 || bytes == 8;
    if (array->kind == 'f') return is_wide;
    return (array->kind == 'i' || array->kind == 'u') && (is_wide || bytes == 1);
}

size_t ff_array_count(const ff_named_array *array) {
    size_t count = 1;
    for (int axis = 0; axis < array->rank; axis++) count *= array->shape[axis];
    return count;
}

/* IEEE 754's binary16, for which C has no portable type. */
static double from_half(uint16_t bits) {
    enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, TOP_EXPONENT = 31, BIAS = 15 };
    const int fraction = bits % ONE;
    const int exponent = bits >> FRACTION_BITS & TOP_EXPONENT;
    if (exponent == TOP_EXPONENT) return NAN; /* or infinite, which is refused alike */
    const double size = exponent ? ldexp(ONE + fraction, exponent - BIAS - FRACTION_BITS)
                                 : ldexp(fraction, 1 - BIAS - FRACTION_BITS);
    return bits > INT16_MAX ? -size : size;
}

double ff_array_at(const ff_named_array *array, size_t index) {
    const int bytes = array->value_bytes;
    union {
        uint64_t bits;
        double wide;
        float single;
    } value = {0};
    memcpy(&value, (const char *)array->data + index * (size_t)bytes, (size_t)bytes);
    if (array->kind == 'u') return (double)value.bits;
    const int unused_bits = 64 - 8 * bytes;
    if (array->kind == 'i') return (double)((int64_t)(value.bits << unused_bits) >> unused_bits);
    if (bytes == sizeof value.wide) return value.wide;
    return bytes == sizeof value.single ? value.single : from_half((uint16_t)value.bits);
}

static bool has_shape_of(const ff_named_array *array, const ff_tensor *tensor) {
    return array->rank == tensor->rank &&
           memcmp(array->shape, tensor->shape, (size_t)array->rank * sizeof *array->shape) == 0;
}

bool ff_array_equals(const ff_named_array *array, const ff_tensor *tensor) {
    if (!ff_array_has_numbers(array) || !has_shape_of(array, tensor)) return false;
    for (size_t i = 0, count = ff_tensor_count(tensor); i < count; i++)
        if (ff_array_at(array, i) != ff_tensor_at(tensor, i)) return false;
    return true;
}

/* ---- Names, shapes and types ---- */

static char *shape_text(int rank, const uint64_t *shape, char text[SHAPE_TEXT]) {
    *text = '\0';
    for (int axis = 0, used = 0; axis < rank; axis++)
        used += snprintf(text + used, SHAPE_TEXT - (size_t)used, "%s%" PRIu64, axis ? ", " : "",
                         shape[axis]);
    return text;
}

static ff_error *wrong_name(const char *name, const char *fault, const ff_tensors *tensors) {
    char names[NAMES_TEXT] = "";
    for (int t = 0, used = 0; t < tensors->count; t++)
        used += snprintf(names + used, sizeof names - (size_t)used, "%s%s", t ? ", " : "",
                         tensors->items[t].name);
    return FF_FAIL("'%.60s' %s; this model's tensors are %s", name, fault, names);
}

ff_error *ff_not_a_tensor(const char *name, const ff_tensors *tensors) {
    return wrong_name(name, "is not a tensor of the model", tensors);
}

static ff_error *check_array(const ff_named_array *array, const ff_tensor *tensor) {
    if (!ff_array_has_numbers(array))
        return FF_FAIL("'%s' holds neither integers nor floats of up to 64 bits; expected %s "
                       "values, or real ones as floats",
                       tensor->name, ff_tensor_type_name(tensor->type));
    if (has_shape_of(array, tensor)) return NULL;
    char given[SHAPE_TEXT];
    char expected[SHAPE_TEXT];
    return FF_FAIL("'%s' has the shape (%s); expected (%s)", tensor->name,
                   shape_text(array->rank, array->shape, given),
                   shape_text(tensor->rank, tensor->shape, expected));
}

static ff_error *check_arrays(const ff_named_array *arrays, int count, const ff_tensors *tensors) {
    for (int i = 0; i < count; i++) {
        const char *name = arrays[i].name;
        const ff_tensor *tensor = ff_tensors_find(tensors, name);
        if (!tensor) return ff_not_a_tensor(name, tensors);
        if (ff_array_find(arrays, i, name)) return wrong_name(name, "is given twice", tensors);
        FF_TRY(check_array(&arrays[i], tensor));
    }
    for (int t = 0; t < tensors->count; t++)
        if (!ff_array_find(arrays, count, tensors->items[t].name))
            return wrong_name(tensors->items[t].name, "is missing", tensors);
    return NULL;
}

/* ---- Values ---- */

typedef struct {
    double low, high;
} range;

static range stored_range(const ff_tensor *tensor) {
    const double half = ldexp(1, 8 * (int)tensor->type - 1);
    return (range){.low = -half, .high = half - 1};
}

static range real_range(const ff_tensor *tensor) {
    const range stored = stored_range(tensor);
    return (range){.low = (stored.low - tensor->zero) / tensor->scale,
                   .high = (stored.high - tensor->zero) / tensor->scale};
}

static bool is_within(double value, range limits) {
    return value >= limits.low && value <= limits.high;
}

static ff_error *copy_integers(const ff_named_array *array, const ff_tensor *tensor) {
    const range limits = stored_range(tensor);
    for (size_t i = 0, count = ff_tensor_count(tensor); i < count; i++) {
        const double value = ff_array_at(array, i);
        if (!is_within(value, limits))
            return FF_FAIL("'%s' holds %.0f at flat index %zu; expected %s values, from %.0f to "
                           "%.0f",
                           tensor->name, value, i, ff_tensor_type_name(tensor->type), limits.low,
                           limits.high);
        ff_tensor_set(tensor, i, (int32_t)value);
    }
    return NULL;
}

static void note_clamped(ff_clamped *clamped, const ff_tensor *tensor, size_t count) {
    const range limits = real_range(tensor);
    const size_t used = strlen(clamped->text);
    snprintf(clamped->text + used, sizeof clamped->text - used,
             "%s%zu of %zu values of '%s' to %.4g..%.4g", used ? ", " : "", count,
             ff_tensor_count(tensor), tensor->name, limits.low, limits.high);
    clamped->total += count;
}

/* In NumPy, integers times 0.5 are floats, but still in the stored units. */
static ff_error *refuse_unscaled(const ff_tensor *tensor, size_t beyond) {
    const range limits = real_range(tensor);
    return FF_FAIL("%zu of the %zu floats of '%s' are beyond %.4g..%.4g, and look like stored "
                   "values; divide them by the scale of %.0f, round them to integers, or clip them",
                   beyond, ff_tensor_count(tensor), tensor->name, limits.low, limits.high,
                   tensor->scale);
}

static ff_error *round_floats(const ff_named_array *array, const ff_tensor *tensor,
                              ff_clamped *clamped) {
    const range limits = stored_range(tensor);
    const size_t count = ff_tensor_count(tensor);
    size_t beyond = 0;
    bool could_be_stored = true;
    for (size_t i = 0; i < count; i++) {
        const double real = ff_array_at(array, i);
        if (!isfinite(real))
            return FF_FAIL("'%s' holds NaN or infinity at flat index %zu; expected finite values",
                           tensor->name, i);
        const double stored = round(real * tensor->scale + tensor->zero);
        beyond += !is_within(stored, limits);
        could_be_stored &= is_within(real, limits);
        ff_tensor_set(tensor, i, (int32_t)fmax(limits.low, fmin(stored, limits.high)));
    }
    if (could_be_stored && beyond > count / SUSPECT_SHARE) return refuse_unscaled(tensor, beyond);
    if (beyond) note_clamped(clamped, tensor, beyond);
    return NULL;
}

static ff_error *fill(ff_weights *weights, const ff_named_array *arrays, int count,
                      ff_clamped *clamped) {
    for (int t = 0; t < weights->tensors.count; t++) {
        const ff_tensor *tensor = &weights->tensors.items[t];
        const ff_named_array *array = ff_array_find(arrays, count, tensor->name);
        FF_TRY(array->kind == 'f' ? round_floats(array, tensor, clamped)
                                  : copy_integers(array, tensor));
    }
    ff_weights_prepare(weights);
    return NULL;
}

ff_error *ff_weights_from_arrays(const ff_model *model, ff_scoring scoring,
                                 const ff_named_array *arrays, int count, ff_weights **out,
                                 ff_clamped *clamped) {
    *out = NULL;
    *clamped = (ff_clamped){0};
    FF_TRY(ff_layers_check(&model->layers, scoring == FF_SCORING_PLAIN));
    const ff_tensors tensors = ff_model_tensors(model);
    FF_TRY(check_arrays(arrays, count, &tensors));
    FF_TRY(ff_weights_new(model, out));
    (*out)->scoring = scoring;
    ff_error *error = fill(*out, arrays, count, clamped);
    if (!error) return NULL;
    ff_weights_free(*out);
    *out = NULL;
    return error;
}
