/* An Othello evaluator, exported by flipforge. For C99 and C++.
 *
 * Compile ffeval.c, ffeval_avx2.c and ffeval_avx512.c as C, with gcc or clang and -O2, and link
 * with -lm. The program then uses the best vector instructions of whatever processor it runs on.
 * With -DFFEVAL_ONE_FILE, ffeval.c is enough, and uses those of the compiler's target. Scores are
 * the same in every case.
 *
 * Square 0 is a1, 7 is h1 and 63 is h8, and square n is bit n of a bitboard. A position is the
 * discs of the side to move and of its opponent, which must not overlap. */
#ifndef FFEVAL_H
#define FFEVAL_H
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FFEVAL_DISC 128 /* score units in a disc */

/* ---- Weights. Once loaded they are only read, so threads may share them. ---- */

typedef struct ffeval_weights ffeval_weights;

typedef enum ffeval_status {
    FFEVAL_OK,
    FFEVAL_NOT_WEIGHTS, /* some other kind of file */
    FFEVAL_NEWER,       /* it needs the sources of a later flipforge */
    FFEVAL_DAMAGED,
    FFEVAL_NO_MEMORY,
    FFEVAL_UNREADABLE /* errno says why */
} ffeval_status;

/* These two alone allocate memory. After a failure `*weights` is NULL. */
ffeval_status ffeval_open(const char *path, ffeval_weights **weights);
/* From a whole file that is mapped or embedded, at any address. It is not needed afterwards. */
ffeval_status ffeval_load(const void *data, size_t size, ffeval_weights **weights);
void ffeval_free(ffeval_weights *weights);
const char *ffeval_status_text(ffeval_status status);

/* ---- Scoring from scratch ---- */

/* The mover's expected final margin. It knows nothing of passes or the end: see example.c. */
int ffeval_score(const ffeval_weights *weights, uint64_t mover, uint64_t opponent);

/* ---- Scoring along the moves of a search ---- */

/* Keep one for each ply, so that there is nothing to undo. It is plain data, and may be copied, but
 * serves only the weights that set it. */
typedef struct ffeval_state {
    uint16_t indices[512];    /* private */
    uint64_t mover, opponent; /* may be read */
} ffeval_state;

void ffeval_state_set(const ffeval_weights *weights, ffeval_state *state, uint64_t mover,
                      uint64_t opponent);
/* After a legal move that turns the discs `flips`, which do not include `square`. The other side is
 * then the mover. Here and for a pass, `next` may be `state`. */
void ffeval_state_play(const ffeval_weights *weights, ffeval_state *next, const ffeval_state *state,
                       int square, uint64_t flips);
void ffeval_state_pass(const ffeval_weights *weights, ffeval_state *next,
                       const ffeval_state *state);
/* Equals ffeval_score of its position. */
int ffeval_state_score(const ffeval_weights *weights, const ffeval_state *state);

/* ---- The rules, for an engine that has none of its own ---- */

/* The squares that the mover may play. */
uint64_t ffeval_moves(uint64_t mover, uint64_t opponent);
/* The discs that a move on this empty square turns. */
uint64_t ffeval_flips(uint64_t mover, uint64_t opponent, int square);
/* The mover's margin if the game ends here, in score units. Empty squares go to the winner. */
int ffeval_final_score(uint64_t mover, uint64_t opponent);

#ifdef __cplusplus
}
#endif
#endif
