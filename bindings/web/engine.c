/* The WebAssembly module's functions, for engine.js. Each instance has one evaluator. */
#include "core/notation.h"
#include "eval/flat.h"
#include "eval/scorer.h"
#include "search/search.h"
#include <stdlib.h>
#include <string.h>

#ifdef __wasm__
#define EXPORTED(name) __attribute__((export_name(#name)))
#else /* it is also compiled natively, for the warnings and the linter */
#define EXPORTED(name) __attribute__((used)) static
#endif

enum { HASH_BITS = 20 };
enum { MOVE, SCORE, DEPTH, EXACT, NODES, RESULT_NUMBERS };

static ff_weights *weights;
static ff_search *search;

static ff_board board_of(uint64_t mover, uint64_t opponent) {
    return (ff_board){.mover = mover, .opponent = opponent};
}

EXPORTED(allocate) void *allocate(size_t bytes) {
    return malloc(bytes);
}

EXPORTED(release) void release(void *memory) {
    free(memory);
}

EXPORTED(load) ff_flat_status load(const void *file, size_t size) {
    const ff_flat_status status = ff_flat_read(file, size, &weights);
    if (status != FF_FLAT_OK) return status;
    ff_error_free(ff_search_new(weights, HASH_BITS, 1, &search));
    return search ? FF_FLAT_OK : FF_FLAT_NO_MEMORY;
}

EXPORTED(moves) uint64_t moves(uint64_t mover, uint64_t opponent) {
    return ff_board_moves(board_of(mover, opponent));
}

EXPORTED(flips) uint64_t flips(uint64_t mover, uint64_t opponent, int square) {
    return ff_board_flips(board_of(mover, opponent), square);
}

EXPORTED(finalScore) int final_score(uint64_t mover, uint64_t opponent) {
    return ff_board_final_score(board_of(mover, opponent));
}

static ff_error *play_text(ff_game *game, const char *text) {
    ff_board board;
    ff_colour colour;
    const char *rest = NULL;
    ff_error *no_board = ff_board_scan(text, &board, &colour, &rest);
    if (!no_board) return FF_FAIL("this is a board; write the moves from the start, as in f5d6c3");
    ff_error_free(no_board);
    return ff_game_play_text(game, text);
}

/* Writes the moves of a game, passes included, to `answer` and returns their count. If the text is
 * no game, writes why and returns minus the length of that. `size` is FF_MAX_PLIES at least. */
EXPORTED(readMoves) int read_moves(const char *text, char *answer, size_t size) {
    ff_game game = ff_game_from(FF_START, FF_BLACK);
    ff_error *error = play_text(&game, text);
    if (error) {
        const int length = (int)strlen(ff_error_text(error, answer, size));
        ff_error_free(error);
        return -length;
    }
    memcpy(answer, game.moves, (size_t)game.count);
    return game.count;
}

EXPORTED(evaluate) double evaluate(uint64_t mover, uint64_t opponent) {
    uint16_t state[FF_STATE_WORDS];
    ff_scorer()->set(weights, state, board_of(mover, opponent));
    return ff_scorer()->discs(weights, state, board_of(mover, opponent));
}

EXPORTED(evaluateBatch)
void evaluate_batch(const uint64_t *movers, const uint64_t *opponents, size_t count,
                    double *discs) {
    ff_scorer()->batch(weights, movers, opponents, count, discs);
}

/* The result lasts until the next call. */
EXPORTED(search)
const double *run_search(uint64_t mover, uint64_t opponent, int depth, int exact_empties,
                         double seconds, bool selective) {
    static double numbers[RESULT_NUMBERS];
    const ff_search_limits limits = {
        .depth = depth, .exact_empties = exact_empties, .seconds = seconds, .selective = selective};
    ff_search_clear(search);
    const ff_search_result found = ff_search_run(search, board_of(mover, opponent), &limits);
    numbers[MOVE] = found.move;
    numbers[SCORE] = ff_discs(found.score);
    numbers[DEPTH] = found.depth;
    numbers[EXACT] = found.exact;
    numbers[NODES] = (double)found.nodes;
    return numbers;
}
