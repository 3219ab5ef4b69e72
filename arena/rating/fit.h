/* The parts of the fit behind arena/stats/ratings.h. A strength is a rating in natural units: a
 * player expects 1 / (1 + exp(-lead)) points a game. */
#pragma once
#include "arena/stats/ratings.h"

/* All the games of two players. */
typedef struct {
    int first, second;
    double games, points; /* the points are the first player's */
    double information;   /* what the games tell of the lead: the inverse of its variance */
} ff_fitted_pairing;

typedef struct {
    int group; /* the lowest player that games link it to */
    /* The lowest player of its strongly connected component: those that it took points from and
     * gave points to, directly or through others. Only among them do the games bound the leads. */
    int component;
    double reference_share;            /* its weight in the mean that is its group's 0 */
    bool bounded_below, bounded_above; /* against that 0 */
    double strength;
} ff_fitted_player;

typedef struct {
    int player_count;
    ff_fitted_player *players;
    size_t pairing_count;
    ff_fitted_pairing *pairings;
    double *covariance; /* of the strengths if games were independent; a row for each player */
} ff_fit;

/* Brings together the results of each two players, with the lower player first. */
void ff_sort_by_pairing(const ff_rating_input *input);

/* Sums the results by pairing, and leaves room for `extra` pairings. Close it even on failure. */
FF_CHECKED ff_error *ff_fit_open(ff_fit *fit, const ff_rating_input *input, size_t extra);
void ff_fit_close(ff_fit *fit);

/* Sets all of each player but its strength. */
FF_CHECKED ff_error *ff_fit_link(ff_fit *fit, const int *anchors, int anchor_count);
/* Then finds the likeliest strengths, and their covariance. A pairing across components gets a
 * virtual draw, without which its lead would be infinite. */
FF_CHECKED ff_error *ff_fit_solve(ff_fit *fit);
/* Then finds each strength's variance, allowing for how the results of one opening go together. */
FF_CHECKED ff_error *ff_fit_variances(const ff_fit *fit, const ff_rating_input *input,
                                      double *variances);

static inline bool ff_fit_is_one_sided(const ff_fit *fit, int first, int second) {
    return fit->players[first].component != fit->players[second].component;
}

static inline double ff_fit_expected_score(const ff_fit *fit, int first, int second) {
    return 1 / (1 + exp(fit->players[second].strength - fit->players[first].strength));
}

static inline double *ff_fit_covariances(const ff_fit *fit, int player) {
    return fit->covariance + (size_t)player * (size_t)fit->player_count;
}

static inline double ff_fit_lead_variance(const ff_fit *fit, int first, int second) {
    const double *a = ff_fit_covariances(fit, first), *b = ff_fit_covariances(fit, second);
    return a[first] - a[second] - b[first] + b[second];
}
