/* Building an ONNX model (operator set 13) with one float input and one float output. No call may
 * have two arguments that add to the graph, since C leaves their order, and with it the file's
 * bytes, to the compiler. */
#pragma once
#include "exchange/bytes.h"
#include "exchange/exports/arrays.h"

/* All zero is empty. */
typedef struct {
    ff_bytes fields;
    int values;
} ff_onnx_graph;

/* A tensor in a graph. Those of the arithmetic below hold 64-bit integers. */
typedef struct {
    ff_onnx_graph *graph;
    int number; /* 0 is the input: "board", [N, 2, 8, 8] */
} ff_onnx_value;

typedef enum { FF_ONNX_FLOAT = 1, FF_ONNX_INT64 = 7 } ff_onnx_type;

/* A constant of the array's own type. */
ff_onnx_value ff_onnx_array(ff_onnx_graph *graph, ff_tensor array);
/* Constants of 64-bit integers: a tensor, a list and a scalar. */
ff_onnx_value ff_onnx_integers(ff_onnx_graph *graph, ff_h5_shape shape, const int64_t *values);
#define FF_ONNX_LIST(graph, ...)                                                                   \
    ff_onnx_integers((graph), FF_H5_SHAPE(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)),     \
                     (int64_t[]){__VA_ARGS__})
ff_onnx_value ff_onnx_number(ff_onnx_graph *graph, int64_t number);

/* An operator with an integer attribute, or NULL for none. `second` may be NULL too. */
ff_onnx_value ff_onnx_node(const char *operation, ff_onnx_value first, const ff_onnx_value *second,
                           const char *attribute, int64_t setting);

/* Writes the model and releases the graph. `output`, of shape [N], is named "score". */
void ff_onnx_finish(ff_onnx_value output, const char *about, ff_bytes *out);

static inline ff_onnx_value ff_onnx(const char *operation, ff_onnx_value a, ff_onnx_value b) {
    return ff_onnx_node(operation, a, &b, NULL, 0);
}

/* The operator's second operand is a number. */
static inline ff_onnx_value ff_onnx_with(const char *operation, ff_onnx_value a, int64_t number) {
    return ff_onnx(operation, a, ff_onnx_number(a.graph, number));
}

/* The operator's second operand is an array. */
static inline ff_onnx_value ff_onnx_by(const char *operation, ff_onnx_value a, ff_tensor array) {
    const ff_onnx_value stored = ff_onnx_array(a.graph, array);
    return ff_onnx(operation, a, ff_onnx_node("Cast", stored, NULL, "to", FF_ONNX_INT64));
}

static inline ff_onnx_value ff_onnx_cast(ff_onnx_value tensor, ff_onnx_type type) {
    return ff_onnx_node("Cast", tensor, NULL, "to", type);
}

static inline ff_onnx_value ff_onnx_sum(ff_onnx_value tensor, int axis) {
    const ff_onnx_value axes = FF_ONNX_LIST(tensor.graph, axis);
    return ff_onnx_node("ReduceSum", tensor, &axes, "keepdims", 0);
}

static inline ff_onnx_value ff_onnx_add_axis(ff_onnx_value tensor, int axis) {
    return ff_onnx("Unsqueeze", tensor, FF_ONNX_LIST(tensor.graph, axis));
}

static inline ff_onnx_value ff_onnx_take(ff_onnx_value tensor, ff_onnx_value indices, int axis) {
    return ff_onnx_node("Gather", tensor, &indices, "axis", axis);
}

/* The tensor without this axis, at one place along it. */
static inline ff_onnx_value ff_onnx_slice(ff_onnx_value tensor, int place, int axis) {
    return ff_onnx_take(tensor, ff_onnx_number(tensor.graph, place), axis);
}

/* array[indices] */
static inline ff_onnx_value ff_onnx_look_up(ff_tensor array, ff_onnx_value indices) {
    const ff_onnx_value table = ff_onnx_array(indices.graph, array);
    return ff_onnx_cast(ff_onnx_take(table, indices, 0), FF_ONNX_INT64);
}
