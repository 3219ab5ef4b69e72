/* Which of a parent's tables a model keeps. A feature's name does not matter. Nor does the order
 * of a pattern's squares, or the corner that it was written for; and a pattern that has grown by
 * some squares starts as the old one, blind to them. */
#include "eval/features/squares.h"
#include "train/blas.h"
#include "train/inherit.h"
#include <stdio.h>
#include <string.h>

#define WARM_ROW_RATE 0.02f /* as if each row had had 2,500 visits */

typedef struct {
    const ff_feature *old; /* NULL if the feature is new */
    int symmetry;          /* that moves the old pattern onto the new one */
} origin;

/* The symmetry under which `old` lies within `pattern`, and is placed as often; or -1. */
static int fit_within(const ff_feature *old, const ff_feature *pattern) {
    if (old->kind != FF_KIND_pattern || pattern->kind != FF_KIND_pattern) return -1;
    if (old->placements != pattern->placements) return -1;
    const uint64_t squares = ff_squares_image(pattern, 0);
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        const uint64_t image = ff_squares_image(old, symmetry);
        bool fits = !(image & ~squares);
        for (int mirror = 1; fits && mirror < FF_SYMMETRIES; mirror++) /* the same mirrors, too */
            if (ff_transform(squares, mirror) == squares)
                fits = ff_transform(image, mirror) == image;
        if (fits) return symmetry;
    }
    return -1;
}

/* The symmetry that makes `old` serve, or -1. A pattern must have grown by just so many squares. */
static int serves(const ff_feature *old, const ff_feature *feature, int grown) {
    if (old->length + grown != feature->length) return -1;
    if (feature->kind == FF_KIND_pattern) return fit_within(old, feature);
    char had[FF_FEATURE_TEXT];
    char has[FF_FEATURE_TEXT];
    return strcmp(ff_feature_definition(old, had), ff_feature_definition(feature, has)) ? -1 : 0;
}

/* The closest matches are made first, and each old table is used once, or it would count twice. */
static void match_features(const ff_feature_list *features, const ff_feature_list *olds,
                           origin origins[], bool used[]) {
    for (int grown = 0; grown < FF_MAX_SQUARES; grown++)
        for (int f = 0; f < features->count; f++)
            for (int o = 0; o < olds->count && !origins[f].old; o++) {
                const int symmetry =
                    used[o] ? -1 : serves(&olds->items[o], &features->items[f], grown);
                if (symmetry < 0) continue;
                origins[f] = (origin){.old = &olds->items[o], .symmetry = symmetry};
                used[o] = true;
            }
}

/* The least-squares map from a weight's values over the plies to its coefficients. The full board
 * is left out, since engines store nothing useful for it. */
typedef struct {
    double of_ply[FF_PLIES - 1][FF_BASIS];
} projection;

static projection find_projection(void) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    projection map;
    for (int ply = 0; ply < FF_PLIES - 1; ply++)
        for (int k = 0; k < FF_BASIS; k++)
            map.of_ply[ply][k] = (double)basis[ply][k] / FF_BASIS_ONE;
    double products[FF_BASIS * FF_BASIS];
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, FF_BASIS, FF_BASIS, FF_PLIES - 1, 1,
                map.of_ply[0], FF_BASIS, map.of_ply[0], FF_BASIS, 0, products, FF_BASIS);
    const blasint order = FF_BASIS;
    const blasint sides = FF_PLIES - 1;
    blasint failed = 0; /* it cannot: the basis is fixed, and nearly orthogonal */
    dposv_("U", &order, &sides, products, &order, map.of_ply[0], &order, &failed, 1);
    return map;
}

enum { BLOCK = 256 }; /* entries whose rows are made at once */

/* Fits coefficients to the per-ply weights of the parent's `entries`. */
static void project_rows(const ff_weights *parent, const projection *map, const uint32_t *entries,
                         int count, int16_t *const rows[]) {
    float weights[FF_BASIS][FF_PLIES] = {{0}};
    float values[FF_PLIES][BLOCK] = {{0}};
    float fitted[FF_BASIS][BLOCK];
    for (size_t ply = 0; ply < FF_PLIES - 1; ply++) {
        for (int k = 0; k < FF_BASIS; k++) weights[k][ply] = (float)map->of_ply[ply][k];
        for (int i = 0; i < count; i++)
            values[ply][i] = parent->tables[ply * parent->set->entries + entries[i]];
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, FF_BASIS, BLOCK, FF_PLIES,
                FF_COEFFICIENT_FINE, weights[0], FF_PLIES, values[0], BLOCK, 0, fitted[0], BLOCK);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < FF_BASIS; k++)
            rows[i][k] = (int16_t)ff_round_within(fitted[k][i], INT16_MAX);
}

static void copy_row(const ff_weights *parent, uint32_t entry, int ply, int width, int16_t *row) {
    const ff_tensor *old = &parent->tensors.items[0];
    const size_t first =
        (ff_model_first_row(&parent->model, ply) + parent->set->row_of[entry]) * old->shape[1];
    const size_t kept = old->shape[1] < (size_t)width ? old->shape[1] : (size_t)width;
    for (size_t c = 0; c < kept; c++)
        if (parent->network)
            row[c] = (int16_t)(((const int8_t *)old->data)[first + c] * FF_ROW_FINE);
        else
            row[c] = (int16_t)ff_clamp_score(ff_tensor_at(old, first + c) * FF_COEFFICIENT_FINE,
                                             INT16_MAX);
}

/* The old feature's index for one of the new feature's. `values` are the old place values. */
static uint32_t old_index(const ff_feature *feature, const uint32_t values[64], uint32_t index) {
    if (feature->kind != FF_KIND_pattern) return index;
    uint32_t old = 0;
    for (int i = feature->length - 1; i >= 0; i--, index /= 3)
        old += index % 3 * values[feature->squares[i]];
    return old;
}

/* Fills the table of the phase that has this ply. */
static void inherit_table(ff_trainer *trainer, const ff_feature *feature, const ff_weights *parent,
                          origin from, int ply, const projection *map) {
    const bool projected = parent->model.layers.kind == FF_TABLES;
    uint32_t values[64];
    ff_squares_place_values(from.old, from.symmetry, 3, values);
    for (uint32_t first = 0; first < feature->size; first += BLOCK) {
        const int count = feature->size - first < BLOCK ? (int)(feature->size - first) : BLOCK;
        uint32_t entries[BLOCK];
        int16_t *rows[BLOCK];
        for (int i = 0; i < count; i++) {
            const size_t row = ff_model_first_row(&trainer->model, ply) +
                               trainer->set->row_of[feature->offset + first + i];
            trainer->row_rates[row] = WARM_ROW_RATE;
            rows[i] = trainer->rows + row * trainer->stride;
            entries[i] = from.old->offset + old_index(feature, values, first + i);
            if (!projected) copy_row(parent, entries[i], ply, trainer->heads.layers.width, rows[i]);
        }
        if (projected) project_rows(parent, map, entries, count, rows);
    }
}

static void note_features(const ff_progress *progress, const char *verb,
                          const ff_feature_list *list, const bool marks[], bool wanted) {
    char line[FF_MAX_FEATURES * (FF_FEATURE_NAME_SIZE + 2) + 64];
    const int start = snprintf(line, sizeof line, "%s the tables of", verb);
    int used = start;
    for (int f = 0; f < list->count; f++)
        if (marks[f] == wanted && list->items[f].kind != FF_KIND_bias)
            used += snprintf(line + used, sizeof line - used, "%s %s", used > start ? ";" : "",
                             list->items[f].name);
    if (used > start) ff_progress_note(progress, line);
}

void ff_inherit_rows(ff_trainer *trainer, const ff_weights *parent, const ff_progress *progress) {
    const ff_feature_list *features = &trainer->set->features;
    origin origins[FF_MAX_FEATURES] = {{0}};
    bool used[FF_MAX_FEATURES] = {0};
    bool kept[FF_MAX_FEATURES] = {0};
    match_features(features, &parent->set->features, origins, used);
    const int phases = ff_row_phases(&trainer->model.layers);
    const projection map = find_projection();
    for (int f = 0; f < features->count; f++) {
        kept[f] = origins[f].old;
        for (int phase = 0; kept[f] && phase < phases; phase++) {
            const int middle_ply = (2 * phase + 1) * (FF_PLIES - 1) / (2 * phases);
            inherit_table(trainer, &features->items[f], parent, origins[f], middle_ply, &map);
        }
    }
    note_features(progress, "kept", features, kept, true);
    note_features(progress, "added", features, kept, false);
    note_features(progress, "dropped", &parent->set->features, used, false);
}
