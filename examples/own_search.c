/* A search of one's own, behind an exported engine's protocols, clock and book: plain alpha-beta.
 *
 *     cc -O2 -I. examples/own_search.c ff*.c -lm -pthread -o own_search
 *     flipforge match nboard:./own_search default --depth 4
 */
#include "ffengine.h"

enum { INFINITE_SCORE = 1000 * FFEVAL_DISC, NODES_BETWEEN_LOOKS = 1024 };

typedef struct {
    const ffengine_task *task;
    uint64_t nodes;
    int may_stop, stopped;
} searcher;

static int evaluate(const searcher *self, uint64_t mover, uint64_t opponent) {
    if (self->task->weights) return ffeval_score(self->task->weights, mover, opponent);
    return FFEVAL_DISC * (__builtin_popcountll(ffeval_moves(mover, opponent)) -
                          __builtin_popcountll(ffeval_moves(opponent, mover)));
}

static int is_stopped(searcher *self) {
    const ffengine_task *task = self->task;
    if (task->nodes && self->nodes >= task->nodes) self->stopped = 1;
    if (self->nodes % NODES_BETWEEN_LOOKS == 0 && ffengine_must_stop(task)) self->stopped = 1;
    return self->may_stop && self->stopped;
}

static int search(searcher *self, uint64_t mover, uint64_t opponent, int depth, int alpha,
                  int beta);

/* The best score among `moves`, or `alpha` if none is better. */
static int search_moves(searcher *self, uint64_t mover, uint64_t opponent, uint64_t moves,
                        int depth, int alpha, int beta, int *best_move) {
    for (; moves && alpha < beta; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        const uint64_t flips = ffeval_flips(mover, opponent, square);
        const uint64_t mine = mover | flips | (uint64_t)1 << square;
        const int score = -search(self, opponent & ~flips, mine, depth - 1, -beta, -alpha);
        if (score <= alpha) continue;
        alpha = score;
        *best_move = square;
    }
    return alpha;
}

static int search(searcher *self, uint64_t mover, uint64_t opponent, int depth, int alpha,
                  int beta) {
    self->nodes++;
    if (is_stopped(self)) return 0;
    const uint64_t moves = ffeval_moves(mover, opponent);
    if (!moves && !ffeval_moves(opponent, mover)) return ffeval_final_score(mover, opponent);
    if (!moves) return -search(self, opponent, mover, depth, -beta, -alpha);
    if (depth == 0) return evaluate(self, mover, opponent);
    int best_move = 0;
    return search_moves(self, mover, opponent, moves, depth, alpha, beta, &best_move);
}

static void choose_move(void *context, const ffengine_task *task, ffengine_result *result) {
    (void)context;
    searcher self = {.task = task};
    const int empties = __builtin_popcountll(~(task->mover | task->opponent));
    for (int depth = 1; depth <= task->depth && !result->exact; depth++) {
        int move = 0;
        const int score = search_moves(&self, task->mover, task->opponent, task->moves, depth,
                                       -INFINITE_SCORE, INFINITE_SCORE, &move);
        if (self.may_stop && self.stopped) break;
        *result = (ffengine_result){
            .move = move, .score = score, .depth = depth, .exact = depth == empties};
        self.may_stop = 1; /* there is a move to play now */
    }
    result->nodes = self.nodes;
}

int main(int argc, char **argv) {
    const ffengine_program program = {.name = "alpha-beta", .search = choose_move};
    return ffengine_main(argc, argv, &program);
}
