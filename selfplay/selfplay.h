/* Playing games against oneself, and labelling their positions. */
#pragma once
#include "base/progress.h"
#include "datasets/openings.h"
#include "datasets/position.h"
#include "eval/weights.h"

/* Scores are in discs. Where the last five are all 0, games are as plans of version 1 mean them. */
typedef struct {
    uint64_t seed;
    bool reversi; /* the players place the four centre discs */
    /* Each game begins with one of these, drawn at random, and with no random moves. May be NULL.
     */
    const ff_openings *openings;
    int depth;          /* at least 1 */
    double margin;      /* from depth 2, moves that look this much worse are not searched */
    int exact_empties;  /* play and labels are exact from here on */
    int opening_moves;  /* each game begins with 0 to this many random moves */
    double exploration; /* the chance of a random move after that */
    double blend;       /* the share of a label that comes from the next position's label */

    /* A random move that looks this much worse is e times less likely. 0: all are as likely. */
    double temperature;
    /* Likewise for an opening move that leaves a lead of this much. 0: as any random move. */
    double balance;
    /* The share of `blend` that goes through an exploratory move. */
    double carry;
    /* Four games in five end once a score passes this. 0: none does. */
    double resign;
    /* Depths up to this use the lookahead and its `margin`, as depths 1 and 2 always do. */
    int lookahead;
} ff_selfplay_settings;

/* Games played out, with random moves drawn evenly: what the `selfplay` command plays. */
ff_selfplay_settings ff_selfplay_defaults(void);

/* Appends the positions of games first .. first + count - 1 in order, at most 128 a game and
 * about 55. A game depends only on the weights, the settings and its number. A stop cuts searches
 * short and fails with FF_INTERRUPTED; the games before the first unfinished one stay appended. */
FF_CHECKED ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                                 uint64_t first, uint64_t count, int threads,
                                 const ff_progress *progress, ff_positions *out);
