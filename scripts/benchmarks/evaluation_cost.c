/* Times evaluations through ffeval.h, on the positions after each legal move of seeded games.
 * It is built from an export, and by flipforge's build over its own kernels.
 *
 *     evaluation_cost WEIGHTS.ffw POSITIONS [BOARDS.bin]
 *
 * Prints the nanoseconds for one from scratch, for one with its move on a state, and the sum of all
 * scores. BOARDS.bin gets the positions, each as two 64-bit words. */
#include "ffeval.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    uint64_t mover, opponent; /* before the move */
    uint64_t flips;
    int square;
} move;

static uint64_t mover_after(const move *played) {
    return played->opponent ^ played->flips;
}

static uint64_t opponent_after(const move *played) {
    return played->mover ^ played->flips ^ (uint64_t)1 << played->square;
}

/* Games go on by any of the moves, and start again when the mover has none. */
static void list_moves(move *moves, size_t count) {
    const move start = {.mover = 0x0000000810000000U, .opponent = 0x0000001008000000U};
    uint64_t random = 1;
    move now = start;
    for (size_t listed = 0; listed < count;) {
        const size_t first = listed;
        uint64_t squares = ffeval_moves(now.mover, now.opponent);
        for (; squares && listed < count; squares &= squares - 1) {
            now.square = __builtin_ctzll(squares);
            now.flips = ffeval_flips(now.mover, now.opponent, now.square);
            moves[listed++] = now;
        }
        now = start;
        if (listed == first) continue;
        random = random * 6364136223846793005U + 1; /* Knuth's multiplier */
        const move *played = &moves[first + (random >> 32) % (listed - first)];
        now = (move){.mover = mover_after(played), .opponent = opponent_after(played)};
    }
}

static long long from_scratch(const ffeval_weights *weights, const move *moves, size_t count) {
    long long sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += ffeval_score(weights, mover_after(&moves[i]), opponent_after(&moves[i]));
    return sum;
}

static long long incrementally(const ffeval_weights *weights, const move *moves, size_t count) {
    long long sum = 0;
    ffeval_state parent = {.mover = 0};
    for (const move *next = moves; next < moves + count; next++) {
        if (next->mover != parent.mover || next->opponent != parent.opponent)
            ffeval_state_set(weights, &parent, next->mover, next->opponent);
        ffeval_state child;
        ffeval_state_play(weights, &child, &parent, next->square, next->flips);
        sum += ffeval_state_score(weights, &child);
    }
    return sum;
}

static int save_boards(const char *path, const move *moves, size_t count) {
    FILE *file = fopen(path, "wb");
    if (!file) return 0;
    for (const move *next = moves; next < moves + count; next++) {
        const uint64_t board[2] = {mover_after(next), opponent_after(next)};
        fwrite(board, sizeof board, 1, file);
    }
    return fclose(file) == 0;
}

static double nanoseconds_each(clock_t ticks, size_t count) {
    return 1e9 * (double)ticks / CLOCKS_PER_SEC / (double)count;
}

int main(int argc, char **argv) {
    const size_t count = argc >= 3 ? strtoul(argv[2], NULL, 10) : 0;
    ffeval_weights *weights = NULL;
    if (!count || ffeval_open(argv[1], &weights) != FFEVAL_OK) {
        fputs("usage: evaluation_cost WEIGHTS.ffw POSITIONS [BOARDS.bin]\n", stderr);
        return 2;
    }
    move *moves = calloc(count, sizeof *moves);
    if (!moves) return 1;
    list_moves(moves, count);
    const long long warming = from_scratch(weights, moves, count);
    const clock_t began = clock();
    const long long first = from_scratch(weights, moves, count);
    const clock_t between = clock();
    const long long second = incrementally(weights, moves, count);
    const clock_t ended = clock();
    printf("%.1f %.1f %lld\n", nanoseconds_each(between - began, count),
           nanoseconds_each(ended - between, count), first);
    const int saved = argc < 4 || save_boards(argv[3], moves, count);
    free(moves);
    ffeval_free(weights);
    return saved && warming == first && first == second ? 0 : 1;
}
