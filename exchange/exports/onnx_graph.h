/* Building an ONNX model (operator set 13) with one float input and one float output. No call may
 * have two arguments that add to the graph, since C leaves their order, and with it the file's
 * bytes, to the compiler. */
#pragma once
#include "exchange/bytes.h"

/* All zero is empty. */
typedef struct {
    ff_bytes fields;
    int values;
} ff_onnx_graph;

/* A tensor in a graph. */
typedef struct {
    ff_onnx_graph *graph;
    int number; /* 0 is the input: "board", [N, 2, 8, 8] */
} ff_onnx_value;

typedef enum {
    FF_ONNX_FLOAT = 1,
    FF_ONNX_INT8 = 3,
    FF_ONNX_INT16 = 5,
    FF_ONNX_INT32 = 6,
    FF_ONNX_INT64 = 7,
    FF_ONNX_BOOL = 9
} ff_onnx_type;

typedef struct {
    int rank;
    uint64_t size[3];
} ff_onnx_shape;

#define FF_ONNX_COUNT(...) (sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))
#define FF_ONNX_SHAPE(...) ((ff_onnx_shape){FF_ONNX_COUNT(__VA_ARGS__), {__VA_ARGS__}})

ff_onnx_value ff_onnx_constant(ff_onnx_graph *graph, ff_onnx_type type, ff_onnx_shape shape,
                               const void *values);
/* Constants of 64-bit integers: a list and a scalar. */
#define FF_ONNX_LIST(graph, ...)                                                                   \
    ff_onnx_constant((graph), FF_ONNX_INT64, FF_ONNX_SHAPE(FF_ONNX_COUNT(__VA_ARGS__)),            \
                     (int64_t[]){__VA_ARGS__})
ff_onnx_value ff_onnx_number(ff_onnx_graph *graph, int64_t number);

/* An operator with an integer attribute, or NULL for none. */
ff_onnx_value ff_onnx_node(const char *operation, const ff_onnx_value *inputs, int count,
                           const char *attribute, int64_t setting);

/* Writes the model and releases the graph. `output`, of shape [N], is named "score". */
void ff_onnx_finish(ff_onnx_value output, const char *about, ff_bytes *out);

static inline ff_onnx_value ff_onnx(const char *operation, ff_onnx_value a, ff_onnx_value b) {
    return ff_onnx_node(operation, (ff_onnx_value[]){a, b}, 2, NULL, 0);
}

/* The operator's second operand is a number. */
static inline ff_onnx_value ff_onnx_with(const char *operation, ff_onnx_value a, int64_t number) {
    return ff_onnx(operation, a, ff_onnx_number(a.graph, number));
}

/* `tensor` is evaluated twice. */
#define FF_ONNX_RESHAPE(tensor, ...)                                                               \
    ff_onnx("Reshape", (tensor), FF_ONNX_LIST((tensor).graph, __VA_ARGS__))

static inline ff_onnx_value ff_onnx_cast(ff_onnx_value tensor, ff_onnx_type type) {
    return ff_onnx_node("Cast", &tensor, 1, "to", type);
}

/* Over the axis after the batch. */
static inline ff_onnx_value ff_onnx_sum(ff_onnx_value tensor, bool keep_axis) {
    const ff_onnx_value axes = FF_ONNX_LIST(tensor.graph, 1);
    return ff_onnx_node("ReduceSum", (ff_onnx_value[]){tensor, axes}, 2, "keepdims", keep_axis);
}

static inline ff_onnx_value ff_onnx_take(ff_onnx_value tensor, ff_onnx_value indices, int axis) {
    return ff_onnx_node("Gather", (ff_onnx_value[]){tensor, indices}, 2, "axis", axis);
}
