/* A small alpha-beta engine on an exported evaluator. For each board on standard input it prints
 * the best move and its score, which is that of `flipforge analyze --depth DEPTH --exact 0`.
 *
 *     flipforge export default --to runtime --out evaluator
 *     cc -O2 -Ievaluator alpha_beta.c evaluator/ffeval*.c -lm -o alpha_beta
 *     ./alpha_beta evaluator/ffeval.ffw DEPTH < boards.txt
 *
 * A line has 64 squares from a1 to h8 (X, O or -), a space, and the side to move. */
#include "ffeval.h"
#include <stdio.h>
#include <stdlib.h>

enum { NO_MOVE = -1, INFINITE = 1 << 20, ORDERING_DEPTH = 3 };

typedef struct {
    int square, score;
} move;

static void play(const ffeval_weights *weights, ffeval_state *next, const ffeval_state *state,
                 int square) {
    const uint64_t flips = ffeval_flips(state->mover, state->opponent, square);
    ffeval_state_play(weights, next, state, square, flips);
}

/* Lists the moves. Far from the leaves, it pays to try those with the best static score first. */
static int list_moves(const ffeval_weights *weights, const ffeval_state *state, uint64_t squares,
                      int depth, move moves[64]) {
    int count = 0;
    for (; squares; squares &= squares - 1) {
        move found = {.square = __builtin_ctzll(squares)};
        if (depth >= ORDERING_DEPTH) {
            ffeval_state next;
            play(weights, &next, state, found.square);
            found.score = -ffeval_state_score(weights, &next);
        }
        int at = count++;
        for (; at > 0 && moves[at - 1].score < found.score; at--) moves[at] = moves[at - 1];
        moves[at] = found;
    }
    return count;
}

/* The depth counts discs placed, so a pass costs none. */
static move search(const ffeval_weights *weights, const ffeval_state *state, int depth, int alpha,
                   int beta) {
    const uint64_t squares = ffeval_moves(state->mover, state->opponent);
    move best = {.square = NO_MOVE, .score = -INFINITE};
    ffeval_state next;
    if (!squares && !ffeval_moves(state->opponent, state->mover)) {
        best.score = ffeval_final_score(state->mover, state->opponent);
    } else if (!squares) {
        ffeval_state_pass(weights, &next, state);
        best.score = -search(weights, &next, depth, -beta, -alpha).score;
    } else if (depth == 0) {
        best.score = ffeval_state_score(weights, state);
    } else {
        move moves[64];
        const int count = list_moves(weights, state, squares, depth, moves);
        for (int i = 0; i < count && best.score < beta; i++) {
            play(weights, &next, state, moves[i].square);
            moves[i].score = -search(weights, &next, depth - 1, -beta, -alpha).score;
            if (moves[i].score > best.score) best = moves[i];
            if (best.score > alpha) alpha = best.score;
        }
    }
    return best;
}

static void analyse(const ffeval_weights *weights, const char *board, char side, int depth) {
    uint64_t mover = 0;
    uint64_t opponent = 0;
    for (int square = 0; square < 64 && board[square]; square++) {
        if (board[square] == side)
            mover |= (uint64_t)1 << square;
        else if (board[square] != '-')
            opponent |= (uint64_t)1 << square;
    }
    ffeval_state state;
    ffeval_state_set(weights, &state, mover, opponent);
    const move best = search(weights, &state, depth, -INFINITE, INFINITE);
    if (best.square == NO_MOVE)
        printf("--");
    else
        printf("%c%d", 'a' + best.square % 8, 1 + best.square / 8);
    printf(" %.10g\n", (double)best.score / FFEVAL_DISC);
}

int main(int argc, char **argv) {
    if (argc != 3 || atoi(argv[2]) < 0) {
        fputs("usage: alpha_beta WEIGHTS.ffw DEPTH < boards.txt\n", stderr);
        return 2;
    }
    ffeval_weights *weights;
    const ffeval_status status = ffeval_open(argv[1], &weights);
    if (status != FFEVAL_OK) {
        fprintf(stderr, "%s: %s\n", argv[1], ffeval_status_text(status));
        return 1;
    }
    char board[64 + 1];
    char side;
    while (scanf("%64s %c", board, &side) == 2) analyse(weights, board, side, atoi(argv[2]));
    ffeval_free(weights);
    return 0;
}
