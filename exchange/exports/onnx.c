/* The weights' formula as an ONNX graph. A list of integers is an int64 tensor [N, length], so that
 * the graph gives our scores exactly, and a list of sets is a bool tensor [N, length, 64]. N is the
 * batch, or 1 for what does not depend on the board. */
#include "exchange/exports/onnx_graph.h"
#include "exchange/exports/portable.h"
#include "exchange/model_formula.h"
#include <stdlib.h>

typedef ff_onnx_value value;

enum { MOST_SHIFT = 32, DOT_BITS = 32 };

/* Constants that many steps need are made once: until then their `graph` is NULL. */
typedef struct {
    const ff_formula *formula;
    ff_onnx_graph graph;
    value planes; /* [N, 2, 64] */
    value zeros;  /* [N, 1] */
    value powers_of_two;
    value tables[FF_MAX_TABLES];
    struct {
        value sources, inside;
    } moves[2][2]; /* [backwards][from eight sets] */
    value steps[FF_MAX_STEPS];
} translation;

/* ---- Sets ---- */

static value side_of(translation *self, int side) {
    return ff_onnx_take(self->planes, FF_ONNX_LIST(&self->graph, side), 1);
}

static value squares_of(translation *self, uint64_t bitboard) {
    bool squares[FF_SQUARES];
    for (int square = 0; square < FF_SQUARES; square++) squares[square] = bitboard >> square & 1;
    return ff_onnx_constant(&self->graph, FF_ONNX_BOOL, FF_ONNX_SHAPE(1, 1, FF_SQUARES), squares);
}

/* The square from which a step leads to this one; -1 if that is beyond the edge. */
static int square_before(int square, int direction, int step) {
    static const int right[FF_DIRECTIONS] = {-1, 0, 1, -1, 1, -1, 0, 1};
    static const int down[FF_DIRECTIONS] = {-1, -1, -1, 0, 0, 1, 1, 1};
    const int column = square % 8 - step * right[direction];
    const int row = square / 8 - step * down[direction];
    return column >= 0 && column < 8 && row >= 0 && row < 8 ? 8 * row + column : -1;
}

static void make_move_tables(translation *self, int step, bool from_eight, value *sources,
                             value *inside) {
    int32_t from[FF_DIRECTIONS][FF_SQUARES];
    bool is_inside[FF_DIRECTIONS][FF_SQUARES];
    for (int direction = 0; direction < FF_DIRECTIONS; direction++)
        for (int square = 0; square < FF_SQUARES; square++) {
            const int before = square_before(square, direction, step);
            is_inside[direction][square] = before >= 0;
            const int set = from_eight ? direction : 0;
            from[direction][square] = before < 0 ? 0 : set * FF_SQUARES + before;
        }
    const ff_onnx_shape shape = FF_ONNX_SHAPE(FF_DIRECTIONS, FF_SQUARES);
    *sources = ff_onnx_constant(&self->graph, FF_ONNX_INT32, shape, from);
    *inside = ff_onnx_constant(&self->graph, FF_ONNX_BOOL, shape, is_inside);
}

static value moved(translation *self, value sets, int length, int step) {
    value *sources = &self->moves[step < 0][length > 1].sources;
    value *inside = &self->moves[step < 0][length > 1].inside;
    if (!sources->graph) make_move_tables(self, step, length > 1, sources, inside);
    const value flat = ff_onnx_node("Flatten", &sets, 1, NULL, 0);
    return ff_onnx("And", ff_onnx_take(flat, *sources, 1), *inside);
}

static value at_least(value sets, int64_t count) {
    return ff_onnx_with("Greater", ff_onnx_sum(ff_onnx_cast(sets, FF_ONNX_INT64), true), count - 1);
}

/* ---- Integers ---- */

/* Div truncates, and Mod is never negative. */
static value shifted(translation *self, value a, value bits) {
    if (!self->powers_of_two.graph) {
        int64_t powers[MOST_SHIFT + 1];
        for (int i = 0; i <= MOST_SHIFT; i++) powers[i] = (int64_t)1 << i;
        self->powers_of_two =
            ff_onnx_constant(&self->graph, FF_ONNX_INT64, FF_ONNX_SHAPE(MOST_SHIFT + 1), powers);
    }
    const value divisor = ff_onnx_take(self->powers_of_two, bits, 0);
    return ff_onnx("Div", ff_onnx("Sub", a, ff_onnx("Mod", a, divisor)), divisor);
}

/* onnxruntime's Min and Max give wrong answers past 2^31. */
static value chosen(const char *comparison, value a, value b) {
    return ff_onnx_node("Where", (value[]){ff_onnx(comparison, a, b), a, b}, 3, NULL, 0);
}

static value wrapped(value a, int64_t bits) {
    const int64_t half = (int64_t)1 << (bits - 1);
    return ff_onnx_with("Sub", ff_onnx_with("Mod", ff_onnx_with("Add", a, half), 2 * half), half);
}

/* Concat does not broadcast, so both parts are first given the batch. */
static value joined(translation *self, value a, value b) {
    const value first = ff_onnx("Add", a, self->zeros);
    const value second = ff_onnx("Add", b, self->zeros);
    return ff_onnx_node("Concat", (value[]){first, second}, 2, "axis", 1);
}

static value column_of(value a, int rows, int columns, int64_t column) {
    const value matrix = FF_ONNX_RESHAPE(a, -1, rows, columns);
    return ff_onnx_take(matrix, ff_onnx_number(a.graph, column), 2);
}

/* The table, flat and of its own type. */
static value table_of(translation *self, const ff_tensor *table) {
    static const ff_onnx_type types[] = {
        [FF_INT8] = FF_ONNX_INT8, [FF_INT16] = FF_ONNX_INT16, [FF_INT32] = FF_ONNX_INT32};
    value *made = &self->tables[table - self->formula->tables];
    if (!made->graph)
        *made = ff_onnx_constant(&self->graph, types[table->type],
                                 FF_ONNX_SHAPE(ff_tensor_count(table)), table->data);
    return *made;
}

static value looked_up(value table, value indices) {
    return ff_onnx_cast(ff_onnx_take(table, indices, 0), FF_ONNX_INT64);
}

static value sum_of_rows(value table, value rows, int length) {
    return ff_onnx_sum(looked_up(FF_ONNX_RESHAPE(table, -1, length), rows), false);
}

static value dot(value table, value vector, value index, int inputs, int outputs) {
    const value matrix = looked_up(FF_ONNX_RESHAPE(table, -1, inputs, outputs), index);
    const value product = ff_onnx("MatMul", FF_ONNX_RESHAPE(vector, -1, 1, 1, inputs), matrix);
    return wrapped(FF_ONNX_RESHAPE(product, -1, outputs), DOT_BITS);
}

/* ---- The whole ---- */

static value translate(translation *self, const ff_step *step) {
    const bool has_input = step->inputs[0] != FF_NO_INPUT;
    const int a_length = has_input ? self->formula->steps[step->inputs[0]].length : 0;
    const value none = {.graph = &self->graph};
    const value a = has_input ? self->steps[step->inputs[0]] : none;
    const value b = step->inputs[1] != FF_NO_INPUT ? self->steps[step->inputs[1]] : none;
    const value table = step->table ? table_of(self, step->table) : none;
    switch (step->operation) {
    case FF_OP_MOVER:
        return side_of(self, 0);
    case FF_OP_OPPONENT:
        return side_of(self, 1);
    case FF_OP_SQUARES:
        return squares_of(self, (uint64_t)step->number);
    case FF_OP_AND:
        return ff_onnx("And", a, b);
    case FF_OP_OR:
        return ff_onnx("Or", a, b);
    case FF_OP_NOT:
        return ff_onnx_node("Not", &a, 1, NULL, 0);
    case FF_OP_MOVE:
        return moved(self, a, a_length, (int)step->number);
    case FF_OP_AT_LEAST:
        return at_least(a, step->number);
    case FF_OP_BITS:
        return ff_onnx_cast(ff_onnx_node("Flatten", &a, 1, NULL, 0), FF_ONNX_INT64);
    case FF_OP_NUMBER:
        return ff_onnx_constant(&self->graph, FF_ONNX_INT64, FF_ONNX_SHAPE(1, 1), &step->number);
    case FF_OP_ADD:
        return ff_onnx("Add", a, b);
    case FF_OP_MULTIPLY:
        return ff_onnx("Mul", a, b);
    case FF_OP_SHIFT:
        return shifted(self, a, b);
    case FF_OP_MIN:
        return chosen("Less", a, b);
    case FF_OP_MAX:
        return chosen("Greater", a, b);
    case FF_OP_WRAP:
        return wrapped(a, step->number);
    case FF_OP_SUM:
        return ff_onnx_sum(a, true);
    case FF_OP_JOIN:
        return joined(self, a, b);
    case FF_OP_COLUMN:
        return column_of(a, step->length, a_length / step->length, step->number);
    case FF_OP_TAKE:
        return looked_up(table, a);
    case FF_OP_SUM_ROWS:
        return sum_of_rows(table, a, step->length);
    case FF_OP_DOT:
        return dot(table, a, b, a_length, step->length);
    case FF_OP_COUNT:
        break;
    }
    return none;
}

static void write_graph(translation *self, ff_bytes *out) {
    const value board = ff_onnx_cast((value){.graph = &self->graph}, FF_ONNX_INT64);
    self->planes = ff_onnx_cast(FF_ONNX_RESHAPE(board, -1, 2, FF_SQUARES), FF_ONNX_BOOL);
    const value discs = ff_onnx_sum(ff_onnx_node("Flatten", &board, 1, NULL, 0), true);
    self->zeros = ff_onnx_with("Mul", discs, 0);
    const int count = self->formula->step_count;
    for (int i = 0; i < count; i++) self->steps[i] = translate(self, &self->formula->steps[i]);
    const value units = ff_onnx_cast(FF_ONNX_RESHAPE(self->steps[count - 1], -1), FF_ONNX_FLOAT);
    const value disc = ff_onnx_cast(ff_onnx_number(&self->graph, FF_DISC), FF_ONNX_FLOAT);
    ff_onnx_finish(ff_onnx("Div", units, disc),
                   "An Othello evaluator. board[n][0] is 1 where the mover has a disc and "
                   "board[n][1] where the opponent has, by row (1 to 8) and column (a to h). "
                   "score[n] is the mover's expected final margin in discs.",
                   out);
}

ff_error *ff_export_onnx(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    (void)settings;
    ff_formula *formula = NULL;
    FF_TRY(ff_model_formula(weights, &formula));
    translation *self = calloc(1, sizeof *self);
    out->failed |= !self;
    if (self) {
        self->formula = formula;
        write_graph(self, out);
    }
    free(self);
    free(formula);
    return NULL;
}
