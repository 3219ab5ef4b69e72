#include "arena/stats/ratings.h"
#include "arena/rating/fit.h"
#include "base/memory.h"

#define ELO_PER_STRENGTH (FF_ELO_PER_DECADE / M_LN10)
#define DEVIATIONS_OF_95_PERCENT 1.959963985
/* Of two pairings that tell alike, the first is chosen, whatever the rounding. */
#define CLEARLY_MORE (1 + 1e-6)

static ff_estimate elo_of(const ff_fitted_player *player, double variance) {
    const double elo = ELO_PER_STRENGTH * player->strength;
    const double radius = DEVIATIONS_OF_95_PERCENT * ELO_PER_STRENGTH * sqrt(variance);
    return (ff_estimate){.value = elo,
                         .low = player->bounded_below ? elo - radius : -INFINITY,
                         .high = player->bounded_above ? elo + radius : INFINITY};
}

static void rate_player(const ff_fit *fit, const double *variances, int player, bool one_sided,
                        ff_rating *ratings) {
    ratings[player].elo = elo_of(&fit->players[player], variances[player]);
    ratings[player].is_anchor = fit->players[player].reference_share == 1;
    ratings[player].virtual_draws |= one_sided;
}

static ff_error *compute(ff_fit *fit, const ff_rating_input *input, ff_rating *ratings) {
    FF_TRY(ff_fit_open(fit, input, 0));
    FF_TRY(ff_fit_link(fit, input->anchors, input->anchor_count));
    FF_TRY(ff_fit_solve(fit));
    FF_SCOPED double *variances = FF_OWN(calloc((size_t)fit->player_count, sizeof *variances));
    if (!variances) return FF_NO_MEMORY();
    FF_TRY(ff_fit_variances(fit, input, variances));
    for (int i = 0; i < fit->player_count; i++)
        ratings[i] = (ff_rating){.elo = FF_NO_ESTIMATE, .group = fit->players[i].group};
    for (size_t i = 0; i < fit->pairing_count; i++) { /* so only those who played are rated */
        const ff_fitted_pairing *pairing = &fit->pairings[i];
        const bool one_sided = ff_fit_is_one_sided(fit, pairing->first, pairing->second);
        rate_player(fit, variances, pairing->first, one_sided, ratings);
        rate_player(fit, variances, pairing->second, one_sided, ratings);
    }
    return NULL;
}

ff_error *ff_ratings_compute(const ff_rating_input *input, ff_rating *ratings) {
    ff_fit fit;
    ff_error *error = compute(&fit, input, ratings);
    ff_fit_close(&fit);
    return error;
}

/* More games of a pairing take from the covariance the outer product of `influence`, which is set
 * here, times the factor that is returned: the Sherman-Morrison formula. */
static double find_update(const ff_fit *fit, const ff_candidate_pairing *pairing, int games,
                          double *influence) {
    const double *first = ff_fit_covariances(fit, pairing->first);
    const double *second = ff_fit_covariances(fit, pairing->second);
    for (int i = 0; i < fit->player_count; i++) influence[i] = first[i] - second[i];
    const double score = ff_fit_expected_score(fit, pairing->first, pairing->second);
    const double information = games * score * (1 - score);
    return information /
           (1 + information * ff_fit_lead_variance(fit, pairing->first, pairing->second));
}

/* NULL if none has room. */
static ff_candidate_pairing *most_telling(const ff_fit *fit, ff_candidate_pairing *candidates,
                                          int count, int games, double *influence) {
    ff_candidate_pairing *best = NULL;
    double most = 0;
    for (ff_candidate_pairing *pairing = candidates; pairing < candidates + count; pairing++) {
        if (pairing->chosen >= pairing->room) continue;
        const double factor = find_update(fit, pairing, games, influence);
        double gain = 0;
        for (int i = 0; i < fit->player_count; i++) gain += factor * influence[i] * influence[i];
        if (best && gain <= CLEARLY_MORE * most) continue;
        best = pairing;
        most = gain;
    }
    return best;
}

/* About one draw for each player, spread over its candidates, stands in for what we know of it
 * before it has played: that it is somewhere among them. */
static ff_error *fit_with_prior(ff_fit *fit, const ff_rating_input *input,
                                const ff_candidate_pairing *candidates, int count) {
    FF_TRY(ff_fit_open(fit, input, (size_t)count));
    const double draws = 1.0 / fit->player_count;
    for (int i = 0; i < count; i++)
        fit->pairings[fit->pairing_count++] = (ff_fitted_pairing){.first = candidates[i].first,
                                                                  .second = candidates[i].second,
                                                                  .games = draws,
                                                                  .points = draws / 2};
    FF_TRY(ff_fit_link(fit, NULL, 0));
    return ff_fit_solve(fit);
}

static ff_error *hand_out(ff_fit *fit, ff_candidate_pairing *candidates, int count, int batches,
                          int games) {
    FF_SCOPED double *influence = FF_OWN(calloc((size_t)fit->player_count, sizeof *influence));
    if (!influence) return FF_NO_MEMORY();
    for (int batch = 0; batch < batches; batch++) {
        ff_candidate_pairing *best = most_telling(fit, candidates, count, games, influence);
        if (!best) break;
        best->chosen++;
        const double factor = find_update(fit, best, games, influence);
        for (int i = 0; i < fit->player_count; i++)
            for (int j = 0; j < fit->player_count; j++)
                ff_fit_covariances(fit, i)[j] -= factor * influence[i] * influence[j];
    }
    return NULL;
}

ff_error *ff_ratings_choose(const ff_rating_input *input, ff_candidate_pairing *candidates,
                            int count, int batches, int games_per_batch) {
    for (int i = 0; i < count; i++) candidates[i].chosen = 0;
    ff_fit fit;
    ff_error *error = fit_with_prior(&fit, input, candidates, count);
    if (!error) error = hand_out(&fit, candidates, count, batches, games_per_batch);
    ff_fit_close(&fit);
    return error;
}
