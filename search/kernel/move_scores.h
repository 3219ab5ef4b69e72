/* The scores of a position's moves at depth 1. An evaluation waits for memory twice: for its slot
 * in the cache of scores, and for its rows. So each move goes through three steps, and other moves'
 * steps fill the waits. */
#pragma once
#include "search/kernel/leaves.h"

/* A move whose slot has been asked for. */
typedef struct {
    uint64_t flips;
    cache_place place;
    int square;
    int score; /* for the side that plays it, once it is known */
} scored_move;

FF_INLINE void announce_move(ff_worker *worker, const position *at, int square, scored_move *move) {
    move->square = square;
    move->flips = ff_flips(at->board, square);
    move->place = cache_place_of(worker, ff_after(at->board, square, move->flips));
    __builtin_prefetch(move->place.slot);
}

/* In the order of their squares. Returns their number. */
FF_INLINE int announce_moves(ff_worker *worker, const position *at, uint64_t moves,
                             scored_move *out) {
    int count = 0;
    for (; moves; moves &= moves - 1) announce_move(worker, at, first_of(moves), &out[count++]);
    return count;
}

/* Returns whether it has begun an evaluation. If not, the score is known. */
static bool begin_move_score(ff_worker *worker, const position *at, scored_move *move,
                             evaluation *begun) {
    assessment known;
    /* Only positions with a move are ever cached, so a hit needs no test for a pass. */
    if (cache_find(move->place, &known)) {
        move->score = -known.score;
        return false;
    }
    position next;
    position_play(worker, &next, at, move->square, move->flips);
    const uint64_t replies = legal_moves(next.board);
    if (!replies || !worker->weights) {
        move->score = -leaf_score(worker, &next);
        return false;
    }
    begin_evaluation(worker, &next, replies, move->place, begun);
    prefetch_rows(worker, begun);
    return true;
}

/* Scores announced moves in turn, until one reaches `enough`. Returns how many it has scored. */
static int score_in_turn(ff_worker *worker, const position *at, scored_move *moves, int count,
                         int enough) {
    evaluation turns[2];
    int turn = 0;
    scored_move *waiting = NULL; /* whose evaluation is turns[!turn] */
    int taken = 0;
    for (bool more = true; more && taken < count; taken++) {
        scored_move *move = &moves[taken];
        if (!begin_move_score(worker, at, move, &turns[turn])) {
            more = move->score < enough;
            continue;
        }
        if (waiting) {
            waiting->score = -finish_evaluation(worker, &turns[!turn]).score;
            more = waiting->score < enough;
        }
        waiting = move;
        turn = !turn;
    }
    if (waiting) waiting->score = -finish_evaluation(worker, &turns[!turn]).score;
    worker->nodes += (uint64_t)taken;
    return taken;
}
