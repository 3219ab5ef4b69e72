/* Building an ONNX model (operator set 13) with one float input and one float output. */
#pragma once
#include "exchange/bytes.h"
#include "exchange/exports/arrays.h"

typedef int ff_onnx_value; /* a tensor in the graph */
enum { FF_ONNX_INPUT = 0, FF_ONNX_NONE = -1 };
enum { FF_ONNX_FLOAT = 1, FF_ONNX_INT64 = 7 };

/* All zero is empty. */
typedef struct {
    ff_bytes fields;
    int values;
} ff_onnx_graph;

/* A tensor of the array's own type. */
ff_onnx_value ff_onnx_array(ff_onnx_graph *graph, const ff_tensor *array);
/* 64-bit integers: a tensor, a list and a scalar. */
ff_onnx_value ff_onnx_integers(ff_onnx_graph *graph, ff_h5_shape shape, const int64_t *values);
#define FF_ONNX_LIST(graph, ...)                                                                   \
    ff_onnx_integers((graph), FF_H5_SHAPE(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)),     \
                     (int64_t[]){__VA_ARGS__})
ff_onnx_value ff_onnx_number(ff_onnx_graph *graph, int64_t value);

/* An operator with an integer attribute, or NULL for none. `second` may be FF_ONNX_NONE. */
ff_onnx_value ff_onnx_node(ff_onnx_graph *graph, const char *operation, ff_onnx_value first,
                           ff_onnx_value second, const char *attribute, int64_t value);

/* Writes the model and releases the graph. The input is "board", [N, 2, 8, 8]; `output`, which
 * has shape [N], is named "score". */
void ff_onnx_finish(ff_onnx_graph *graph, ff_onnx_value output, const char *about, ff_bytes *out);
