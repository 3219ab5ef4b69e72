/* The arrays that exports write beside a model's own tensors. */
#pragma once
#include "base/hdf5/hdf5.h"
#include "exchange/engines/engine.h"
#include "exchange/weights_file.h"
#include <string.h>

static inline ff_tensor ff_array(const char *name, ff_tensor_type type, ff_h5_shape shape,
                                 void *data) {
    ff_tensor array = {.name = name, .type = type, .rank = shape.rank, .data = data};
    memcpy(array.shape, shape.size, sizeof array.shape);
    return array;
}

static inline ff_h5_shape ff_shape_of(const ff_tensor *array) {
    ff_h5_shape shape = {.rank = array->rank};
    memcpy(shape.size, array->shape, sizeof array->shape);
    return shape;
}
