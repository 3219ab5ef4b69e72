#include "core/perft.h"
#include "base/isa.h"
#include "base/threads.h"

FF_KERNEL_DECLARE(ff_perft_kernel, ff_perft_count);

enum { PIECE_DEPTH = 7 }; /* a piece of this depth takes under a second */

typedef struct {
    ff_board board;
    int depth;
    const ff_progress *progress;
    atomic_uint_fast64_t claimed, leaves;
} perft_job;

/* Every thread walks the top of the tree, and counts the pieces whose numbers it has claimed. */
typedef struct {
    perft_job *job;
    uint64_t seen, mine;
    bool reports;
} perft_walker;

static void count_piece(perft_walker *walker, ff_board board, int depth) {
    perft_job *job = walker->job;
    if (walker->seen++ != walker->mine) return;
    job->leaves += depth ? FF_KERNEL_PICK(ff_perft_count)(board, depth) : 1;
    walker->mine = job->claimed++;
    if (walker->reports) ff_progress_report(job->progress, "leaves", (double)job->leaves, 0);
}

static void walk(perft_walker *walker, ff_board board, int depth) {
    if (ff_progress_stopped(walker->job->progress)) return;
    uint64_t moves = ff_board_moves(board);
    if (depth == 0 || ff_board_is_over(board))
        count_piece(walker, board, 0);
    else if (depth <= PIECE_DEPTH && !ff_board_is_placing(board))
        count_piece(walker, board, depth);
    else if (!moves)
        walk(walker, ff_board_pass(board), depth - 1);
    else
        for (; moves; moves &= moves - 1)
            walk(walker, ff_board_play(board, __builtin_ctzll(moves)), depth - 1);
}

static ff_error *work(void *context, int thread) {
    perft_job *job = context;
    walk(&(perft_walker){.job = job, .mine = job->claimed++, .reports = thread == 0}, job->board,
         job->depth);
    return NULL;
}

ff_error *ff_perft(ff_board board, int depth, int threads, const ff_progress *progress,
                   uint64_t *leaves) {
    perft_job job = {.board = board, .depth = depth, .progress = progress};
    FF_TRY(ff_parallel(threads, work, &job));
    if (ff_progress_stopped(progress)) return FF_STOPPED();
    *leaves = job.leaves;
    return NULL;
}
