/* An evaluator as an ONNX graph. All of it is 64-bit integer arithmetic, so that it gives our
 * scores exactly. N is the batch. */
#include "exchange/exports/onnx_features.h"
#include "exchange/exports/portable.h"
#include <stdlib.h>

typedef ff_onnx_value value;

enum { START_DISCS = 4, PRODUCT_SHIFT = 8 };

static value clamp(value tensor, int low, int high) {
    return ff_onnx_with("Min", ff_onnx_with("Max", tensor, low), high);
}

/* Div truncates, and Mod is never negative. */
static value shift_down(value tensor, int bits) {
    const value remainder = ff_onnx_with("Mod", tensor, 1 << bits);
    return ff_onnx_with("Div", ff_onnx("Sub", tensor, remainder), 1 << bits);
}

/* As a signed integer of this type overflows. */
static value wrap(value tensor, ff_tensor_type type) {
    const int64_t half = (int64_t)1 << (8 * type - 1);
    const value raised = ff_onnx_with("Add", tensor, half);
    return ff_onnx_with("Sub", ff_onnx_with("Mod", raised, 2 * half), half);
}

static value rows_of(const ff_feature_set *set, value entries) {
    return ff_onnx_look_up(ff_array("", FF_INT32, FF_H5_SHAPE(set->entries), set->row_of), entries);
}

static value tables_total(const ff_weights *weights, value entries, value ply) {
    const uint64_t size = weights->set->entries;
    const value first = ff_onnx_add_axis(ff_onnx_with("Mul", ply, (int64_t)size), 1);
    const ff_tensor tables = ff_array("", FF_INT16, FF_H5_SHAPE(FF_PLIES * size), weights->tables);
    return ff_onnx_sum(ff_onnx_look_up(tables, ff_onnx("Add", entries, first)), 1);
}

static value linear_total(const ff_weights *weights, value entries, value ply) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    const value factors =
        ff_onnx_look_up(ff_array("", FF_INT16, FF_H5_SHAPE(FF_PLIES, 1, FF_BASIS), basis), ply);
    const value coefficients =
        ff_onnx_look_up(weights->tensors.items[0], rows_of(weights->set, entries));
    const value exact = ff_onnx_sum(ff_onnx("Mul", coefficients, factors), 2);
    const value rounded = shift_down(ff_onnx_with("Add", exact, FF_BASIS_ONE / 2), FF_BASIS_SHIFT);
    return ff_onnx_sum(clamp(rounded, -INT16_MAX, INT16_MAX), 1);
}

typedef struct {
    const ff_tensors *tensors;
    value index[FF_BY_HEAD + 1]; /* the board's rows, ply and head */
} network;

/* The part of a tensor that the board selects. */
static value selected(const network *net, const char *name) {
    const ff_tensor *tensor = ff_tensors_find(net->tensors, name);
    return ff_onnx_look_up(*tensor, net->index[tensor->axis]);
}

/* sum + inputs . tensor, where `inputs` is [N, count] and the tensor has a vector or a matrix. */
static value add_dot(const network *net, value sum, value inputs, const char *name) {
    if (ff_tensors_find(net->tensors, name)->rank == 3) inputs = ff_onnx_add_axis(inputs, 2);
    return ff_onnx("Add", sum, ff_onnx_sum(ff_onnx("Mul", inputs, selected(net, name)), 1));
}

static value multiply_pairs(value channels, int width) {
    const value held = clamp(channels, -FF_MAX_ACTIVE, FF_MAX_ACTIVE);
    const value pairs = ff_onnx("Reshape", held, FF_ONNX_LIST(held.graph, -1, width / 2, 2));
    const value even = ff_onnx_slice(pairs, 0, 2);
    return shift_down(ff_onnx("Mul", even, ff_onnx_slice(pairs, 1, 2)), PRODUCT_SHIFT);
}

/* As eval/network.h sets it out. */
static value network_total(const ff_weights *weights, value entries, value ply) {
    const ff_layers *layers = &weights->model.layers;
    network net = {.tensors = &weights->tensors, .index[FF_BY_PLY] = ply};
    net.index[FF_BY_ROW] = rows_of(weights->set, entries);
    net.index[FF_BY_HEAD] = ff_onnx_with("Min", ff_onnx_with("Div", ply, layers->head_plies),
                                         ff_head_count(layers->head_plies) - 1);
    value channels = ff_onnx_sum(selected(&net, "vectors"), 1);
    channels = wrap(ff_onnx("Add", channels, selected(&net, "bias")), FF_INT16);
    value active = clamp(channels, 0, FF_MAX_ACTIVE);
    for (int layer = 0; layer < layers->dense_count; layer++) {
        value sums = selected(&net, ff_dense_bias_name(layer));
        sums = add_dot(&net, sums, active, ff_dense_name(layer));
        if (layer == 0 && layers->products)
            sums = add_dot(&net, sums, multiply_pairs(channels, layers->width), "products");
        active = clamp(shift_down(wrap(sums, FF_INT32), FF_DENSE_SHIFT), 0, FF_MAX_ACTIVE);
    }
    value total = add_dot(&net, selected(&net, "out_bias"), channels, "direct");
    total = add_dot(&net, total, active, "out");
    return shift_down(wrap(total, FF_INT32), FF_OUTPUT_SHIFT);
}

static value total_of(const ff_weights *weights, value entries, value ply) {
    if (weights->network) return network_total(weights, entries, ply);
    if (weights->model.layers.kind == FF_LINEAR) return linear_total(weights, entries, ply);
    return tables_total(weights, entries, ply);
}

static value score_of(value total, ff_scoring scoring) {
    if (scoring == FF_SCORING_PLAIN) return clamp(total, -FF_MAX_SCORE, FF_MAX_SCORE);
    if (scoring == FF_SCORING_ZEBRA) return wrap(total, FF_INT16);
    const value half = ff_onnx_with("Mul", clamp(total, -1, 1), FF_DISC / 2);
    const value discs = ff_onnx_with("Div", ff_onnx("Add", total, half), FF_DISC);
    const int limit = scoring == FF_SCORING_EDAX ? FF_SQUARES - 1 : FF_SQUARES;
    return ff_onnx_with("Mul", clamp(discs, -limit, limit), FF_DISC);
}

ff_error *ff_export_onnx(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    (void)settings;
    ff_onnx_graph graph = {0};
    value planes = ff_onnx_cast((value){.graph = &graph}, FF_ONNX_INT64);
    planes = ff_onnx("Reshape", planes, FF_ONNX_LIST(&graph, -1, 2, FF_SQUARES));
    const value mover = ff_onnx_slice(planes, 0, 1);
    const value opponent = ff_onnx_slice(planes, 1, 1);
    const value discs = ff_onnx_sum(ff_onnx("Add", mover, opponent), 1);
    const value ply = ff_onnx_with("Max", ff_onnx_with("Sub", discs, START_DISCS), 0);
    value entries;
    ff_error *error = ff_onnx_entries(weights->set, mover, opponent, &entries);
    if (error) {
        free(graph.fields.data);
        return error;
    }
    const value units = score_of(total_of(weights, entries, ply), weights->scoring);
    const value disc = ff_onnx_cast(ff_onnx_number(&graph, FF_DISC), FF_ONNX_FLOAT);
    ff_onnx_finish(ff_onnx("Div", ff_onnx_cast(units, FF_ONNX_FLOAT), disc),
                   "An Othello evaluator. board[n][0] is 1 where the mover has a disc and "
                   "board[n][1] where the opponent has, by row (1 to 8) and column (a to h). "
                   "score[n] is the mover's expected final margin in discs.",
                   out);
    return NULL;
}
