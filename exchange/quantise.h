/* Weights from arrays that were made elsewhere, as by NumPy or PyTorch. */
#pragma once
#include "eval/weights.h"

enum { FF_MAX_ARRAY_RANK = 8, FF_CLAMPED_TEXT = 512 };

typedef struct {
    const char *name;
    char kind;       /* as NumPy has it: 'i' signed, 'u' unsigned, 'f' floating */
    int value_bytes; /* 1, 2, 4 or 8; of a float, at least 2 */
    int rank;
    uint64_t shape[FF_MAX_ARRAY_RANK];
    const void *data; /* row-major, in this machine's byte order, at any address */
} ff_named_array;

/* The floats that were beyond the range of their tensor. */
typedef struct {
    uint64_t total;
    char text[FF_CLAMPED_TEXT]; /* how many of which tensor, and its range; "" if none */
} ff_clamped;

/* The arrays must be exactly the model's tensors, in any order. Integers are stored values, and
 * must fit. Floats are real values (eval/tensors.h): they must be finite, and are rounded and
 * clamped. The weights have no calibration yet (exchange/import.h). */
FF_CHECKED ff_error *ff_weights_from_arrays(const ff_model *model, ff_scoring scoring,
                                            const ff_named_array *arrays, int count,
                                            ff_weights **out, ff_clamped *clamped);

/* The error for an array whose name is none of these. */
ff_error *ff_not_a_tensor(const char *name, const ff_tensors *tensors);

/* NULL if there is none of this name. */
const ff_named_array *ff_array_find(const ff_named_array *arrays, int count, const char *name);
bool ff_array_has_numbers(const ff_named_array *array);
size_t ff_array_count(const ff_named_array *array);
/* The array must have numbers. */
double ff_array_at(const ff_named_array *array, size_t index);
/* Whether it has the tensor's shape and stored values. */
bool ff_array_equals(const ff_named_array *array, const ff_tensor *tensor);
