/* The public API. The modules assert their preconditions; here a caller's mistake is an error. */
#include "flipforge.h"
#include "base/isa.h"
#include "base/system/c_locale.h"
#include "base/threads.h"
#include "core/moves.h"
#include "core/notation.h"
#include "eval/scorer.h"
#include "exchange/weights_file.h"
#include "search/search.h"

enum { HASH_BITS = 22 };
#define MOST_SECONDS 1e9
_Static_assert(sizeof((flipforge_state *)0)->indices / sizeof(uint16_t) >= FF_STATE_WORDS,
               "a state holds the indices of any model");
_Static_assert((int)FLIPFORGE_PASS == FF_PASS && (int)FLIPFORGE_NO_MOVE == FF_NO_MOVE,
               "moves cross the API unchanged");

static ff_board inward(flipforge_board board) {
    return (ff_board){.mover = board.mover, .opponent = board.opponent};
}

static flipforge_board outward(ff_board board) {
    return (flipforge_board){.mover = board.mover, .opponent = board.opponent};
}

static bool overlaps(flipforge_board board) {
    return (board.mover & board.opponent) != 0;
}

/* Hands the failure, if there is one, to the caller. */
static bool succeeded(ff_error *failure, flipforge_error *error) {
    if (!failure) return true;
    if (error) ff_error_text(failure, error->message, sizeof error->message);
    ff_error_free(failure);
    return false;
}

const char *flipforge_version(void) {
    return FF_VERSION;
}

flipforge_board flipforge_start(void) {
    return outward(FF_START);
}

bool flipforge_parse(const char *text, flipforge_board *board, flipforge_error *error) {
    FF_IN_C_LOCALE;
    ff_game game;
    if (!succeeded(ff_game_parse(text, &game), error)) return false;
    *board = outward(game.board);
    return true;
}

uint64_t flipforge_moves(flipforge_board board) {
    return overlaps(board) ? 0 : ff_board_moves(inward(board));
}

bool flipforge_play(flipforge_board *board, int move) {
    if (overlaps(*board) || !ff_board_is_legal(inward(*board), move)) return false;
    *board = outward(ff_board_play(inward(*board), move));
    return true;
}

bool flipforge_is_over(flipforge_board board) {
    return overlaps(board) || ff_board_is_over(inward(board));
}

int flipforge_final_score(flipforge_board board) {
    return ff_board_final_score(inward(board));
}

const char *flipforge_move_name(int move) {
    return ff_move_name(move);
}

flipforge_weights *flipforge_weights_open(const char *name, flipforge_error *error) {
    FF_IN_C_LOCALE;
    ff_weights *weights = NULL;
    if (!succeeded(ff_isa_select_from_environment(), error)) return NULL;
    return succeeded(ff_weights_open(name, &weights), error) ? (flipforge_weights *)weights : NULL;
}

void flipforge_weights_free(flipforge_weights *weights) {
    if (weights) ff_weights_free((ff_weights *)weights);
}

double flipforge_evaluate(const flipforge_weights *weights, flipforge_board board) {
    flipforge_state state;
    flipforge_state_set(weights, &state, board);
    return flipforge_state_evaluate(weights, &state);
}

void flipforge_evaluate_batch(const flipforge_weights *weights, const uint64_t *movers,
                              const uint64_t *opponents, size_t count, double *scores) {
    ff_scorer()->batch((const ff_weights *)weights, movers, opponents, count, scores);
}

void flipforge_state_set(const flipforge_weights *weights, flipforge_state *state,
                         flipforge_board board) {
    ff_scorer()->set((const ff_weights *)weights, state->indices, inward(board));
    state->board = board;
}

bool flipforge_state_play(const flipforge_weights *weights, flipforge_state *next,
                          const flipforge_state *state, int move) {
    const ff_board board = inward(state->board);
    if (overlaps(state->board) || move < 0 || move > FF_PASS) return false;
    const bool on_empty = move != FF_PASS && !((board.mover | board.opponent) & ff_bit(move));
    const uint64_t flips = on_empty ? ff_board_flips(board, move) : 0;
    /* Past the Reversi start, a move that turns discs is legal. That spares finding all moves. */
    if ((!flips || ff_board_is_placing(board)) && !ff_board_is_legal(board, move)) return false;
    ff_scorer()->play((const ff_weights *)weights, next->indices, state->indices, move, flips);
    next->board = outward(on_empty ? ff_after(board, move, flips) : ff_board_pass(board));
    return true;
}

double flipforge_state_evaluate(const flipforge_weights *weights, const flipforge_state *state) {
    return ff_scorer()->discs((const ff_weights *)weights, state->indices, inward(state->board));
}

static ff_error *new_search(const ff_weights *weights, int threads, ff_search **search) {
    if (threads < 1 || threads > FF_MAX_THREADS)
        return FF_FAIL("threads is %d; use 1 to %d", threads, FF_MAX_THREADS);
    FF_TRY(ff_isa_select_from_environment());
    return ff_search_new(weights, HASH_BITS, threads, search);
}

flipforge_search *flipforge_search_new(const flipforge_weights *weights, int threads,
                                       flipforge_error *error) {
    ff_search *search = NULL;
    if (!succeeded(new_search((const ff_weights *)weights, threads, &search), error)) return NULL;
    return (flipforge_search *)search;
}

void flipforge_search_free(flipforge_search *search) {
    if (search) ff_search_free((ff_search *)search);
}

static ff_error *check_request(flipforge_board board, const flipforge_limits *limits) {
    if (overlaps(board)) return FF_FAIL("the board has both colours on one square");
    if (limits->depth < 0 || limits->depth > FF_MAX_DEPTH)
        return FF_FAIL("depth is %d; use 0 to %d", limits->depth, FF_MAX_DEPTH);
    if (limits->exact_empties < 0 || limits->exact_empties > FF_SQUARES)
        return FF_FAIL("exact_empties is %d; use 0 to 64", limits->exact_empties);
    if (!(limits->seconds >= 0 && limits->seconds <= MOST_SECONDS))
        return FF_FAIL("seconds is %g; use 0 to 1e9", limits->seconds);
    if (!limits->depth && !limits->nodes && limits->seconds == 0)
        return FF_FAIL("the search has no limit; set depth, nodes or seconds");
    return NULL;
}

bool flipforge_search_run(flipforge_search *search, flipforge_board board,
                          const flipforge_limits *limits, flipforge_result *result,
                          flipforge_error *error) {
    if (!succeeded(check_request(board, limits), error)) return false;
    const ff_search_limits inner = {.depth = limits->depth ? limits->depth : FF_MAX_DEPTH,
                                    .exact_empties = limits->exact_empties,
                                    .nodes = limits->nodes,
                                    .seconds = limits->seconds,
                                    .selective = limits->selective};
    ff_search_clear((ff_search *)search);
    const ff_search_result found = ff_search_run((ff_search *)search, inward(board), &inner);
    *result = (flipforge_result){.move = found.move,
                                 .depth = found.depth,
                                 .score = (double)found.score / FF_DISC,
                                 .nodes = found.nodes,
                                 .exact = found.exact};
    return true;
}
