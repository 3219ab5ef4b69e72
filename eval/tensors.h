/* A model's parameters, as a list of named arrays. Whatever stores, hashes, sizes, sends or trains
 * weights walks this list, and so knows no model by name. */
#pragma once
#include "eval/model.h"

/* The values are the sizes in bytes. */
typedef enum { FF_INT8 = 1, FF_INT16 = 2, FF_INT32 = 4 } ff_tensor_type;

/* What the first index of a tensor counts. */
typedef enum { FF_BY_ROW, FF_BY_PLY, FF_BY_HEAD } ff_tensor_axis;

enum { FF_MAX_RANK = 3, FF_MAX_TENSORS = 5 + FF_ACTIVATIONS + 2 * FF_MAX_DENSE };

typedef struct {
    const char *name;
    ff_tensor_type type;
    int rank;
    uint64_t shape[FF_MAX_RANK]; /* row-major */
    ff_tensor_axis axis;
    /* A stored value is scale * its real value + zero. A bias has the `zero` that makes the shift
     * after it round to nearest. */
    float scale, zero;
    void *data; /* NULL in a list that only describes */
} ff_tensor;

typedef struct {
    int count;
    ff_tensor items[FF_MAX_TENSORS]; /* the first holds what the entries look up */
} ff_tensors;

/* A network's fixed-point arithmetic. A real score of 1 is FF_SCORE_DISCS discs. */
enum {
    FF_SCORE_DISCS = 16,
    FF_SUM_SCALE = 256,   /* steps in a real 1 of the sum of rows, and of a product */
    FF_UNIT_SCALE = 128,  /* and of a dense layer's unit */
    FF_MAX_ACTIVE = 2047, /* where the clipped ReLU clips, in those steps */
    FF_DENSE_SHIFT = 10,
    FF_OUTPUT_SHIFT = 7
};

enum { FF_BASIS = 6 }; /* coefficients in a row of a linear model */

/* The tensors of a model that has layers, without data. */
ff_tensors ff_model_tensors(const ff_model *model);
/* NULL if there is none of this name. */
const ff_tensor *ff_tensors_find(const ff_tensors *tensors, const char *name);
/* "hidden", "hidden2" or "hidden3", and the same with "_bias", for layers 0 to 2. */
const char *ff_dense_name(int layer);
const char *ff_dense_bias_name(int layer);
uint64_t ff_tensors_values(const ff_tensors *tensors);
uint64_t ff_tensors_bytes(const ff_tensors *tensors);

/* "int8", "int16" or "int32". */
const char *ff_tensor_type_name(ff_tensor_type type);
size_t ff_tensor_count(const ff_tensor *tensor);
size_t ff_tensor_bytes(const ff_tensor *tensor);
/* The values under one step of the first index. */
size_t ff_tensor_slice(const ff_tensor *tensor);
int32_t ff_tensor_at(const ff_tensor *tensor, size_t index);
/* `value` must fit the type. */
void ff_tensor_set(const ff_tensor *tensor, size_t index, int32_t value);
