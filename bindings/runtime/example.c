/* Reads boards from standard input, and prints the static score of each, in discs for the mover.
 * A line has 64 squares from a1 to h8 (X, O or -), and then the side to move.
 *
 *     cc -O2 *.c -lm -o example
 *     echo "---------------------------OX------XO--------------------------- X" | ./example [FILE]
 */
#include "ffeval.h"
#include <stdio.h>
#include <string.h>

enum { BLACK, WHITE, EMPTY, OTHER };

static int disc_of(char letter) {
    if (strchr("XxBb*", letter)) return BLACK;
    if (strchr("OoWw", letter)) return WHITE;
    return strchr("-.", letter) ? EMPTY : OTHER;
}

static int read_board(const char *line, uint64_t *mover, uint64_t *opponent) {
    uint64_t squares[OTHER + 1] = {0};
    char board[64 + 1];
    char side;
    if (sscanf(line, "%64s %c", board, &side) != 2 || strlen(board) != 64) return 0;
    for (int square = 0; square < 64; square++)
        squares[disc_of(board[square])] |= (uint64_t)1 << square;
    if (squares[OTHER] || disc_of(side) > WHITE) return 0;
    *mover = squares[disc_of(side)];
    *opponent = squares[1 - disc_of(side)];
    return 1;
}

/* The evaluator expects a mover who can move. */
static int score(const ffeval_weights *weights, uint64_t mover, uint64_t opponent) {
    if (ffeval_moves(mover, opponent)) return ffeval_score(weights, mover, opponent);
    if (ffeval_moves(opponent, mover)) return -ffeval_score(weights, opponent, mover);
    return ffeval_final_score(mover, opponent);
}

static int score_lines(const ffeval_weights *weights) {
    char line[4096];
    for (long number = 1; fgets(line, sizeof line, stdin); number++) {
        uint64_t mover;
        uint64_t opponent;
        if (!line[strspn(line, " \t\r\n")]) continue;
        if (!read_board(line, &mover, &opponent)) {
            fprintf(stderr, "line %ld: write 64 squares (X, O or -) and the side to move\n",
                    number);
            return 1;
        }
        printf("%.10g\n", (double)score(weights, mover, opponent) / FFEVAL_DISC);
    }
    return 0;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "ffeval.ffw";
    ffeval_weights *weights;
    const ffeval_status status = ffeval_open(path, &weights);
    if (status != FFEVAL_OK) {
        fprintf(stderr, "%s: %s\n", path, ffeval_status_text(status));
        return 1;
    }
    const int result = score_lines(weights);
    ffeval_free(weights);
    return result;
}
