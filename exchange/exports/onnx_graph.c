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
enum { IR_VERSION = 7, OPERATOR_SET = 13 };
enum { VARINT_BITS = 7, MORE_FOLLOWS = 1 << VARINT_BITS, WIRE_TYPE_BITS = 3, WITH_LENGTH = 2 };

static void put_varint(ff_bytes *out, uint64_t value) {
    for (; value >= MORE_FOLLOWS; value >>= VARINT_BITS)
        ff_bytes_add_little(out, value | MORE_FOLLOWS, 1);
    ff_bytes_add_little(out, value, 1);
}

static void put_integer(ff_bytes *out, int field, uint64_t value) {
    put_varint(out, (uint64_t)field << WIRE_TYPE_BITS);
    put_varint(out, value);
}

static void put_length(ff_bytes *out, int field, size_t size) {
    put_varint(out, (uint64_t)field << WIRE_TYPE_BITS | WITH_LENGTH);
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
    char name[sizeof "v2147483647"];
    snprintf(name, sizeof name, "v%d", value.number);
    put_text(out, field, value.number ? name : "board");
}

static ff_onnx_value new_value(ff_onnx_graph *graph) {
    return (ff_onnx_value){.graph = graph, .number = ++graph->values};
}

ff_onnx_value ff_onnx_constant(ff_onnx_graph *graph, ff_onnx_type type, ff_onnx_shape shape,
                               const void *values) {
    static const size_t sizes[] = {[FF_ONNX_FLOAT] = 4, [FF_ONNX_INT8] = 1,  [FF_ONNX_INT16] = 2,
                                   [FF_ONNX_INT32] = 4, [FF_ONNX_INT64] = 8, [FF_ONNX_BOOL] = 1};
    const ff_onnx_value constant = new_value(graph);
    ff_bytes tensor = {0};
    size_t bytes = sizes[type];
    for (int i = 0; i < shape.rank; i++) {
        put_integer(&tensor, TENSOR_SIZE, shape.size[i]);
        bytes *= shape.size[i];
    }
    put_integer(&tensor, TENSOR_TYPE, type);
    put_name(&tensor, TENSOR_NAME, constant);
    put_length(&tensor, TENSOR_DATA, bytes);
    ff_bytes_add(&tensor, values, bytes);
    put_message(&graph->fields, GRAPH_CONSTANT, &tensor);
    return constant;
}

ff_onnx_value ff_onnx_number(ff_onnx_graph *graph, int64_t number) {
    return ff_onnx_constant(graph, FF_ONNX_INT64, (ff_onnx_shape){0}, &number);
}

ff_onnx_value ff_onnx_node(const char *operation, const ff_onnx_value *inputs, int count,
                           const char *attribute, int64_t setting) {
    const ff_onnx_value result = new_value(inputs->graph);
    ff_bytes node = {0};
    for (int i = 0; i < count; i++) put_name(&node, NODE_INPUT, inputs[i]);
    put_name(&node, NODE_OUTPUT, result);
    put_text(&node, NODE_OPERATOR, operation);
    if (attribute) {
        ff_bytes message = {0};
        put_text(&message, ATTRIBUTE_NAME, attribute);
        put_integer(&message, ATTRIBUTE_INTEGER, (uint64_t)setting);
        put_integer(&message, ATTRIBUTE_TYPE, TYPE_INTEGER);
        put_message(&node, NODE_ATTRIBUTE, &message);
    }
    put_message(&result.graph->fields, GRAPH_NODE, &node);
    return result;
}

/* An input or output of floats: the batch, then `rank` axes of the given sizes. */
static void put_port(ff_bytes *out, int field, const char *name, int rank, const int *sizes) {
    ff_bytes shape = {0};
    ff_bytes tensor = {0};
    ff_bytes type = {0};
    ff_bytes port = {0};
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

void ff_onnx_finish(ff_onnx_value output, const char *about, ff_bytes *out) {
    ff_onnx_graph *graph = output.graph;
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
