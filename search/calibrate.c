/* Plays games, searches a position of each phase to every depth without pruning, and fits the
 * error model to the differences. */
#include "search/calibrate.h"
#include "base/memory.h"
#include "search/calibrate_games.h"
#include "search/calibrate_volatility.h"
#include "search/state.h"

enum {
    GAMES_PER_EFFORT = 40,
    MAX_EFFORT = 1000,
    DEEPEST = 6,
    PLAYING_DEPTH = 2,
    SOLVED_EMPTIES = 14
};

/* A position's scores in discs, by depth. */
typedef struct {
    bool reached;
    int tension;
    float scores[DEEPEST + 1];
} probe;

/* What one game showed. */
typedef struct {
    probe phases[FF_PROBCUT_PHASES];
    bool solved;
    float final_error;
} sample;

typedef struct {
    const sample *samples;
    int games;
} survey;

/* Most positions in a search's tree follow a move that nobody would play, so the one measured is
 * a random move off the game. */
static void measure(ff_search *search, ff_board before, ff_random *random, sample *out) {
    const ff_board board = ff_board_play(before, ff_random_bit(random, ff_board_moves(before)));
    const uint64_t moves = ff_board_moves(board);
    if (!moves || !ff_is_close(search, board)) return;
    probe *found = &out->phases[ff_error_phase(ff_board_empties(board))];
    found->reached = true;
    found->tension = ff_tension(board, moves, ff_board_moves(ff_board_pass(board)));
    for (int depth = 0; depth <= DEEPEST; depth++)
        found->scores[depth] = ff_discs_at_depth(search, board, depth);
}

/* A game gives one position of each phase, and one that is solved. */
static void visit(ff_search *search, ff_board board, int game, ff_random *random, void *record) {
    sample *out = record;
    const int empties = ff_board_empties(board);
    if (empties % FF_PHASE_EMPTIES == game % FF_PHASE_EMPTIES) measure(search, board, random, out);
    if (empties != SOLVED_EMPTIES + game % 2 || !ff_is_close(search, board)) return;
    int move = 0;
    out->solved = true;
    out->final_error =
        (float)ff_search_solve(search, board, &move) - ff_discs_at_depth(search, board, 0);
}

typedef struct {
    double sum, weight;
} mean;

static void add(mean *to, double value, double weight) {
    to->sum += weight * value;
    to->weight += weight;
}

static float mean_or(mean of, float typical) {
    return of.weight > 0 ? (float)(of.sum / of.weight) : typical;
}

/* An evaluator that never changes its mind is not thereby right, so there is a floor. */
static float deviation_or(mean squares, float typical) {
    return sqrtf(fmaxf(mean_or(squares, typical * typical), 1));
}

/* Each odd depth is compared with the mean of its neighbours, so that a trend is no swing. */
static double swing_of(const probe *found) {
    mean swing = {0};
    for (int odd = 1; odd < DEEPEST; odd += 2)
        add(&swing, found->scores[odd] - (found->scores[odd - 1] + found->scores[odd + 1]) / 2, 1);
    return mean_or(swing, 0);
}

/* The square of the scale that this one position suggests. */
static double variance_of(const probe *found, double swing) {
    double squares = 0;
    double shares = 0;
    for (int deep = 1; deep <= DEEPEST; deep++)
        for (int shallow = 0; shallow < deep; shallow++) {
            const double drift = swing * (deep % 2 - shallow % 2);
            const double error = found->scores[deep] - found->scores[shallow] - drift;
            squares += error * error;
            shares += ff_error_share(shallow, deep);
        }
    return squares / shares;
}

/* A phase has few positions, so those of its neighbours count too. */
static double weight_in(int phase, const sample *game, int other) {
    const double neighbour = 0.4;
    if (abs(other - phase) > 1 || !game->phases[other].reached) return 0;
    return other == phase ? 1 : neighbour;
}

static void fit_phase(const survey *all, int phase, ff_error_model *model) {
    const sample *end = all->samples + all->games;
    mean swing = {0};
    mean tension = {0};
    for (const sample *game = all->samples; game < end; game++) {
        add(&tension, game->phases[phase].tension, game->phases[phase].reached);
        for (int other = 0; other < FF_PROBCUT_PHASES; other++)
            add(&swing, swing_of(&game->phases[other]), weight_in(phase, game, other));
    }
    model->swing[phase] = mean_or(swing, model->swing[phase]);
    model->tension[phase] = mean_or(tension, model->tension[phase]);
    mean variance = {0};
    for (const sample *game = all->samples; game < end; game++)
        for (int other = 0; other < FF_PROBCUT_PHASES; other++)
            add(&variance, variance_of(&game->phases[other], model->swing[phase]),
                weight_in(phase, game, other));
    model->scale[phase] = deviation_or(variance, model->scale[phase]);
}

/* Least squares of each position's scale, over its phase's, on its tension. The typical slope
 * counts as some positions, which steadies a small survey. */
static void fit_tension_slope(const survey *all, ff_error_model *model) {
    const double typical_positions = 100;
    const double typical_excess = 15;
    mean slope = {0};
    add(&slope, model->tension_slope, typical_positions * typical_excess * typical_excess);
    for (const sample *game = all->samples; game < all->samples + all->games; game++)
        for (int phase = 0; phase < FF_PROBCUT_PHASES; phase++) {
            const probe *found = &game->phases[phase];
            if (!found->reached) continue;
            const double excess = (float)found->tension - model->tension[phase];
            const double factor =
                sqrt(variance_of(found, model->swing[phase])) / model->scale[phase];
            slope.sum += excess * (factor - 1);
            slope.weight += excess * excess;
        }
    model->tension_slope = fmaxf(mean_or(slope, 0), 0);
}

static ff_error_model fit(const survey *all) {
    ff_error_model model = ff_error_model_of(NULL);
    mean final = {0};
    for (const sample *game = all->samples; game < all->samples + all->games; game++)
        add(&final, game->final_error * game->final_error, game->solved);
    model.final = deviation_or(final, model.final);
    for (int phase = 0; phase < FF_PROBCUT_PHASES; phase++) fit_phase(all, phase, &model);
    fit_tension_slope(all, &model);
    return model;
}

ff_error *ff_search_calibrate_until(ff_weights *weights, int effort, int threads,
                                    const atomic_bool *stop) {
    if (effort < 1 || effort > MAX_EFFORT)
        return FF_FAIL("the calibration effort must be 1 to %d, not %d", MAX_EFFORT, effort);
    const ff_survey games = {.weights = weights,
                             .games = effort * GAMES_PER_EFFORT,
                             .depth = PLAYING_DEPTH,
                             .least_empties = DEEPEST + 1,
                             .visit = visit,
                             .record_size = sizeof(sample),
                             .threads = threads,
                             .stop = stop};
    FF_SCOPED void *samples = NULL;
    ff_volatility volatility = {0};
    const int old_count = weights->calibration_count;
    weights->calibration_count = 0; /* the old model must not steer the games */
    ff_error *error = ff_survey_run(&games, &samples);
    if (!error && weights->network)
        error = ff_volatility_fit(weights, effort, threads, stop, &volatility);
    weights->calibration_count = old_count;
    if (error) return error;
    const ff_error_model model = fit(&(survey){.samples = samples, .games = games.games});
    ff_error_model_store(&model, weights->network ? &volatility : NULL, weights);
    return NULL;
}

ff_error *ff_search_calibrate(ff_weights *weights, int effort, int threads) {
    return ff_search_calibrate_until(weights, effort, threads, NULL);
}
