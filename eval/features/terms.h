/* What the kinds of feature share in stating their formulas (eval/formula.h). */
#pragma once
#include "eval/formula.h"

/* What a kind's formula may look at. Exports leave out whatever no formula uses. */
typedef struct {
    ff_formula *formula;
    ff_term mover, opponent, empty;
    ff_term moves, replies; /* the mover's legal moves, and the opponent's */
    /* The model's features of this kind, and their placements together. */
    const ff_feature *features[FF_MAX_FEATURES];
    int feature_count, lookups;
} ff_view_terms;

/* Gives the index of each of `view->lookups`, without the offset of its feature. */
typedef ff_term ff_feature_formula(const ff_view_terms *view);
/* It stands apart from the ff_feature_kind, so that a program that only plays can drop it. */
#define FF_FEATURE_FORMULA(name)                                                                   \
    ff_feature_formula FF_KERNEL(ff_formula_##name);                                               \
    ff_term FF_KERNEL(ff_formula_##name)(const ff_view_terms *view)

/* The board, with no features yet. */
ff_view_terms ff_view_terms_new(ff_formula *formula);

/* The squares that touch any of these. */
ff_term ff_term_neighbours(ff_term set);
/* For each direction, the discs of `through` in an unbroken line that starts next to `from`. */
ff_term ff_term_runs(ff_term from, ff_term through);
ff_term ff_term_count(ff_term set);
/* As ff_count_pair. */
ff_term ff_term_count_pair(ff_term movers, ff_term opponents);

/* Adds a table of what a digit 1 on each square adds to the index of each placement: [64][lookups].
 * With `mirrors` it is [64][lookups][images], for each way of reading the placement's squares. */
const ff_tensor *ff_place_values_table(const ff_view_terms *view, const char *name, uint32_t base,
                                       bool mirrors);
/* The indices that a digit for each square gives by that table, wrapped to 32 bits. */
ff_term ff_term_indices(ff_term digits, const ff_tensor *place_values);
