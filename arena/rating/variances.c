/* How far each strength may be off. The fit's covariance takes games for independent tosses of a
 * coin, but draws and pairs make them steadier than that, and an opening that suits one player
 * against everyone makes them less so. So the opening is the sample, and we measure how far each
 * one pulls each strength: the sandwich estimate, which is what resampling openings tends to. */
#include "arena/rating/fit.h"
#include "base/memory.h"

/* A few openings may agree by luck, and would then claim certainty. So this many imagined ones, of
 * independent games, are counted with them: about 1.96 squared, as in Agresti and Coull's interval.
 */
enum { IMAGINED_OPENINGS = 4 };

/* What is summed for one player. "Expected" is what independent games would give. */
typedef struct {
    double pull, expected; /* of the opening at hand: on the strength, and that pull's variance */
} opening_sums;

typedef struct {
    double observed;          /* the openings' squared pulls */
    double expected, squares; /* their expected values, and the squares of those */
    double repeats;           /* the variance that repeated games add to the fit's */
} total_sums;

typedef struct {
    const ff_fit *fit;
    opening_sums *opening;
    total_sums *totals;
} summing;

static int by_opening(const void *a, const void *b) {
    const ff_rated_result *x = a, *y = b;
    if (x->opening != y->opening) return x->opening < y->opening ? -1 : 1;
    return x->first != y->first ? x->first - y->first : x->second - y->second;
}

/* The games of two players from one opening. */
typedef struct {
    int first, second;
    double games, points;
    double copies; /* summed over the games */
} encounter;

static void add_encounter(const summing *self, const encounter *met) {
    const ff_fit *fit = self->fit;
    const double *first = ff_fit_covariances(fit, met->first);
    const double *second = ff_fit_covariances(fit, met->second);
    const double score = ff_fit_expected_score(fit, met->first, met->second);
    const double game_variance = score * (1 - score);
    const double repeats = (met->copies - met->games) * game_variance;
    for (int i = 0; repeats > 0 && i < fit->player_count; i++)
        self->totals[i].repeats += (first[i] - second[i]) * (first[i] - second[i]) * repeats;
    /* A perfect score has no spread to measure. */
    if (ff_fit_is_one_sided(fit, met->first, met->second)) return;

    /* The fit follows these games by their leverage, and so hides that share of their luck. */
    const double leverage =
        met->games * game_variance * ff_fit_lead_variance(fit, met->first, met->second);
    const double visible = met->copies * game_variance * fmax(0, 1 - leverage);
    const double surplus = met->points - met->games * score;
    for (int i = 0; i < fit->player_count; i++) {
        const double influence = first[i] - second[i]; /* of a point here on player i */
        self->opening[i].pull += influence * surplus;
        self->opening[i].expected += influence * influence * visible;
    }
}

static void end_opening(const summing *self) {
    for (int i = 0; i < self->fit->player_count; i++) {
        const opening_sums opening = self->opening[i];
        self->totals[i].observed += opening.pull * opening.pull;
        self->totals[i].expected += opening.expected;
        self->totals[i].squares += opening.expected * opening.expected;
        self->opening[i] = (opening_sums){0};
    }
}

/* Of the variance that independent games would give, the part that the openings could show is
 * scaled by what they did show. The rest stays. */
static double variance_of(const total_sums *sums, double fitted) {
    const double independent = fitted + sums->repeats;
    if (sums->squares <= 0) return independent;
    const double typical = sums->squares / sums->expected; /* one opening's part */
    const double imagined = IMAGINED_OPENINGS * typical;
    /* The pulls add up to 0, which costs one opening. */
    const double dispersion = (sums->observed + imagined) / (sums->expected - typical + imagined);
    return independent + (dispersion - 1) * sums->expected;
}

ff_error *ff_fit_variances(const ff_fit *fit, const ff_rating_input *input, double *variances) {
    FF_SCOPED opening_sums *opening = FF_OWN(calloc((size_t)fit->player_count, sizeof *opening));
    FF_SCOPED total_sums *totals = FF_OWN(calloc((size_t)fit->player_count, sizeof *totals));
    if (!opening || !totals) return FF_NO_MEMORY();
    const summing self = {.fit = fit, .opening = opening, .totals = totals};
    if (input->count) qsort(input->results, input->count, sizeof *input->results, by_opening);
    encounter met = {0};
    for (size_t i = 0; i < input->count; i++) {
        const ff_rated_result *result = &input->results[i];
        met.first = result->first;
        met.second = result->second;
        met.games += result->games;
        met.points += result->points;
        met.copies += result->games * fmax(1, result->copies);
        const bool last = i + 1 == input->count;
        if (!last && by_opening(result, result + 1) == 0) continue;
        add_encounter(&self, &met);
        met = (encounter){0};
        if (last || result[1].opening != result->opening) end_opening(&self);
    }
    for (int i = 0; i < fit->player_count; i++)
        variances[i] = variance_of(&totals[i], ff_fit_covariances(fit, i)[i]);
    return NULL;
}
