#include "search/kernel/node.h"
#include "search/kernel/small_solve.h"

static int search_root(ff_worker *worker, ff_board board, uint64_t moves, int first, ff_query query,
                       ff_line *line) {
    position root;
    position_init(worker, &root, board);
    frame node = {.at = &root, .query = query, .line = line};
    worker->nodes++;
    search_moves(worker, &node, moves, first);
    return node.best;
}

FF_KERNEL_DECLARE(ff_search_kernel, ff_search_entries);
ff_search_kernel FF_KERNEL(ff_search_entries) = {
    .root = search_root, .solve = solve_small, .help = help};
