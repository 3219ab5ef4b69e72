#include "eval/features/terms.h"
#include "eval/features/squares.h"

enum { LONGEST_RUN = 6 }; /* of discs that one move can turn */

ff_term ff_term_neighbours(ff_term set) {
    return ff_term_at_least(1, ff_term_forward(set));
}

ff_term ff_term_runs(ff_term from, ff_term through) {
    ff_term runs = ff_term_and(ff_term_forward(from), through);
    for (int length = 1; length < LONGEST_RUN; length++)
        runs = ff_term_or(runs, ff_term_and(ff_term_forward(runs), through));
    return runs;
}

static ff_term legal_moves_term(ff_term own, ff_term other, ff_term empty) {
    return ff_term_and(ff_term_neighbours(ff_term_runs(own, other)), empty);
}

ff_view_terms ff_view_terms_new(ff_formula *formula) {
    ff_view_terms view = {.formula = formula,
                          .mover = ff_term_discs(formula, FF_OP_MOVER),
                          .opponent = ff_term_discs(formula, FF_OP_OPPONENT)};
    view.empty = ff_term_not(ff_term_or(view.mover, view.opponent));
    view.moves = legal_moves_term(view.mover, view.opponent, view.empty);
    view.replies = legal_moves_term(view.opponent, view.mover, view.empty);
    ff_term_label(view.empty, "the empty squares");
    ff_term_label(view.moves, "the mover's legal moves");
    ff_term_label(view.replies, "the opponent's legal moves");
    return view;
}

ff_term ff_term_count(ff_term set) {
    return ff_term_sum(ff_term_bits(set));
}

ff_term ff_term_count_pair(ff_term movers, ff_term opponents) {
    const ff_term high = ff_term_with(FF_OP_MIN, ff_term_count(movers), FF_COUNT_STEPS - 1);
    const ff_term low = ff_term_with(FF_OP_MIN, ff_term_count(opponents), FF_COUNT_STEPS - 1);
    return ff_term_add_times(low, FF_COUNT_STEPS, high);
}

/* The symmetries that put the squares on a placement, its own first. Returns their number. */
static size_t list_images(const ff_feature *feature, int placement, int images[FF_SYMMETRIES]) {
    size_t count = 0;
    images[count++] = feature->symmetries[placement];
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++)
        if (symmetry != images[0] && ff_squares_placement(feature, symmetry) == placement)
            images[count++] = symmetry;
    return count;
}

/* A placement with fewer images than the table has room for repeats them. */
static void fill_place_values(const ff_tensor *table, size_t lookup, const ff_feature *feature,
                              int placement, uint32_t base) {
    int images[FF_SYMMETRIES];
    const size_t image_count = list_images(feature, placement, images);
    const size_t room = table->shape[2];
    for (size_t i = 0; i < room; i++) {
        uint32_t values[FF_SQUARES];
        ff_squares_place_values(feature, images[i % image_count], base, values);
        for (size_t square = 0; square < FF_SQUARES; square++)
            ff_tensor_set(table, (square * table->shape[1] + lookup) * room + i,
                          (int32_t)values[square]);
    }
}

const ff_tensor *ff_place_values_table(const ff_view_terms *view, const char *name, uint32_t base,
                                       bool mirrors) {
    ff_tensor wanted = {
        .name = name, .rank = mirrors ? 3 : 2, .shape = {FF_SQUARES, (uint64_t)view->lookups, 1}};
    for (int f = 0; mirrors && f < view->feature_count; f++) {
        const uint64_t images = FF_SYMMETRIES / (uint64_t)view->features[f]->placements;
        if (images > wanted.shape[2]) wanted.shape[2] = images;
    }
    const ff_tensor *table = ff_formula_table(view->formula, wanted);
    size_t lookup = 0;
    for (int f = 0; f < view->feature_count; f++)
        for (int p = 0; p < view->features[f]->placements; p++)
            fill_place_values(table, lookup++, view->features[f], p, base);
    return table;
}

ff_term ff_term_indices(ff_term digits, const ff_tensor *place_values) {
    return ff_term_dot(digits, place_values, ff_term_number(digits.formula, 0),
                       (int)ff_tensor_slice(place_values));
}
