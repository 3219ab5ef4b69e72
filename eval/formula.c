#include "eval/formula.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const ff_tensor *ff_formula_table(ff_formula *formula, ff_tensor table) {
    assert(formula->table_count < FF_MAX_TABLES);
    char *name = formula->table_names[formula->table_count];
    snprintf(name, FF_TABLE_NAME_SIZE, "%s", table.name);
    table.name = name;
    if (!table.data) {
        table.type = FF_INT32;
        table.data = formula->values + formula->values_used;
        formula->values_used += ff_tensor_count(&table);
        assert(formula->values_used <= FF_MAX_TABLE_VALUES);
    }
    formula->tables[formula->table_count] = table;
    return &formula->tables[formula->table_count++];
}

const ff_tensor *ff_formula_find_table(const ff_formula *formula, const char *name) {
    for (int t = 0; t < formula->table_count; t++)
        if (strcmp(formula->tables[t].name, name) == 0) return &formula->tables[t];
    return NULL;
}

typedef struct {
    ff_step steps[FF_MAX_STEPS]; /* in the order in which they were made */
    bool is_placed[FF_MAX_STEPS];
    int place[FF_MAX_STEPS];
} formula_draft;

/* Appends a step of the draft after those that it needs, and returns its place. */
static int place_step(ff_formula *formula, formula_draft *draft, int drafted) {
    if (drafted == FF_NO_INPUT) return FF_NO_INPUT;
    if (draft->is_placed[drafted]) return draft->place[drafted];
    ff_step *step = &draft->steps[drafted];
    for (int i = 0; i < 2; i++) step->inputs[i] = place_step(formula, draft, step->inputs[i]);
    formula->steps[formula->step_count] = *step;
    draft->is_placed[drafted] = true;
    draft->place[drafted] = formula->step_count;
    return formula->step_count++;
}

bool ff_formula_finish(ff_term result) {
    formula_draft *draft = calloc(1, sizeof *draft);
    if (!draft) return false;
    memcpy(draft->steps, result.formula->steps, sizeof draft->steps);
    result.formula->step_count = 0;
    place_step(result.formula, draft, result.step);
    free(draft);
    return true;
}

static ff_step *step_of(ff_term term) {
    return &term.formula->steps[term.step];
}

int ff_term_length(ff_term term) {
    return step_of(term)->length;
}

ff_term ff_term_label(ff_term term, const char *label) {
    step_of(term)->label = label;
    return term;
}

static ff_term no_input(ff_formula *formula) {
    return (ff_term){.formula = formula, .step = FF_NO_INPUT};
}

static ff_term of_two(ff_term a, ff_term b, ff_step step) {
    ff_formula *formula = a.formula;
    assert(formula->step_count < FF_MAX_STEPS);
    step.inputs[0] = a.step;
    step.inputs[1] = b.step;
    formula->steps[formula->step_count] = step;
    return (ff_term){.formula = formula, .step = formula->step_count++};
}

static ff_term of_one(ff_term a, ff_operation operation, int length, int64_t number) {
    return of_two(a, no_input(a.formula),
                  (ff_step){.operation = operation, .length = length, .number = number});
}

ff_term ff_term_pair(ff_operation operation, ff_term a, ff_term b) {
    const int length = ff_term_length(a) == 1 ? ff_term_length(b) : ff_term_length(a);
    assert(ff_term_length(b) == 1 || ff_term_length(b) == length);
    return of_two(a, b, (ff_step){.operation = operation, .length = length});
}

ff_term ff_term_discs(ff_formula *formula, ff_operation side) {
    return of_one(no_input(formula), side, 1, 0);
}

ff_term ff_term_squares(ff_formula *formula, uint64_t squares) {
    return of_one(no_input(formula), FF_OP_SQUARES, 1, (int64_t)squares);
}

ff_term ff_term_and(ff_term a, ff_term b) {
    return ff_term_pair(FF_OP_AND, a, b);
}

ff_term ff_term_or(ff_term a, ff_term b) {
    return ff_term_pair(FF_OP_OR, a, b);
}

ff_term ff_term_not(ff_term sets) {
    return of_one(sets, FF_OP_NOT, ff_term_length(sets), 0);
}

ff_term ff_term_forward(ff_term sets) {
    return of_one(sets, FF_OP_MOVE, FF_DIRECTIONS, 1);
}

ff_term ff_term_back(ff_term sets) {
    return of_one(sets, FF_OP_MOVE, FF_DIRECTIONS, -1);
}

ff_term ff_term_at_least(int count, ff_term sets) {
    assert(ff_term_length(sets) == FF_DIRECTIONS);
    return of_one(sets, FF_OP_AT_LEAST, 1, count);
}

ff_term ff_term_bits(ff_term set) {
    assert(ff_term_length(set) == 1);
    return of_one(set, FF_OP_BITS, FF_SQUARES, 0);
}

ff_term ff_term_number(ff_formula *formula, int64_t number) {
    return of_one(no_input(formula), FF_OP_NUMBER, 1, number);
}

ff_term ff_term_wrap(ff_term a, int bits) {
    return of_one(a, FF_OP_WRAP, ff_term_length(a), bits);
}

ff_term ff_term_sum(ff_term a) {
    return of_one(a, FF_OP_SUM, 1, 0);
}

ff_term ff_term_join(ff_term a, ff_term b) {
    const int length = ff_term_length(a) + ff_term_length(b);
    return of_two(a, b, (ff_step){.operation = FF_OP_JOIN, .length = length});
}

ff_term ff_term_column(ff_term a, int column, int columns) {
    return of_one(a, FF_OP_COLUMN, ff_term_length(a) / columns, column);
}

static ff_term of_table(ff_operation operation, const ff_tensor *table, ff_term a, size_t length) {
    return of_two(a, no_input(a.formula),
                  (ff_step){.operation = operation, .length = (int)length, .table = table});
}

ff_term ff_term_take(const ff_tensor *table, ff_term indices) {
    return of_table(FF_OP_TAKE, table, indices, (size_t)ff_term_length(indices));
}

ff_term ff_term_sum_rows(const ff_tensor *table, ff_term rows) {
    return of_table(FF_OP_SUM_ROWS, table, rows, ff_tensor_slice(table));
}

ff_term ff_term_dot(ff_term vector, const ff_tensor *table, ff_term matrix, int outputs) {
    return of_two(vector, matrix,
                  (ff_step){.operation = FF_OP_DOT, .length = outputs, .table = table});
}

ff_term ff_term_with(ff_operation operation, ff_term a, int64_t number) {
    return ff_term_pair(operation, a, ff_term_number(a.formula, number));
}

ff_term ff_term_add(ff_term a, ff_term b) {
    return ff_term_pair(FF_OP_ADD, a, b);
}

ff_term ff_term_add_times(ff_term sum, int64_t factor, ff_term a) {
    return ff_term_add(sum, ff_term_with(FF_OP_MULTIPLY, a, factor));
}

ff_term ff_term_clamp(ff_term a, int64_t low, int64_t high) {
    return ff_term_with(FF_OP_MIN, ff_term_with(FF_OP_MAX, a, low), high);
}

ff_term ff_term_table(ff_formula *formula, const ff_tensor *table) {
    return of_table(FF_OP_SUM_ROWS, table, ff_term_number(formula, 0), ff_tensor_count(table));
}
