/* Plays games, searches a position of each phase to every depth without pruning, and fits the
 * error model to the differences. */
#include "search/calibrate.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "search/state.h"

enum {
    GAMES_PER_EFFORT = 40,
    MAX_EFFORT = 1000,
    DEEPEST = 6,
    RANDOM_PLIES = 6,
    DECIDED = 24, /* discs; beyond this errors are larger, and matter less */
    SOLVED_EMPTIES = 14,
    HASH_BITS = 14
};

/* One game's scores in discs. */
typedef struct {
    bool reached[FF_PROBCUT_PHASES], solved;
    float scores[FF_PROBCUT_PHASES][DEEPEST + 1];
    float final_error;
} sample;

typedef struct {
    const ff_weights *weights;
    sample *samples;
    int games;
    atomic_int next_game;
} survey;

static float discs_at_depth(ff_search *search, ff_board board, int depth) {
    return (float)ff_search_run(search, board, &(ff_search_limits){.depth = depth}).score / FF_DISC;
}

static void play_game(ff_search *search, int game, sample *out) {
    ff_random random = ff_random_stream(0, (uint64_t)game);
    ff_board board = FF_START;
    ff_search_clear(search);
    for (int empties = 60; empties > DEEPEST && !ff_board_is_over(board); empties--) {
        if (!ff_board_moves(board)) board = ff_board_pass(board);
        const int phase = ff_error_phase(empties);
        const bool close = abs(ff_evaluate(search->weights, board)) <= DECIDED * FF_DISC;
        if (close && empties % FF_PHASE_EMPTIES == game % FF_PHASE_EMPTIES) {
            out->reached[phase] = true;
            for (int depth = 0; depth <= DEEPEST; depth++)
                out->scores[phase][depth] = discs_at_depth(search, board, depth);
        }
        int move = 0;
        if (close && empties == SOLVED_EMPTIES + game % 2) {
            out->solved = true;
            out->final_error =
                (float)ff_search_solve(search, board, &move) - discs_at_depth(search, board, 0);
        }
        if (empties > 60 - RANDOM_PLIES || ff_random_below(&random, 20) == 0)
            move = ff_random_bit(&random, ff_board_moves(board));
        else
            move = ff_search_run(search, board, &(ff_search_limits){.depth = 2}).move;
        board = ff_board_play(board, move);
    }
}

static ff_error *play_games(void *context, int thread) {
    (void)thread;
    survey *all = context;
    ff_search *search = NULL;
    FF_TRY(ff_search_new(all->weights, HASH_BITS, 1, &search));
    for (int game; (game = all->next_game++) < all->games;)
        play_game(search, game, &all->samples[game]);
    ff_search_free(search);
    return NULL;
}

/* Squared errors, and how much of the variance they were expected to show. */
typedef struct {
    double squares, share;
} evidence;

static void add_error(evidence *sum, double error, double share, double weight) {
    sum->squares += weight * error * error;
    sum->share += weight * share;
}

static void add_phase(evidence *sum, const survey *all, int phase, double weight) {
    if (phase < 0 || phase >= FF_PROBCUT_PHASES) return;
    for (const sample *game = all->samples; game < all->samples + all->games; game++)
        for (int deep = 2; deep <= DEEPEST && game->reached[phase]; deep++)
            for (int shallow = deep % 2; shallow < deep; shallow += 2)
                add_error(sum, game->scores[phase][deep] - game->scores[phase][shallow],
                          ff_error_share(shallow, deep), weight);
}

/* An evaluator that never changes its mind is not thereby right, so there is a floor. */
static float deviation(evidence sum, float typical) {
    return sum.share > 0 ? (float)sqrt(fmax(sum.squares / sum.share, 1)) : typical;
}

static ff_error_model fit(const survey *all) {
    ff_error_model model = ff_error_model_of(NULL);
    evidence final = {0};
    for (int game = 0; game < all->games; game++)
        add_error(&final, all->samples[game].final_error, 1, all->samples[game].solved);
    model.final = deviation(final, model.final);
    for (int phase = 0; phase < FF_PROBCUT_PHASES; phase++) {
        evidence sum = {0};
        for (int near = -1; near <= 1; near++) add_phase(&sum, all, phase + near, near ? 0.4 : 1);
        model.phase[phase] = deviation(sum, model.phase[phase]);
    }
    return model;
}

ff_error *ff_search_calibrate(ff_weights *weights, int effort, int threads) {
    if (effort < 1 || effort > MAX_EFFORT)
        return FF_FAIL("the calibration effort must be 1 to %d, not %d", MAX_EFFORT, effort);
    const int games = effort * GAMES_PER_EFFORT;
    FF_SCOPED sample *samples = FF_OWN(calloc((size_t)games, sizeof *samples));
    if (!samples) return FF_NO_MEMORY();
    survey all = {.weights = weights, .samples = samples, .games = games};
    weights->calibration_count = 0; /* the old model must not steer the games */
    FF_TRY(ff_parallel(ff_min(threads, games), play_games, &all));
    const ff_error_model model = fit(&all);
    ff_error_model_store(&model, weights);
    return NULL;
}
