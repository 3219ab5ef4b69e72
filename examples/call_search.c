/* Calls an exported engine's search: it plays a game against itself, and prints each move.
 *
 *     cc -O2 -I. examples/call_search.c ff*.c -lm -pthread -o call_search
 *     ./call_search ffeval.ffw [FLAGS, such as --depth 8 --vary 1]
 *
 * For weights that lie in memory, call ffeval_load in place of ffeval_open. */
#include "ffengine.h"
#include <stdio.h>

#define START_MOVER 0x0000000810000000U
#define START_OPPONENT 0x0000001008000000U

static void play_game(ffengine *engine) {
    uint64_t mover = START_MOVER;
    uint64_t opponent = START_OPPONENT;
    for (;;) {
        const ffengine_result result = ffengine_search(engine, mover, opponent, NULL);
        if (result.move == FFENGINE_NO_MOVE) return;
        if (result.move != FFENGINE_PASS) {
            printf("%c%d %+.2f\n", 'a' + result.move % 8, 1 + result.move / 8,
                   (double)result.score / FFEVAL_DISC);
            const uint64_t flips = ffeval_flips(mover, opponent, result.move);
            mover |= flips | (uint64_t)1 << result.move;
            opponent &= ~flips;
        }
        const uint64_t next_mover = opponent;
        opponent = mover;
        mover = next_mover;
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: call_search WEIGHTS [FLAGS]\n", stderr);
        return 2;
    }
    ffeval_weights *weights;
    const ffeval_status status = ffeval_open(argv[1], &weights);
    if (status != FFEVAL_OK) {
        fprintf(stderr, "%s: %s\n", argv[1], ffeval_status_text(status));
        return 1;
    }
    ffengine_error error;
    ffengine *engine = ffengine_new(weights, (const char *const *)argv + 2, &error);
    const int failed = !engine;
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        play_game(engine);
    ffengine_free(engine);
    ffeval_free(weights);
    return failed;
}
