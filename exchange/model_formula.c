/* The features state their own formulas. Here are those of the layers and of the scorings. */
#include "exchange/model_formula.h"
#include "eval/activations/kind.h"
#include "eval/features/terms.h"
#include <stdio.h>
#include <stdlib.h>

enum { START_DISCS = 4, DISC_SHIFT = 7, SUM_BITS = 16, TOTAL_BITS = 32 };
_Static_assert(1 << DISC_SHIFT == FF_DISC, "the shift divides");

/* ---- Features ---- */

#define FF_KIND(name) extern ff_feature_formula ff_formula_##name##_portable;
#include "eval/features/kinds.def"
#undef FF_KIND

static const struct {
    const char *name;
    ff_feature_formula *indices;
} kinds[FF_KIND_COUNT] = {
#define FF_KIND(name) {#name, ff_formula_##name##_portable},
#include "eval/features/kinds.def"
#undef FF_KIND
};

/* A kind that takes no arguments has one lookup, and so one offset. */
char *ff_offsets_name(int kind, char name[FF_TABLE_NAME_SIZE]) {
    if (kind == FF_KIND_pattern)
        snprintf(name, FF_TABLE_NAME_SIZE, "offsets");
    else
        snprintf(name, FF_TABLE_NAME_SIZE, "%s_offset%s", kinds[kind].name,
                 ff_kind_at(kind)->parse ? "s" : "");
    return name;
}

static void select_kind(ff_view_terms *view, const ff_feature_list *list, int kind) {
    view->feature_count = view->lookups = 0;
    for (const ff_feature *feature = list->items; feature < list->items + list->count; feature++) {
        if (feature->kind != kind) continue;
        view->features[view->feature_count++] = feature;
        view->lookups += feature->placements;
    }
}

static ff_term entries_of_kind(const ff_view_terms *view, int kind) {
    char name[FF_TABLE_NAME_SIZE];
    const ff_tensor *offsets =
        ff_formula_table(view->formula, (ff_tensor){.name = ff_offsets_name(kind, name),
                                                    .rank = ff_kind_at(kind)->parse ? 1 : 0,
                                                    .shape = {(uint64_t)view->lookups}});
    size_t lookup = 0;
    for (int f = 0; f < view->feature_count; f++)
        for (int p = 0; p < view->features[f]->placements; p++)
            ff_tensor_set(offsets, lookup++, (int32_t)view->features[f]->offset);
    const ff_term indices = ff_term_label(kinds[kind].indices(view), kinds[kind].name);
    return ff_term_add(indices, ff_term_table(view->formula, offsets));
}

/* They come kind by kind, since every model only sums what they look up. */
static ff_term all_entries(ff_view_terms *view, const ff_feature_list *list) {
    ff_term entries = {0};
    for (int kind = 0; kind < FF_KIND_COUNT; kind++) {
        select_kind(view, list, kind);
        if (!view->lookups) continue;
        const ff_term more = entries_of_kind(view, kind);
        entries = entries.formula ? ff_term_join(entries, more) : more;
    }
    return ff_term_label(entries, "the entry of each lookup");
}

/* ---- Layers ---- */

typedef struct {
    const ff_weights *weights;
    ff_formula *formula;
    ff_term entries, ply;
    ff_term head; /* of a network */
} inputs;

static const ff_tensor *tensor(const inputs *in, const char *name) {
    return ff_formula_find_table(in->formula, name);
}

static ff_term rows_of(const inputs *in) {
    const ff_feature_set *set = in->weights->set;
    const ff_tensor rows = {
        .name = "rows", .type = FF_INT32, .rank = 1, .shape = {set->entries}, .data = set->row_of};
    return ff_term_take(ff_formula_table(in->formula, rows), in->entries);
}

/* table[row][column], for a table of rank 2. */
static ff_term cell(const ff_tensor *table, ff_term row, ff_term column) {
    return ff_term_take(table, ff_term_add_times(column, (int64_t)table->shape[1], row));
}

static ff_term tables_total(const inputs *in) {
    return ff_term_sum(cell(tensor(in, "tables"), in->ply, in->entries));
}

static const ff_tensor *add_basis(ff_formula *formula) {
    int16_t values[FF_PLIES][FF_BASIS];
    ff_basis(values);
    const ff_tensor *basis = ff_formula_table(
        formula, (ff_tensor){.name = "basis", .rank = 2, .shape = {FF_PLIES, FF_BASIS}});
    for (size_t ply = 0; ply < FF_PLIES; ply++)
        for (size_t k = 0; k < FF_BASIS; k++)
            ff_tensor_set(basis, ply * FF_BASIS + k, values[ply][k]);
    return basis;
}

static ff_term linear_total(const inputs *in) {
    const ff_tensor *basis = add_basis(in->formula);
    const ff_term rows = rows_of(in);
    ff_term weights = ff_term_number(in->formula, FF_BASIS_ONE / 2);
    for (int k = 0; k < FF_BASIS; k++) {
        const ff_term column = ff_term_number(in->formula, k);
        const ff_term coefficients = cell(tensor(in, "coefficients"), rows, column);
        const ff_term factor = cell(basis, in->ply, column);
        weights = ff_term_add(weights, ff_term_pair(FF_OP_MULTIPLY, coefficients, factor));
    }
    weights = ff_term_with(FF_OP_SHIFT, weights, FF_BASIS_SHIFT);
    return ff_term_sum(ff_term_clamp(weights, -INT16_MAX, INT16_MAX));
}

static ff_term head_of(const inputs *in) {
    const ff_tensor *heads = ff_formula_table(
        in->formula, (ff_tensor){.name = "head_of_ply", .rank = 1, .shape = {FF_PLIES}});
    for (int ply = 0; ply < FF_PLIES; ply++)
        ff_tensor_set(heads, (size_t)ply, ff_head_of(in->weights->model.layers.head_plies, ply));
    return ff_term_take(heads, in->ply);
}

static ff_term selector(const inputs *in, const ff_tensor *table) {
    return table->axis == FF_BY_HEAD ? in->head : in->ply;
}

/* The part of a tensor that the board's ply or head selects. */
static ff_term selected(const inputs *in, const char *name) {
    const ff_tensor *table = tensor(in, name);
    return ff_term_sum_rows(table, selector(in, table));
}

/* sums + vector . that part of a tensor */
static ff_term add_dot(const inputs *in, ff_term sums, ff_term vector, const char *name) {
    const ff_tensor *table = tensor(in, name);
    return ff_term_add(sums, ff_term_dot(vector, table, selector(in, table), ff_term_length(sums)));
}

static ff_term shifted(ff_term sums, int shift) {
    return ff_term_with(FF_OP_SHIFT, ff_term_wrap(sums, TOTAL_BITS), shift);
}

#define FF_ACTIVATION(name) extern ff_activation_formula ff_activation_formula_##name##_portable;
#include "eval/activations/kinds.def"
#undef FF_ACTIVATION

static ff_activation_formula *const activations[FF_ACTIVATIONS] = {
#define FF_ACTIVATION(name) ff_activation_formula_##name##_portable,
#include "eval/activations/kinds.def"
#undef FF_ACTIVATION
};

/* The rows of the board's phase. */
static ff_term network_rows(const inputs *in) {
    const ff_model *model = &in->weights->model;
    if (model->layers.phases == 1) return rows_of(in);
    const ff_tensor *firsts = ff_formula_table(
        in->formula, (ff_tensor){.name = "first_row_of_ply", .rank = 1, .shape = {FF_PLIES}});
    for (int ply = 0; ply < FF_PLIES; ply++)
        ff_tensor_set(firsts, (size_t)ply, (int32_t)ff_model_first_row(model, ply));
    return ff_term_add(rows_of(in), ff_term_take(firsts, in->ply));
}

/* Those of `rows` that are in a group, picked by a matrix of 0 and 1 with `members` columns. */
static ff_term rows_of_group(const inputs *in, ff_term rows, int group, int members) {
    const ff_feature_list *list = &in->weights->set->features;
    char name[FF_TABLE_NAME_SIZE];
    snprintf(name, sizeof name, "group_%d", group);
    const ff_tensor *picks = ff_formula_table(
        in->formula, (ff_tensor){.name = name,
                                 .rank = 2,
                                 .shape = {(uint64_t)ff_term_length(rows), (uint64_t)members}});
    size_t lookup = 0; /* in the order of all_entries */
    size_t member = 0;
    for (int kind = 0; kind < FF_KIND_COUNT; kind++)
        for (const ff_feature *feature = list->items; feature < list->items + list->count;
             feature++)
            for (int p = 0; feature->kind == kind && p < feature->placements; p++, lookup++)
                if (in->weights->set->groups.of_lookup[feature->first_lookup + p] == group)
                    ff_tensor_set(picks, lookup * (size_t)members + member++, 1);
    return ff_term_dot(rows, picks, ff_term_number(in->formula, 0), members);
}

/* Takes each group's part out of the odd channels again where it is negative. */
static ff_term lift_groups(const inputs *in, ff_term channels, ff_term rows) {
    const int width = ff_term_length(channels);
    const ff_tensor *signs = ff_formula_table(
        in->formula, (ff_tensor){.name = "group_signs", .rank = 1, .shape = {(uint64_t)width}});
    for (size_t c = 1; c < (size_t)width; c += 2) ff_tensor_set(signs, c, -1);
    const ff_term minus_if_odd = ff_term_table(in->formula, signs);
    for (int group = 0; group < FF_GROUPS; group++) {
        const int members = in->weights->set->groups.members[group / FF_GROUPS_OF_A_KIND];
        if (!members) continue;
        const ff_term part =
            ff_term_sum_rows(tensor(in, "vectors"), rows_of_group(in, rows, group, members));
        const ff_term negative = ff_term_with(FF_OP_MIN, part, 0);
        channels = ff_term_add(channels, ff_term_pair(FF_OP_MULTIPLY, negative, minus_if_odd));
    }
    return channels;
}

/* As eval/network.h sets it out. */
static ff_term network_total(inputs *in) {
    const ff_layers *layers = &in->weights->model.layers;
    in->head = head_of(in);
    const ff_term rows = network_rows(in);
    ff_term channels = ff_term_sum_rows(tensor(in, "vectors"), rows);
    if (layers->grouped) channels = lift_groups(in, channels, rows);
    channels = ff_term_wrap(ff_term_add(channels, selected(in, "bias")), SUM_BITS);
    ff_term_label(channels, "the sum of the rows");
    ff_term active = ff_term_clamp(channels, 0, FF_MAX_ACTIVE);
    for (int layer = 0; layer < layers->dense_count; layer++) {
        ff_term sums = selected(in, ff_dense_bias_name(layer));
        sums = add_dot(in, sums, active, ff_dense_name(layer));
        FF_EACH_ACTIVATION (kind, layer == 0 ? layers->activations : 0) {
            sums = add_dot(in, sums, activations[kind](channels), ff_activation_at(kind)->word);
        }
        active = ff_term_clamp(shifted(sums, FF_DENSE_SHIFT), 0, FF_MAX_ACTIVE);
        ff_term_label(active, "the units of a dense layer");
    }
    const ff_term direct = add_dot(in, selected(in, "out_bias"), channels, "direct");
    return shifted(add_dot(in, direct, active, "out"), FF_OUTPUT_SHIFT);
}

static ff_term total_of(inputs *in) {
    const ff_layers_kind kind = in->weights->model.layers.kind;
    if (kind == FF_NETWORK) return network_total(in);
    return kind == FF_LINEAR ? linear_total(in) : tables_total(in);
}

/* ---- Scorings ---- */

static ff_term score_of(ff_term total, ff_scoring scoring) {
    if (scoring == FF_SCORING_PLAIN) return ff_term_clamp(total, -FF_MAX_SCORE, FF_MAX_SCORE);
    if (scoring == FF_SCORING_ZEBRA) return ff_term_wrap(total, SUM_BITS);
    /* One less below zero sends halves away from it. */
    const ff_term half = ff_term_with(FF_OP_ADD, ff_term_clamp(total, -1, 0), FF_DISC / 2);
    const ff_term discs = ff_term_with(FF_OP_SHIFT, ff_term_add(total, half), DISC_SHIFT);
    const int limit = scoring == FF_SCORING_EDAX ? FF_SQUARES - 1 : FF_SQUARES;
    return ff_term_with(FF_OP_MULTIPLY, ff_term_clamp(discs, -limit, limit), FF_DISC);
}

ff_error *ff_model_formula(const ff_weights *weights, ff_formula **out) {
    *out = NULL;
    ff_formula *formula = calloc(1, sizeof *formula);
    if (!formula) return FF_NO_MEMORY();
    for (int t = 0; t < weights->tensors.count; t++)
        ff_formula_table(formula, weights->tensors.items[t]);
    ff_view_terms view = ff_view_terms_new(formula);
    const ff_term discs = ff_term_count(ff_term_not(view.empty));
    const ff_term ply = ff_term_with(FF_OP_MAX, ff_term_with(FF_OP_ADD, discs, -START_DISCS), 0);
    inputs in = {.weights = weights,
                 .formula = formula,
                 .entries = all_entries(&view, &weights->set->features),
                 .ply = ff_term_label(ply, "the ply")};
    if (!ff_formula_finish(score_of(total_of(&in), weights->scoring))) {
        free(formula);
        return FF_NO_MEMORY();
    }
    *out = formula;
    return NULL;
}
