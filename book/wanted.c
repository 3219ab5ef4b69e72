#include "book/wanted.h"
#include "base/memory.h"
#include "book/frontier.h"

enum { FIRST_CAPACITY = 1024 };

static int compare_boards(const void *a, const void *b) {
    return ff_book_compare(((const ff_wanted_position *)a)->board,
                           ((const ff_wanted_position *)b)->board);
}

static void join_repeats(ff_wanted *wanted) {
    if (!wanted->count) return;
    ff_wanted_position *items = wanted->items;
    qsort(items, wanted->count, sizeof *items, compare_boards);
    size_t last = 0;
    for (size_t i = 1; i < wanted->count; i++)
        if (ff_board_equal(items[i].board, items[last].board))
            items[last].games += items[i].games;
        else
            items[++last] = items[i];
    wanted->count = last + 1;
}

static ff_error *make_room(ff_wanted *wanted) {
    join_repeats(wanted);
    const size_t capacity = 2 * wanted->count + FIRST_CAPACITY;
    FF_TRY(ff_memory_check("the games' positions", capacity * sizeof *wanted->items,
                           "give fewer games, or a smaller --plies"));
    ff_wanted_position *items = realloc(wanted->items, capacity * sizeof *items);
    if (!items) return FF_NO_MEMORY();
    wanted->items = items;
    wanted->capacity = capacity;
    return NULL;
}

ff_error *ff_wanted_add_game(ff_wanted *wanted, const ff_game *game, int max_plies) {
    ff_board board = game->start;
    for (int i = 0; i <= game->count && ff_book_plies(board) <= max_plies; i++) {
        if (wanted->count == wanted->capacity) FF_TRY(make_room(wanted));
        /* The Reversi start's first moves are not searched, and no peer's book can hold them. */
        if (!ff_board_is_placing(board))
            wanted->items[wanted->count++] =
                (ff_wanted_position){.board = ff_board_canonical(board), .games = 1};
        if (i < game->count) board = ff_board_play(board, game->moves[i]);
    }
    return NULL;
}

ff_error *ff_wanted_add_dataset(ff_wanted *wanted, ff_dataset *dataset, int max_plies,
                                const ff_progress *progress) {
    bool any_early = false;
    for (double read = 0; !ff_progress_stopped(progress); read++) {
        const ff_record *record = NULL;
        FF_TRY(ff_dataset_next_record(dataset, &record));
        if (!record && any_early) return NULL;
        if (!record)
            return FF_FAIL("the games have no position within the first %d plies; see --plies",
                           max_plies);
        any_early |= ff_book_plies(record->game.start) <= max_plies;
        FF_TRY(ff_wanted_add_game(wanted, &record->game, max_plies));
        ff_progress_report(progress, "games", read + 1, 0);
    }
    return FF_STOPPED();
}

static int compare_rank(const void *left, const void *right) {
    const ff_wanted_position *a = left;
    const ff_wanted_position *b = right;
    if (a->games != b->games) return a->games > b->games ? -1 : 1;
    const int later = ff_book_plies(a->board) - ff_book_plies(b->board);
    return later ? later : compare_boards(a, b);
}

void ff_wanted_rank(ff_wanted *wanted) {
    join_repeats(wanted);
    if (wanted->count) qsort(wanted->items, wanted->count, sizeof *wanted->items, compare_rank);
}
