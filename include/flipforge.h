/* flipforge: the rules of Othello, trained evaluators and search.
 *
 * Squares are numbered from 0 (a1) through 7 (h1) to 63 (h8), and square n is bit n of a bitboard.
 * Scores are discs of final margin for the side to move, with empty squares going to the winner.
 * No function prints or exits. One that can fail returns false or NULL, and writes the cause to
 * `error` unless that is NULL. Texts and files are read alike in every locale. */
#ifndef FLIPFORGE_H
#define FLIPFORGE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct flipforge_error {
    char message[1024];
} flipforge_error;

/* Such as "0.1.0". */
const char *flipforge_version(void);

/* ---- The rules. Safe from any thread. ---- */

/* The discs of the side to move and of the other side. They must not overlap. */
typedef struct flipforge_board {
    uint64_t mover, opponent;
} flipforge_board;

enum { FLIPFORGE_PASS = 64, FLIPFORGE_NO_MOVE = 65 };

/* The standard start, with Black to move. */
flipforge_board flipforge_start(void);
/* Reads moves from the start ("f5d6c3"), or 64 squares (X, O, -) and the side to move. */
bool flipforge_parse(const char *text, flipforge_board *board, flipforge_error *error);
/* The squares the mover may play. Zero means a pass, or the end. */
uint64_t flipforge_moves(flipforge_board board);
/* Plays a square or FLIPFORGE_PASS, after which the other side is the mover. An illegal move
 * returns false and changes nothing. */
bool flipforge_play(flipforge_board *board, int move);
bool flipforge_is_over(flipforge_board board);
/* The mover's margin if the game ends here. */
int flipforge_final_score(flipforge_board board);
/* "f5", "pass", or "none" for anything else. */
const char *flipforge_move_name(int move);

/* ---- Evaluators. Once open they are only read, so threads may share them. ---- */

typedef struct flipforge_weights flipforge_weights;

/* Opens a weights file, flat or not, a run folder, a shipped evaluator by name, or the weights file
 * of Edax, Zebra or Egaroucid. NULL names the default shipped evaluator. */
flipforge_weights *flipforge_weights_open(const char *name, flipforge_error *error);
void flipforge_weights_free(flipforge_weights *weights);
/* The static score: after the pass where one is forced, and the result where the game is over.
 * NaN if the board's discs overlap. */
double flipforge_evaluate(const flipforge_weights *weights, flipforge_board board);
/* The same for each of `count` boards, and faster than one by one. */
void flipforge_evaluate_batch(const flipforge_weights *weights, const uint64_t *movers,
                              const uint64_t *opponents, size_t count, double *scores);

/* A board with what its evaluation needs, brought up to date by each move: for a search of your
 * own. It is plain data, and may be copied, but serves only the weights that set it. */
typedef struct flipforge_state {
    uint16_t indices[512]; /* private */
    flipforge_board board; /* may be read */
} flipforge_state;

void flipforge_state_set(const flipforge_weights *weights, flipforge_state *state,
                         flipforge_board board);
/* As flipforge_play. `next` may be `state`; keep one for each ply, and there is nothing to undo. */
bool flipforge_state_play(const flipforge_weights *weights, flipforge_state *next,
                          const flipforge_state *state, int move);
/* Equals flipforge_evaluate of its board. */
double flipforge_state_evaluate(const flipforge_weights *weights, const flipforge_state *state);

/* ---- Search. Each flipforge_search serves one caller at a time. ---- */

typedef struct flipforge_search flipforge_search;

/* The search ends at the first limit it meets. Set at least one of depth, nodes and seconds. */
typedef struct flipforge_limits {
    int depth;         /* discs to place, up to 64; 0 is no limit */
    int exact_empties; /* with this many empty squares or fewer, solve whatever the depth */
    uint64_t nodes;    /* 0 is no limit */
    double seconds;    /* 0 is no limit */
    bool selective;    /* prune with ProbCut: much deeper in the same time, but not minimax */
} flipforge_limits;

typedef struct flipforge_result {
    int move;  /* a square; FLIPFORGE_PASS if forced; FLIPFORGE_NO_MOVE at the end */
    int depth; /* the deepest finished */
    double score;
    uint64_t nodes;
    bool exact; /* `score` is the result of perfect play */
} flipforge_result;

/* `weights` must outlive the search. NULL scores 0 everywhere, which is enough to solve endgames.
 * `threads` work on one position. */
flipforge_search *flipforge_search_new(const flipforge_weights *weights, int threads,
                                       flipforge_error *error);
void flipforge_search_free(flipforge_search *search);
/* With one thread and no limit of time, the result depends only on the weights, board and limits.
 */
bool flipforge_search_run(flipforge_search *search, flipforge_board board,
                          const flipforge_limits *limits, flipforge_result *result,
                          flipforge_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
