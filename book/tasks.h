/* The searches that grow a book, in the form that is handed to threads and ranks. */
#pragma once
#include "book/graph.h"
#include "search/search.h"

enum { FF_TASK_SEARCHES = 2 };

/* Finds the leaves of some positions. Expanding a leaf takes two searches: of the position after
 * it, and of the other moves. They are one task so that they enter the book together. */
typedef struct {
    int depth, count;
    struct {
        ff_board board;
        ff_move_set unlinked;
    } searches[FF_TASK_SEARCHES];
} ff_book_task;

typedef struct {
    ff_book_entry entries[FF_TASK_SEARCHES];
    double processor_seconds;
} ff_book_task_result;

/* Finds the leaf of a position that may be new to the book. */
ff_book_task ff_book_task_search(const ff_book *book, ff_board board, int depth);
ff_book_task ff_book_task_expand(const ff_book *book, const ff_book_entry *entry, int depth);
/* The result depends on the task and the search's weights alone, unless `stop` is set. */
ff_book_task_result ff_book_task_run(const ff_book_task *task, ff_search *search,
                                     const atomic_bool *stop);
