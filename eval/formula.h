/* A formula states how a board becomes a score, as data: a list of simple steps. Each kind of
 * feature and layer states its part once, and the C header, NumPy and ONNX exports each translate
 * the operations below, and so know no feature or layer by name. Play does not use formulas: the
 * kernels are far faster, and a test holds the two to the same scores.
 *
 * A step gives a list of sets of squares, or a list of 64-bit integers. A list of sets has one set,
 * or one for each of the eight directions. Where an operation goes item by item, a list of one
 * stands for as many as the other has. */
#pragma once
#include "eval/tensors.h"

/* a and b are a step's inputs, n its number, and T its table, whose shape is ignored. */
typedef enum {
    /* These give sets. */
    FF_OP_MOVER,
    FF_OP_OPPONENT,
    FF_OP_SQUARES, /* the bitboard n */
    FF_OP_AND,
    FF_OP_OR,
    FF_OP_NOT,
    FF_OP_MOVE,     /* each direction's set, moved one square that way, or back if n is -1 */
    FF_OP_AT_LEAST, /* the squares that are in at least n of the eight sets */
    /* These give integers. */
    FF_OP_BITS,   /* 1 or 0 for each square of one set, from a1 to h8 */
    FF_OP_NUMBER, /* n */
    FF_OP_ADD,
    FF_OP_MULTIPLY,
    FF_OP_SHIFT, /* a >> b, which rounds down; b is 0 to 32 */
    FF_OP_MIN,
    FF_OP_MAX,
    FF_OP_WRAP,     /* a as a signed integer of n bits; n is at most 32 */
    FF_OP_SUM,      /* of all of a */
    FF_OP_JOIN,     /* a, and then b */
    FF_OP_COLUMN,   /* column n of a, taken as a matrix with a row for each item of the result */
    FF_OP_TAKE,     /* T[a] */
    FF_OP_SUM_ROWS, /* the sum of T's rows a, where a row is as long as the result */
    FF_OP_DOT,      /* a times the b-th matrix of T, wrapped to 32 bits */
    FF_OP_COUNT
} ff_operation;

enum {
    FF_DIRECTIONS = 8,
    FF_NO_INPUT = -1,
    FF_TABLE_NAME_SIZE = 2 * FF_FEATURE_NAME_SIZE,
    /* Each is several times what a model with every kind of feature and layer needs. */
    FF_MAX_STEPS = 4096,
    FF_MAX_TABLES = 64,
    FF_MAX_TABLE_VALUES = 4 * FF_MAX_LOOKUPS * FF_SYMMETRIES * FF_SQUARES
};

typedef struct {
    ff_operation operation;
    int length;    /* of the list that it gives */
    int inputs[2]; /* earlier steps, or FF_NO_INPUT */
    int64_t number;
    const ff_tensor *table; /* or NULL */
    const char *label;      /* what it means, for those who read an export; or NULL */
} ff_step;

/* All zero is empty. It is too large for the stack, and points into itself. */
typedef struct {
    int step_count, table_count;
    ff_step steps[FF_MAX_STEPS];
    ff_tensor tables[FF_MAX_TABLES];
    char table_names[FF_MAX_TABLES][FF_TABLE_NAME_SIZE];
    size_t values_used;
    int32_t values[FF_MAX_TABLE_VALUES]; /* of the tables that it made itself */
} ff_formula;

/* What a step gives. */
typedef struct {
    ff_formula *formula;
    int step;
} ff_term;

static inline bool ff_step_gives_sets(const ff_step *step) {
    return step->operation <= FF_OP_AT_LEAST;
}

/* Adds a table, and copies its name. If its data is NULL it gets int32 zeros, for the caller to
 * fill; other data must outlive the formula. */
const ff_tensor *ff_formula_table(ff_formula *formula, ff_tensor table);
/* NULL if there is none of this name. */
const ff_tensor *ff_formula_find_table(const ff_formula *formula, const char *name);
/* Keeps only the steps that `result` needs, in an order that does not depend on the order in which
 * the compiler evaluated arguments. `result` is then the last. False without memory. */
bool ff_formula_finish(ff_term result);

int ff_term_length(ff_term term);
/* Returns `term`. */
ff_term ff_term_label(ff_term term, const char *label);

/* ---- The operations ---- */

/* `side` is FF_OP_MOVER or FF_OP_OPPONENT. */
ff_term ff_term_discs(ff_formula *formula, ff_operation side);
ff_term ff_term_squares(ff_formula *formula, uint64_t squares);
ff_term ff_term_and(ff_term a, ff_term b);
ff_term ff_term_or(ff_term a, ff_term b);
ff_term ff_term_not(ff_term sets);
ff_term ff_term_forward(ff_term sets);
ff_term ff_term_back(ff_term sets);
ff_term ff_term_at_least(int count, ff_term sets);

ff_term ff_term_bits(ff_term set);
ff_term ff_term_number(ff_formula *formula, int64_t number);
/* `operation` is one from FF_OP_ADD to FF_OP_MAX. */
ff_term ff_term_pair(ff_operation operation, ff_term a, ff_term b);
ff_term ff_term_wrap(ff_term a, int bits);
ff_term ff_term_sum(ff_term a);
ff_term ff_term_join(ff_term a, ff_term b);
ff_term ff_term_column(ff_term a, int column, int columns);
ff_term ff_term_take(const ff_tensor *table, ff_term indices);
/* A row is all that lies under one step of the table's first index. */
ff_term ff_term_sum_rows(const ff_tensor *table, ff_term rows);
/* Each of the table's matrices has a row for each item of `vector`, and `outputs` columns. */
ff_term ff_term_dot(ff_term vector, const ff_tensor *table, ff_term matrix, int outputs);

/* ---- Made of those ---- */

/* As ff_term_pair, where b is a number. */
ff_term ff_term_with(ff_operation operation, ff_term a, int64_t number);
ff_term ff_term_add(ff_term a, ff_term b);
/* sum + factor * a */
ff_term ff_term_add_times(ff_term sum, int64_t factor, ff_term a);
ff_term ff_term_clamp(ff_term a, int64_t low, int64_t high);
/* All the values of a table. */
ff_term ff_term_table(ff_formula *formula, const ff_tensor *table);
