/* The likeliest strengths, by Newton's method. The classic iteration needs hundreds of thousands of
 * sweeps on a long chain of versions, and gives no covariance. */
#include "arena/rating/fit.h"
#include "base/memory.h"
#include <string.h>

enum {
    MAX_NEWTON_STEPS = 200,
    /* In exact arithmetic, conjugate gradients need one step for each player. */
    MAX_GRADIENT_STEPS_PER_PLAYER = 20,
    VECTORS = 5 /* in a `solver` */
};
#define SETTLED_LEAD 1e-8
#define LONGEST_STEP 1.0       /* in any lead; within it, a step always raises the likelihood */
#define SETTLED_RESIDUAL 1e-16 /* its square, relative to that at the start */

static int by_pairing(const void *a, const void *b) {
    const ff_rated_result *x = a, *y = b;
    return x->first != y->first ? x->first - y->first : x->second - y->second;
}

static void put_lower_player_first(ff_rated_result *result) {
    if (result->first < result->second) return;
    const int lower = result->second;
    result->second = result->first;
    result->first = lower;
    result->points = result->games - result->points;
}

void ff_sort_by_pairing(const ff_rating_input *input) {
    for (size_t i = 0; i < input->count; i++) put_lower_player_first(&input->results[i]);
    if (input->count) qsort(input->results, input->count, sizeof *input->results, by_pairing);
}

ff_error *ff_fit_open(ff_fit *fit, const ff_rating_input *input, size_t extra) {
    *fit = (ff_fit){.player_count = input->player_count};
    if (input->player_count < 1 || input->player_count > FF_MAX_RATED_PLAYERS)
        return FF_FAIL("a rating list has from 1 to %d players", FF_MAX_RATED_PLAYERS);
    const size_t count = (size_t)input->player_count;
    const size_t most_pairings = input->count < count * count ? input->count : count * count;
    fit->players = calloc(count, sizeof *fit->players);
    fit->pairings = calloc(most_pairings + extra + 1, sizeof *fit->pairings);
    fit->covariance = calloc(count * count, sizeof *fit->covariance);
    if (!fit->players || !fit->pairings || !fit->covariance) return FF_NO_MEMORY();

    ff_sort_by_pairing(input);
    const ff_rated_result *results = input->results;
    for (size_t i = 0; i < input->count; i++) {
        if (i == 0 || by_pairing(&results[i - 1], &results[i]) != 0) fit->pairing_count++;
        ff_fitted_pairing *pairing = &fit->pairings[fit->pairing_count - 1];
        pairing->first = results[i].first;
        pairing->second = results[i].second;
        pairing->games += results[i].games;
        pairing->points += results[i].points;
    }
    return NULL;
}

void ff_fit_close(ff_fit *fit) {
    free(fit->players);
    free(fit->pairings);
    free(fit->covariance);
}

/* Solves H x = b, where H is the information matrix, by conjugate gradients. H has an entry only
 * for those who met, so it is never written out. Each vector has a number for each player. */
typedef struct {
    const ff_fit *fit;
    double *residual; /* b at the start */
    double *solution, *direction, *product;
    /* The inverse of H's diagonal. Only leads are determined, so a 0 here holds one player of each
     * group still. */
    double *scale;
} solver;

static void multiply(const ff_fit *fit, const double *vector, double *product) {
    memset(product, 0, (size_t)fit->player_count * sizeof *product);
    for (size_t i = 0; i < fit->pairing_count; i++) {
        const ff_fitted_pairing *pairing = &fit->pairings[i];
        const double pull =
            pairing->information * (vector[pairing->first] - vector[pairing->second]);
        product[pairing->first] += pull;
        product[pairing->second] -= pull;
    }
}

static double squared_residual(const solver *s) {
    double sum = 0;
    for (int i = 0; i < s->fit->player_count; i++)
        sum += s->residual[i] * s->residual[i] * s->scale[i];
    return sum;
}

static void solve(const solver *s) {
    const int count = s->fit->player_count;
    for (int i = 0; i < count; i++) {
        s->solution[i] = 0;
        s->direction[i] = s->residual[i] * s->scale[i];
    }
    double squared = squared_residual(s);
    const double settled = SETTLED_RESIDUAL * squared;
    for (int step = 0; squared > settled && step < MAX_GRADIENT_STEPS_PER_PLAYER * count; step++) {
        multiply(s->fit, s->direction, s->product);
        double curvature = 0;
        for (int i = 0; i < count; i++) curvature += s->direction[i] * s->product[i];
        const double length = squared / curvature;
        for (int i = 0; i < count; i++) {
            s->solution[i] += length * s->direction[i];
            s->residual[i] -= length * s->product[i];
        }
        const double before = squared;
        squared = squared_residual(s);
        const double kept = squared / before;
        for (int i = 0; i < count; i++)
            s->direction[i] = s->residual[i] * s->scale[i] + kept * s->direction[i];
    }
}

/* Sets H for the strengths as they are, and b to each player's points beyond those expected. */
static void linearise(ff_fit *fit, const solver *s) {
    for (int i = 0; i < fit->player_count; i++) s->residual[i] = s->scale[i] = 0;
    for (size_t i = 0; i < fit->pairing_count; i++) {
        ff_fitted_pairing *pairing = &fit->pairings[i];
        const double expected = ff_fit_expected_score(fit, pairing->first, pairing->second);
        const double surplus = pairing->points - pairing->games * expected;
        pairing->information = pairing->games * expected * (1 - expected);
        s->residual[pairing->first] += surplus;
        s->residual[pairing->second] -= surplus;
        s->scale[pairing->first] += pairing->information;
        s->scale[pairing->second] += pairing->information;
    }
    for (int i = 0; i < fit->player_count; i++)
        s->scale[i] = fit->players[i].group == i ? 0 : 1 / s->scale[i];
}

/* Returns the largest change of a lead that the full step would make. */
static double take_newton_step(ff_fit *fit, const solver *s) {
    linearise(fit, s);
    solve(s);
    double largest = 0;
    for (size_t i = 0; i < fit->pairing_count; i++) {
        const ff_fitted_pairing *pairing = &fit->pairings[i];
        largest = fmax(largest, fabs(s->solution[pairing->first] - s->solution[pairing->second]));
    }
    const double share = largest > LONGEST_STEP ? LONGEST_STEP / largest : 1;
    for (int i = 0; i < fit->player_count; i++) fit->players[i].strength += share * s->solution[i];
    return largest;
}

/* Shifts each group's values so that its reference has 0. `means` is room for each player. */
static void move_to_reference(const ff_fit *fit, double *values, double *means) {
    memset(means, 0, (size_t)fit->player_count * sizeof *means);
    for (int i = 0; i < fit->player_count; i++)
        means[fit->players[i].group] += fit->players[i].reference_share * values[i];
    for (int i = 0; i < fit->player_count; i++) values[i] -= means[fit->players[i].group];
}

static void find_covariances(ff_fit *fit, solver *s, int player) {
    for (int i = 0; i < fit->player_count; i++) {
        const bool same_group = fit->players[i].group == fit->players[player].group;
        s->residual[i] = (i == player) - (same_group ? fit->players[i].reference_share : 0);
    }
    s->solution = ff_fit_covariances(fit, player);
    solve(s);
    move_to_reference(fit, s->solution, s->product);
}

static void add_virtual_draws(ff_fit *fit) {
    for (size_t i = 0; i < fit->pairing_count; i++) {
        ff_fitted_pairing *pairing = &fit->pairings[i];
        if (!ff_fit_is_one_sided(fit, pairing->first, pairing->second)) continue;
        pairing->games += 1;
        pairing->points += 0.5;
    }
}

ff_error *ff_fit_solve(ff_fit *fit) {
    const size_t count = (size_t)fit->player_count;
    FF_SCOPED double *vectors = FF_OWN(calloc(VECTORS * count, sizeof *vectors));
    if (!vectors) return FF_NO_MEMORY();
    solver s = {.fit = fit,
                .residual = vectors,
                .solution = vectors + count,
                .direction = vectors + 2 * count,
                .product = vectors + 3 * count,
                .scale = vectors + 4 * count};
    add_virtual_draws(fit);
    for (int step = 0; take_newton_step(fit, &s) > SETTLED_LEAD; step++)
        if (step == MAX_NEWTON_STEPS) return FF_FAIL("the ratings do not converge");

    for (size_t i = 0; i < count; i++) s.solution[i] = fit->players[i].strength;
    move_to_reference(fit, s.solution, s.product);
    for (size_t i = 0; i < count; i++) fit->players[i].strength = s.solution[i];
    for (int i = 0; i < fit->player_count; i++) find_covariances(fit, &s, i);
    return NULL;
}
