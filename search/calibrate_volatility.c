/* A network knows more than the score: its channels also tell a sharp position from a quiet one.
 * This fits, by ridge regression on them, how far shallow searches stray from the static score. */
#include "search/calibrate_volatility.h"
#include "base/memory.h"
#include "search/calibrate_games.h"
#include "search/state.h"

enum {
    GAMES_PER_CHANNEL = 3, /* at an effort of 1: over a hundred positions for each slope */
    DEPTHS = 2,            /* deeper searches cost far more, and find the same positions sharp */
    MOST_DETOUR = 2,
    LEAST_EMPTIES = 6,
    MOST_ERROR = 10, /* discs; a rare blunder must not outweigh the rest */
    MOST_TERMS = FF_PROBCUT_PHASES + FF_MAX_WIDTH,
    SWEEPS = 200
};
/* The variance of one position's noise, over that of a typical slope. */
#define RIDGE 30.0

typedef struct {
    ff_board board;
    float errors[DEPTHS]; /* of the static score, in discs, against depths 1 and up */
} sample;

typedef struct {
    int count;
    sample samples[FF_SQUARES];
} game_samples;

typedef struct {
    const ff_weights *weights;
    sample *samples;
    size_t count;
} survey;

/* Most positions in a search's tree lie a few poor moves off the game. */
static void visit(ff_search *search, ff_board board, int game, ff_random *random, void *record) {
    (void)game;
    for (uint64_t left = ff_random_below(random, MOST_DETOUR + 1); left; left--) {
        board = ff_board_play(board, ff_random_bit(random, ff_board_moves(board)));
        if (!ff_board_moves(board)) return;
    }
    if (!ff_is_close(search, board)) return;
    game_samples *out = record;
    sample *found = &out->samples[out->count++];
    found->board = board;
    const float score = ff_discs_at_depth(search, board, 0);
    for (int depth = 1; depth <= DEPTHS; depth++)
        found->errors[depth - 1] = ff_discs_at_depth(search, board, depth) - score;
}

static int phase_of(const sample *found) {
    return ff_error_phase(ff_board_empties(found->board));
}

static void phase_means(const survey *all, int depth, double means[FF_PROBCUT_PHASES]) {
    size_t counts[FF_PROBCUT_PHASES] = {0};
    memset(means, 0, FF_PROBCUT_PHASES * sizeof *means);
    for (const sample *found = all->samples; found < all->samples + all->count; found++) {
        const int phase = phase_of(found);
        means[phase] += (found->errors[depth] - means[phase]) / (double)++counts[phase];
    }
}

/* Turns each error into the share by which its size exceeds the usual one of its phase. */
static void make_relative(survey *all, int depth) {
    const double least_usual = 0.5; /* discs, for an evaluator that never changes its mind */
    const sample *end = all->samples + all->count;
    double usual[FF_PROBCUT_PHASES];
    phase_means(all, depth, usual); /* the swing, which is no surprise */
    for (sample *found = all->samples; found < end; found++)
        found->errors[depth] =
            (float)fmin(fabs(found->errors[depth] - usual[phase_of(found)]), MOST_ERROR);
    phase_means(all, depth, usual);
    for (sample *found = all->samples; found < end; found++) {
        const double size = usual[phase_of(found)];
        found->errors[depth] = (float)((found->errors[depth] - size) / fmax(size, least_usual));
    }
}

/* The normal equations. The terms are one for each phase, and then the channels. */
typedef struct {
    int terms;
    float products[MOST_TERMS][MOST_TERMS];
    double targets[MOST_TERMS];
} equations;

/* The channels change their meaning over a game, and the midgame is where searches prune. The
 * other positions count just enough to settle the offsets of their phases. */
static float importance_of(const sample *found) {
    enum { MIDGAME_FROM = 50, MIDGAME_UNTIL = 14 };
    const int empties = ff_board_empties(found->board);
    return empties <= MIDGAME_FROM && empties >= MIDGAME_UNTIL ? 1 : 0.1F;
}

static void add_sample(equations *sums, const ff_weights *weights, const sample *found) {
    enum { BLOCK = 8 }; /* divides the terms, and lets the compiler use vectors */
    float terms[MOST_TERMS] = {0};
    terms[phase_of(found)] = 1;
    ff_channels(weights, found->board, terms + FF_PROBCUT_PHASES);
    const float importance = importance_of(found);
    double target = 0;
    for (int depth = 0; depth < DEPTHS; depth++) target += found->errors[depth] / DEPTHS;
    for (int i = 0; i < sums->terms; i++) {
        const float term = importance * terms[i];
        if (term == 0) continue; /* about half are, after their ReLU */
        sums->targets[i] += term * target;
        for (int first = 0; first < sums->terms; first += BLOCK)
            for (int j = first; j < first + BLOCK; j++) sums->products[i][j] += term * terms[j];
    }
}

/* By Gauss-Seidel sweeps, which the ridge makes converge. */
static void solve_equations(const equations *sums, double solution[MOST_TERMS]) {
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 0; i < sums->terms; i++) {
            double rest = sums->targets[i] - RIDGE * solution[i];
            for (int j = 0; j < sums->terms; j++) rest -= sums->products[i][j] * solution[j];
            solution[i] += rest / (sums->products[i][i] + RIDGE);
        }
}

static ff_error *regress(survey *all, ff_volatility *out) {
    FF_SCOPED equations *sums = FF_OWN(calloc(1, sizeof *sums));
    if (!sums) return FF_NO_MEMORY();
    const int width = all->weights->model.layers.width;
    sums->terms = FF_PROBCUT_PHASES + width;
    for (int depth = 0; depth < DEPTHS; depth++) make_relative(all, depth);
    for (size_t i = 0; i < all->count; i++) add_sample(sums, all->weights, &all->samples[i]);
    double solution[MOST_TERMS] = {0};
    solve_equations(sums, solution);
    *out = (ff_volatility){.width = width};
    for (int phase = 0; phase < FF_PROBCUT_PHASES; phase++)
        out->offsets[phase] = (float)solution[phase];
    for (int c = 0; c < width; c++) out->slopes[c] = (float)solution[FF_PROBCUT_PHASES + c];
    return NULL;
}

ff_error *ff_volatility_fit(const ff_weights *weights, int effort, int threads,
                            const atomic_bool *stop, ff_volatility *out) {
    const ff_survey games = {.weights = weights,
                             .games = effort * GAMES_PER_CHANNEL * weights->model.layers.width,
                             .depth = 1,
                             .seed = 1,
                             .least_empties = LEAST_EMPTIES,
                             .visit = visit,
                             .record_size = sizeof(game_samples),
                             .threads = threads,
                             .stop = stop};
    FF_SCOPED void *records = NULL;
    FF_TRY(ff_survey_run(&games, &records));
    FF_SCOPED sample *samples = FF_OWN(calloc((size_t)games.games * FF_SQUARES, sizeof *samples));
    if (!samples) return FF_NO_MEMORY();
    survey all = {.weights = weights, .samples = samples};
    for (int game = 0; game < games.games; game++) {
        const game_samples *found = (const game_samples *)records + game;
        for (int i = 0; i < found->count; i++) samples[all.count++] = found->samples[i];
    }
    return regress(&all, out);
}
