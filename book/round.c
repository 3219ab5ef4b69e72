#include "book/round.h"
#include "base/memory.h"

/* Planning walks the whole book, so a round is a fixed share of it. A larger share would grow the
 * book by values that are further out of date. */
enum { LEAST_TASKS = 8, POSITIONS_PER_TASK = 32 };

typedef struct {
    const ff_book *book;
    int depth;
    size_t most_tasks, room;
    ff_book_round *round;
} plan;

static bool is_full(const plan *self) {
    return self->round->count == self->most_tasks;
}

static void take_item(plan *self, ff_frontier_item item) {
    const ff_book_entry *entry = &self->book->entries[item.index];
    ff_book_round *round = self->round;
    if (item.need != FF_EXPAND_LEAF) {
        round->tasks[round->count++] = ff_book_task_search(self->book, entry->board, self->depth);
    } else if (self->room) {
        round->tasks[round->count++] = ff_book_task_expand(self->book, entry, self->depth);
        self->room--;
    }
}

/* Returns whether it took any. */
static bool take_wanted(plan *self, ff_round_planner *planner) {
    const size_t before = self->round->count;
    while (!is_full(self) && self->room && planner->wanted_done < planner->wanted.count) {
        const ff_board board = planner->wanted.items[planner->wanted_done++].board;
        if (ff_book_find(self->book, board)) continue;
        self->round->tasks[self->round->count++] =
            ff_book_task_search(self->book, board, self->depth);
        self->room--;
    }
    return self->round->count > before;
}

ff_error *ff_book_plan_round(ff_round_planner *planner, ff_book *book, size_t room,
                             bool only_overtaken, ff_book_round *round) {
    FF_SCOPED ff_frontier_item *items = NULL;
    size_t count = 0;
    FF_TRY(ff_book_frontier(book, &planner->frontier, &items, &count));
    plan self = {.book = book,
                 .depth = planner->frontier.depth,
                 .most_tasks = LEAST_TASKS + book->count / POSITIONS_PER_TASK,
                 .room = room,
                 .round = round};
    *round = (ff_book_round){.tasks = calloc(self.most_tasks, sizeof *round->tasks)};
    if (!round->tasks) return FF_NO_MEMORY();
    size_t next = 0;
    while (!is_full(&self) && next < count && items[next].need == FF_FIND_NEXT_LEAF)
        take_item(&self, items[next++]);
    if (only_overtaken || take_wanted(&self, planner)) return NULL;
    while (!is_full(&self) && next < count) take_item(&self, items[next++]);
    return NULL;
}
