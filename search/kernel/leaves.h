/* Positions with their features, and their static scores: all the search's use of the evaluator. */
#pragma once
#include "eval/indices.h"
#include "search/kernel/moves.h"

typedef struct {
    ff_indices indices; /* unset without weights */
    ff_board board;
    int empties;
} position;

FF_INLINE uint64_t legal_moves(ff_board board) {
    return ff_board_is_placing(board) ? ff_board_moves(board) : ff_moves(board);
}

FF_INLINE void position_init(const ff_worker *worker, position *at, ff_board board) {
    if (worker->weights) ff_indices_init(&at->indices, worker->weights->set, board);
    at->board = board;
    at->empties = ff_board_empties(board);
}

FF_INLINE void position_play(const ff_worker *worker, position *next, const position *at,
                             int square, uint64_t flips) {
    if (worker->weights)
        ff_indices_play(&next->indices, &at->indices, worker->weights->set, square, flips);
    next->board = ff_after(at->board, square, flips);
    next->empties = at->empties - 1;
}

FF_INLINE void position_pass(const ff_worker *worker, position *next, const position *at) {
    if (worker->weights) ff_indices_pass(&next->indices, &at->indices, worker->weights->set);
    next->board = ff_board_pass(at->board);
    next->empties = at->empties;
}

/* What the evaluator says of a position. */
enum { VOLATILITY_STEPS = 64 };
typedef struct {
    int score;
    int volatility; /* as in search/error_model.h, in those steps */
} assessment;

/* Ordering, ProbCut and each new iteration ask for the same scores again, so they are cached. A
 * slot holds the volatility and the score under the upper bits of the key. */
typedef struct {
    uint64_t *slot;
    uint64_t key;
} cache_place;

enum { CACHED_SCORE_BITS = 16, CACHED_BITS = CACHED_SCORE_BITS + 8 };

FF_INLINE cache_place cache_place_of(ff_worker *worker, ff_board board) {
    const uint64_t key = ff_key(board) + worker->epoch * FF_MOVER_MULTIPLIER;
    return (cache_place){.slot = &worker->scored[key % (1 << FF_SCORED_BITS)], .key = key};
}

FF_INLINE bool cache_find(cache_place place, assessment *found) {
    found->score = (int16_t)*place.slot;
    found->volatility = (int)(int8_t)(*place.slot >> CACHED_SCORE_BITS);
    return (*place.slot ^ place.key) >> CACHED_BITS == 0;
}

FF_INLINE void cache_store(cache_place place, assessment made) {
    *place.slot = place.key >> CACHED_BITS << CACHED_BITS |
                  (uint64_t)(uint8_t)made.volatility << CACHED_SCORE_BITS | (uint16_t)made.score;
}

/* An evaluation in two steps, between which the rows of weights can be on their way from memory. */
typedef struct {
    _Alignas(64) uint32_t entries[FF_ENTRIES_ROOM];
    cache_place place;
    int ply;
    int volatility; /* by the tension, for weights that tell none */
} evaluation;

FF_INLINE void begin_evaluation(const ff_worker *worker, const position *at, uint64_t moves,
                                cache_place place, evaluation *out) {
    /* To the evaluator, the placing moves of the Reversi start are no moves. */
    const uint64_t turning = ff_board_is_placing(at->board) ? ff_moves(at->board) : moves;
    ff_indices_look_up(&at->indices, worker->weights->set, at->board, turning, out->entries);
    out->place = place;
    out->ply = ff_ply(at->board);
    if (worker->readout) return;
    const int tension = ff_tension(at->board, moves, ff_moves(ff_board_pass(at->board)));
    out->volatility = (int)(VOLATILITY_STEPS *
                            ff_tension_volatility(&worker->search->errors, at->empties, tension));
}

/* Even for an evaluation that is finished at once: asking for all rows first keeps more of them on
 * their way than summing them does. */
FF_INLINE void prefetch_rows(const ff_worker *worker, const evaluation *begun) {
    if (worker->parameters.prefetch)
        ff_entries_prefetch(worker->weights, begun->entries, begun->ply);
}

static assessment finish_evaluation(const ff_worker *worker, const evaluation *begun) {
    const int step = FF_READOUT_SCALE / VOLATILITY_STEPS;
    int reading = 0;
    assessment made = {.score = FF_KERNEL(ff_entries_score)(worker->weights, begun->entries,
                                                            begun->ply, worker->readout, &reading)};
    const int volatility = worker->readout
                               ? (reading + worker->search->reading_offsets[begun->ply]) / step
                               : begun->volatility;
    made.volatility = ff_within(volatility, INT8_MIN, INT8_MAX);
    cache_store(begun->place, made);
    return made;
}

/* Of a position whose mover has `moves`, and that is not cached. An evaluation costs much more than
 * a visit to a position, so it counts as a node of its own. */
static assessment evaluate(ff_worker *worker, const position *at, uint64_t moves,
                           cache_place place) {
    worker->nodes++;
    evaluation only;
    begin_evaluation(worker, at, moves, place, &only);
    prefetch_rows(worker, &only);
    return finish_evaluation(worker, &only);
}

FF_INLINE assessment assess(ff_worker *worker, const position *at, uint64_t moves) {
    if (!worker->weights) return (assessment){0};
    const cache_place place = cache_place_of(worker, at->board);
    assessment cached;
    return cache_find(place, &cached) ? cached : evaluate(worker, at, moves, place);
}

/* The score at depth 0: after the pass if the mover must pass, and the result if neither can move.
 */
static int leaf_score(ff_worker *worker, const position *at) {
    const uint64_t moves = legal_moves(at->board);
    if (moves) return assess(worker, at, moves).score;
    const uint64_t replies = ff_moves(ff_board_pass(at->board));
    if (!replies) return ff_board_final_score(at->board) * FF_DISC;
    position passed;
    position_pass(worker, &passed, at);
    return -assess(worker, &passed, replies).score;
}
