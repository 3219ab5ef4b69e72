/* An evaluator as an ONNX graph. All of it is 64-bit integer arithmetic, so that it gives our
 * scores exactly. N is the batch and L the number of lookups. No call has two arguments that add
 * to the graph, since C leaves their order, and with it the file's bytes, to the compiler. */
#include "exchange/exports/onnx_graph.h"
#include "exchange/exports/portable.h"

typedef ff_onnx_graph graph;
typedef ff_onnx_value value;

static value apply(graph *g, const char *operation, value first, value second) {
    return ff_onnx_node(g, operation, first, second, NULL, 0);
}

static value with(graph *g, const char *operation, value tensor, int64_t number) {
    return apply(g, operation, tensor, ff_onnx_number(g, number));
}

static value cast(graph *g, value tensor, int type) {
    return ff_onnx_node(g, "Cast", tensor, FF_ONNX_NONE, "to", type);
}

static value sum_over(graph *g, value tensor, int axis) {
    return ff_onnx_node(g, "ReduceSum", tensor, FF_ONNX_LIST(g, axis), "keepdims", 0);
}

static value add_axis(graph *g, value tensor, int axis) {
    return apply(g, "Unsqueeze", tensor, FF_ONNX_LIST(g, axis));
}

static value clamp(graph *g, value tensor, int low, int high) {
    return with(g, "Min", with(g, "Max", tensor, low), high);
}

/* Div truncates, and Mod is never negative. */
static value shift_down(graph *g, value tensor, int bits) {
    return with(g, "Div", apply(g, "Sub", tensor, with(g, "Mod", tensor, 1 << bits)), 1 << bits);
}

static value wrap(graph *g, value tensor, int bits) {
    const int64_t half = (int64_t)1 << (bits - 1);
    return with(g, "Sub", with(g, "Mod", with(g, "Add", tensor, half), 2 * half), half);
}

static value look_up(graph *g, ff_tensor array, value indices) {
    return cast(g, apply(g, "Gather", ff_onnx_array(g, &array), indices), FF_ONNX_INT64);
}

enum { DIRECTIONS = 8, RAY = 7, RAY_STATES = 2187 };

/* The state of the ray from each square in each direction, [N, 64, 8], with the nearest square as
 * the lowest digit. Beyond the edge a ray repeats its origin, which is empty whenever it matters.
 */
static value ray_states(graph *g, value digits) {
    static const int dx[DIRECTIONS] = {-1, 0, 1, -1, 1, -1, 0, 1};
    static const int dy[DIRECTIONS] = {-1, -1, -1, 0, 0, 1, 1, 1};
    int64_t squares[64][DIRECTIONS][RAY];
    for (int origin = 0; origin < 64; origin++)
        for (int d = 0; d < DIRECTIONS; d++)
            for (int step = 1; step <= RAY; step++) {
                const int x = origin % 8 + step * dx[d], y = origin / 8 + step * dy[d];
                squares[origin][d][step - 1] = (x | y) & ~7 ? origin : 8 * y + x;
            }
    const value indices = ff_onnx_integers(g, FF_H5_SHAPE(64, DIRECTIONS, RAY), **squares);
    const value rays = ff_onnx_node(g, "Gather", digits, indices, "axis", 1);
    return sum_over(g, apply(g, "Mul", rays, FF_ONNX_LIST(g, 1, 3, 9, 27, 81, 243, 729)), 3);
}

/* The number of moves of the side with this digit, [N]. */
static value count_moves(graph *g, value rays, value empty, int side) {
    int8_t captures[RAY_STATES];
    for (int state = 0; state < RAY_STATES; state++) {
        int rest = state, length = 0;
        for (; length < RAY && rest % 3 == 1 - side; rest /= 3) length++;
        captures[state] = length > 0 && length < RAY && rest % 3 == side;
    }
    const ff_tensor table = ff_array("", FF_INT8, FF_H5_SHAPE(RAY_STATES), captures);
    const value legal = apply(g, "Min", sum_over(g, look_up(g, table, rays), 2), empty);
    return with(g, "Min", sum_over(g, legal, 1), FF_COUNT_STEPS - 1);
}

static value append_entry(graph *g, value entries, value index, uint32_t offset) {
    return ff_onnx_node(g, "Concat", entries, add_axis(g, with(g, "Add", index, offset), 1), "axis",
                        1);
}

/* [N, L], from the planes' discs, each [N, 64]. The bias is a placement without squares. */
static value find_entries(graph *g, const ff_feature_set *set, value mover, value opponent) {
    const uint64_t placements = (uint64_t)set->placement_count, count = placements + 1;
    int64_t place_values[64 * FF_MAX_LOOKUPS] = {0}, offsets[FF_MAX_LOOKUPS];
    for (uint64_t p = 0; p < placements; p++) {
        offsets[p] = set->groups[0].offset[p];
        for (int square = 0; square < 64; square++)
            place_values[square * count + p] = ff_place_value(set, p, square);
    }
    offsets[placements] = set->bias_offset;
    const value empty = with(g, "Add", with(g, "Mul", apply(g, "Add", mover, opponent), -1), 1);
    const value digits = apply(g, "Add", with(g, "Mul", empty, 2), opponent);
    value entries =
        apply(g, "MatMul", digits, ff_onnx_integers(g, FF_H5_SHAPE(64, count), place_values));
    entries = apply(g, "Add", entries, ff_onnx_integers(g, FF_H5_SHAPE(count), offsets));
    if (ff_offset_of(set, FF_KIND_discs))
        entries = append_entry(g, entries, sum_over(g, mover, 1), ff_offset_of(set, FF_KIND_discs));
    if (!ff_offset_of(set, FF_KIND_mobility)) return entries;
    const value rays = ray_states(g, digits);
    const value mine = with(g, "Mul", count_moves(g, rays, empty, 0), FF_COUNT_STEPS);
    const value both = apply(g, "Add", mine, count_moves(g, rays, empty, 1));
    return append_entry(g, entries, both, ff_offset_of(set, FF_KIND_mobility));
}

static value find_rows(graph *g, const ff_feature_set *set, value entries) {
    return look_up(g, ff_array("", FF_INT32, FF_H5_SHAPE(set->entries), set->row_of), entries);
}

static value tables_sum(graph *g, const ff_weights *weights, value entries, value ply) {
    const uint64_t size = weights->set->entries;
    const value indices = apply(g, "Add", entries, add_axis(g, with(g, "Mul", ply, size), 1));
    const ff_tensor tables = ff_array("", FF_INT16, FF_H5_SHAPE(FF_PLIES * size), weights->tables);
    return sum_over(g, look_up(g, tables, indices), 1);
}

static value coefficients_sum(graph *g, ff_tensor coefficients, value rows, value ply) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    const ff_tensor table = ff_array("", FF_INT16, FF_H5_SHAPE(FF_PLIES, 1, FF_BASIS), basis);
    const value factors = look_up(g, table, ply);
    const value exact = sum_over(g, apply(g, "Mul", look_up(g, coefficients, rows), factors), 2);
    const value rounded = shift_down(g, with(g, "Add", exact, FF_BASIS_ONE / 2), FF_BASIS_SHIFT);
    return sum_over(g, clamp(g, rounded, -INT16_MAX, INT16_MAX), 1);
}

static value plus_entry(graph *g, value tensor, ff_tensor array, value index) {
    return apply(g, "Add", tensor, look_up(g, array, index));
}

/* Multiplies by the array's entry at `index`, and sums over the axis after the batch. */
static value dot(graph *g, value tensor, ff_tensor array, value index) {
    return sum_over(g, apply(g, "Mul", tensor, look_up(g, array, index)), 1);
}

static value network_sum(graph *g, const ff_tensor *arrays, value rows, value ply) {
    enum { VECTORS, BIAS, DIRECT, HIDDEN, HIDDEN_BIAS, OUT, OUT_BIAS };
    const value head = with(g, "Min", with(g, "Div", ply, 4), 15 - 1);
    value sums = sum_over(g, look_up(g, arrays[VECTORS], rows), 1);
    sums = wrap(g, plus_entry(g, sums, arrays[BIAS], ply), 16);
    value hidden = dot(g, add_axis(g, clamp(g, sums, 0, FF_MAX_ACTIVE), 2), arrays[HIDDEN], head);
    hidden = wrap(g, plus_entry(g, hidden, arrays[HIDDEN_BIAS], head), 32);
    hidden = clamp(g, shift_down(g, hidden, FF_DENSE_SHIFT), 0, FF_MAX_ACTIVE);
    value total = plus_entry(g, dot(g, sums, arrays[DIRECT], ply), arrays[OUT_BIAS], ply);
    total = apply(g, "Add", total, dot(g, hidden, arrays[OUT], head));
    return shift_down(g, wrap(g, total, 32), FF_OUTPUT_SHIFT);
}

static value score_of(graph *g, value sum, ff_scoring scoring) {
    if (scoring == FF_SCORING_PLAIN) return clamp(g, sum, -FF_MAX_SCORE, FF_MAX_SCORE);
    if (scoring == FF_SCORING_ZEBRA) return wrap(g, sum, 16);
    const value half = with(g, "Mul", clamp(g, sum, -1, 1), FF_DISC / 2);
    const value discs = with(g, "Div", apply(g, "Add", sum, half), FF_DISC);
    const int limit = scoring == FF_SCORING_EDAX ? 63 : 64;
    return with(g, "Mul", clamp(g, discs, -limit, limit), FF_DISC);
}

ff_error *ff_export_onnx(const ff_weights *weights, ff_bytes *out) {
    if (!ff_model_is_version_1(&weights->model))
        return FF_FAIL("this format cannot hold this model");
    graph built = {0}, *g = &built;
    value planes = cast(g, FF_ONNX_INPUT, FF_ONNX_INT64);
    planes = apply(g, "Reshape", planes, FF_ONNX_LIST(g, -1, 2, 64));
    const value mover = ff_onnx_node(g, "Gather", planes, ff_onnx_number(g, 0), "axis", 1);
    const value opponent = ff_onnx_node(g, "Gather", planes, ff_onnx_number(g, 1), "axis", 1);
    const value discs = sum_over(g, apply(g, "Add", mover, opponent), 1);
    const value ply = with(g, "Max", with(g, "Sub", discs, 4), 0);
    const value entries = find_entries(g, weights->set, mover, opponent);

    const ff_tensor *arrays = weights->tensors.items;
    const value sum = weights->network
                          ? network_sum(g, arrays, find_rows(g, weights->set, entries), ply)
                      : weights->model.layers.kind == FF_LINEAR
                          ? coefficients_sum(g, arrays[0], find_rows(g, weights->set, entries), ply)
                          : tables_sum(g, weights, entries, ply);
    const value units = cast(g, score_of(g, sum, weights->scoring), FF_ONNX_FLOAT);
    const value score = apply(g, "Div", units, cast(g, ff_onnx_number(g, FF_DISC), FF_ONNX_FLOAT));
    ff_onnx_finish(g, score,
                   "An Othello evaluator. board[n][0] is 1 where the mover has a disc and "
                   "board[n][1] where the opponent has, by row (1 to 8) and column (a to h). "
                   "score[n] is the mover's expected final margin in discs.",
                   out);
    return NULL;
}
