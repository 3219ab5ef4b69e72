/* Choosing the tasks of one round of growth. */
#pragma once
#include "book/frontier.h"
#include "book/tasks.h"
#include "book/wanted.h"

typedef struct {
    ff_frontier_settings frontier;
    ff_wanted wanted; /* ranked */
    size_t wanted_done;
} ff_round_planner;

/* Release with free(tasks). */
typedef struct {
    ff_book_task *tasks;
    size_t count;
} ff_book_round;

/* Backs the book up, and plans a round that adds at most `room` positions. With `only_overtaken`,
 * it only finds the next leaf where one was overtaken. No tasks means that nothing is left to do.
 */
FF_CHECKED ff_error *ff_book_plan_round(ff_round_planner *planner, ff_book *book, size_t room,
                                        bool only_overtaken, ff_book_round *round);
