/* The few Protocol Buffers messages that a model needs. The numbers are those of onnx.proto. */
#include "exchange/exports/onnx_graph.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODEL_IR = 1, MODEL_PRODUCER = 2, MODEL_ABOUT = 6, MODEL_GRAPH = 7, MODEL_OPERATORS = 8 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_CONSTANT = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OPERATOR = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INTEGER = 3, ATTRIBUTE_TYPE = 20, TYPE_INTEGER = 2 };
enum { TENSOR_SIZE = 1, TENSOR_TYPE = 2, TENSOR_NAME = 8, TENSOR_DATA = 9 };
enum { PORT_NAME = 1, PORT_TYPE = 2, TYPE_TENSOR = 1, ELEMENT_TYPE = 1, ELEMENT_SHAPE = 2 };
enum { SHAPE_AXIS = 1, AXIS_SIZE = 1, AXIS_NAME = 2, OPERATORS_VERSION = 2 };
enum { INT8 = 3, INT16 = 5, INT32 = 6, IR_VERSION = 7, OPERATOR_SET = 13 };

static void put_varint(ff_bytes *out, uint64_t value) {
    for (; value >= 128; value >>= 7) ff_bytes_add_little(out, value | 128, 1);
    ff_bytes_add_little(out, value, 1);
}

static void put_integer(ff_bytes *out, int field, uint64_t value) {
    put_varint(out, (uint64_t)field << 3);
    put_varint(out, value);
}

static void put_length(ff_bytes *out, int field, size_t size) {
    put_varint(out, (uint64_t)field << 3 | 2);
    put_varint(out, size);
}

static void put_text(ff_bytes *out, int field, const char *text) {
    put_length(out, field, strlen(text));
    ff_bytes_add(out, text, strlen(text));
}

/* Releases `message`. */
static void put_message(ff_bytes *out, int field, ff_bytes *message) {
    put_length(out, field, message->size);
    ff_bytes_add(out, message->data, message->size);
    out->failed |= message->failed;
    free(message->data);
}

static void put_name(ff_bytes *out, int field, ff_onnx_value value) {
    char name[16];
    snprintf(name, sizeof name, "v%d", value);
    put_text(out, field, value == FF_ONNX_INPUT ? "board" : name);
}

/* All but the elements, which the caller appends. */
static ff_bytes begin_tensor(ff_onnx_value value, int type, ff_h5_shape shape, size_t bytes) {
    ff_bytes tensor = {0};
    for (int i = 0; i < shape.rank; i++) put_integer(&tensor, TENSOR_SIZE, shape.size[i]);
    put_integer(&tensor, TENSOR_TYPE, (uint64_t)type);
    put_name(&tensor, TENSOR_NAME, value);
    put_length(&tensor, TENSOR_DATA, bytes);
    return tensor;
}

ff_onnx_value ff_onnx_array(ff_onnx_graph *graph, const ff_tensor *array) {
    const size_t size = (size_t)array->type, count = ff_tensor_count(array);
    const int type = size == 1 ? INT8 : size == 2 ? INT16 : INT32;
    ff_bytes tensor = begin_tensor(++graph->values, type, ff_shape_of(array), size * count);
    for (size_t i = 0; i < count; i++)
        ff_bytes_add_little(&tensor, (uint64_t)ff_tensor_at(array, i), (int)size);
    put_message(&graph->fields, GRAPH_CONSTANT, &tensor);
    return graph->values;
}

ff_onnx_value ff_onnx_integers(ff_onnx_graph *graph, ff_h5_shape shape, const int64_t *values) {
    const size_t count = ff_tensor_count((ff_tensor[]){ff_array("", FF_INT8, shape, NULL)});
    ff_bytes tensor = begin_tensor(++graph->values, FF_ONNX_INT64, shape, 8 * count);
    for (size_t i = 0; i < count; i++) ff_bytes_add_little(&tensor, (uint64_t)values[i], 8);
    put_message(&graph->fields, GRAPH_CONSTANT, &tensor);
    return graph->values;
}

ff_onnx_value ff_onnx_number(ff_onnx_graph *graph, int64_t value) {
    return ff_onnx_integers(graph, (ff_h5_shape){0}, &value);
}

ff_onnx_value ff_onnx_node(ff_onnx_graph *graph, const char *operation, ff_onnx_value first,
                           ff_onnx_value second, const char *attribute, int64_t value) {
    ff_bytes node = {0};
    put_name(&node, NODE_INPUT, first);
    if (second != FF_ONNX_NONE) put_name(&node, NODE_INPUT, second);
    put_name(&node, NODE_OUTPUT, ++graph->values);
    put_text(&node, NODE_OPERATOR, operation);
    if (attribute) {
        ff_bytes message = {0};
        put_text(&message, ATTRIBUTE_NAME, attribute);
        put_integer(&message, ATTRIBUTE_INTEGER, (uint64_t)value);
        put_integer(&message, ATTRIBUTE_TYPE, TYPE_INTEGER);
        put_message(&node, NODE_ATTRIBUTE, &message);
    }
    put_message(&graph->fields, GRAPH_NODE, &node);
    return graph->values;
}

/* An input or output of floats: the batch, then `rank` axes of the given sizes. */
static void put_port(ff_bytes *out, int field, const char *name, int rank, const int *sizes) {
    ff_bytes shape = {0}, tensor = {0}, type = {0}, port = {0};
    for (int i = -1; i < rank; i++) {
        ff_bytes axis = {0};
        if (i < 0)
            put_text(&axis, AXIS_NAME, "N");
        else
            put_integer(&axis, AXIS_SIZE, (uint64_t)sizes[i]);
        put_message(&shape, SHAPE_AXIS, &axis);
    }
    put_integer(&tensor, ELEMENT_TYPE, FF_ONNX_FLOAT);
    put_message(&tensor, ELEMENT_SHAPE, &shape);
    put_message(&type, TYPE_TENSOR, &tensor);
    put_text(&port, PORT_NAME, name);
    put_message(&port, PORT_TYPE, &type);
    put_message(out, field, &port);
}

void ff_onnx_finish(ff_onnx_graph *graph, ff_onnx_value output, const char *about, ff_bytes *out) {
    ff_bytes last = {0}, operators = {0};
    put_name(&last, NODE_INPUT, output);
    put_text(&last, NODE_OUTPUT, "score");
    put_text(&last, NODE_OPERATOR, "Identity");
    put_message(&graph->fields, GRAPH_NODE, &last);
    put_text(&graph->fields, GRAPH_NAME, "evaluator");
    put_port(&graph->fields, GRAPH_INPUT, "board", 3, (const int[]){2, 8, 8});
    put_port(&graph->fields, GRAPH_OUTPUT, "score", 0, NULL);

    put_integer(out, MODEL_IR, IR_VERSION);
    put_text(out, MODEL_PRODUCER, "flipforge");
    put_text(out, MODEL_ABOUT, about);
    put_message(out, MODEL_GRAPH, &graph->fields);
    put_integer(&operators, OPERATORS_VERSION, OPERATOR_SET);
    put_message(out, MODEL_OPERATORS, &operators);
}
