#include "book/tasks.h"
#include "base/threads.h"
#include "core/moves.h"
#include "search/arithmetic.h"

ff_book_task ff_book_task_search(const ff_book *book, ff_board board, int depth) {
    return (ff_book_task){
        .depth = depth,
        .count = 1,
        .searches = {{.board = board, .unlinked = ff_book_unlinked(book, board)}}};
}

ff_book_task ff_book_task_expand(const ff_book *book, const ff_book_entry *entry, int depth) {
    const ff_board added = ff_board_canonical(ff_board_play(entry->board, entry->leaf_move));
    ff_move_set others = {.squares = ff_book_unlinked(book, entry->board).squares};
    /* On a symmetric board, several moves lead to the added position. */
    for (uint64_t moves = others.squares; moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        if (ff_board_equal(ff_board_canonical(ff_board_play(entry->board, square)), added))
            others.squares &= ~ff_bit(square);
    }
    ff_book_task task = ff_book_task_search(book, added, depth);
    task.searches[task.count].board = entry->board;
    task.searches[task.count++].unlinked = others;
    return task;
}

/* The value is only the leaf's, or the game's result, until the book is backed up. */
static ff_book_entry find_leaf(ff_search *search, ff_board board, ff_move_set unlinked,
                               ff_search_limits limits) {
    if (ff_move_set_is_empty(unlinked))
        return ff_book_bare_entry(board, ff_board_final_score(board) * FF_DISC, limits.depth);
    limits.excluded = ff_board_moves(board) & ~unlinked.squares;
    const ff_search_result best = ff_search_run(search, board, &limits);
    const int score = ff_within(best.score, -FF_MAX_SCORE, FF_MAX_SCORE);
    ff_book_entry entry = ff_book_bare_entry(board, score, limits.depth);
    entry.leaf_move = (uint8_t)best.move;
    entry.leaf_score = entry.value;
    return entry;
}

ff_book_task_result ff_book_task_run(const ff_book_task *task, ff_search *search,
                                     const atomic_bool *stop) {
    const double began = ff_own_cpu_time();
    const ff_search_limits limits = {.depth = task->depth, .selective = true, .stop = stop};
    ff_book_task_result result = {0};
    ff_search_clear(search);
    for (int i = 0; i < task->count; i++)
        result.entries[i] =
            find_leaf(search, task->searches[i].board, task->searches[i].unlinked, limits);
    result.processor_seconds = ff_own_cpu_time() - began;
    return result;
}
