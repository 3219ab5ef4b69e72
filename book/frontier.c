#include "book/frontier.h"
#include "base/memory.h"
#include "book/graph.h"
#include <math.h>

/* The share of play that stays with the known moves at each ply. Without this loss, a forced line
 * would be followed to its end however unsure its values are. */
#define STAYING_SHARE 0.95
#define OWN_SPREAD_SHARE 0.5

typedef enum { BOOK_MOVES, OPPONENT_MOVES, ROLES } role;

/* The chance of reaching a position, by who is to move in it. */
typedef struct {
    double by_role[ROLES];
} reach;

typedef struct {
    const ff_book *book;
    const ff_frontier_settings *settings;
    reach *reaches; /* for each entry */
} flow;

static void begin_at_openings(const flow *play) {
    const ff_openings *openings = play->settings->openings;
    for (size_t i = 0; i < openings->count; i++) {
        const ff_book_entry *entry = ff_book_find(play->book, openings->games[i].board);
        if (entry) play->reaches[entry - play->book->entries] = (reach){{1, 1}};
    }
}

/* Divides the chance of a position among its moves, and returns the leaf's part. */
static double pass_on(const flow *play, size_t index, const ff_book_moves *known, role mover) {
    const double spread = play->settings->spread * (mover == BOOK_MOVES ? OWN_SPREAD_SHARE : 1);
    double weights[FF_SQUARES];
    double total = 0;
    for (int i = 0; i < known->count; i++) {
        const int loss = known->moves[0].score - known->moves[i].score;
        weights[i] = exp(-loss / (spread * FF_DISC));
        total += weights[i];
    }
    const role next = mover == BOOK_MOVES ? OPPONENT_MOVES : BOOK_MOVES;
    double to_leaf = 0;
    for (int i = 0; i < known->count; i++) {
        const ff_book_entry *link = known->moves[i].link;
        const double chance =
            play->reaches[index].by_role[mover] * STAYING_SHARE * weights[i] / total;
        if (link)
            play->reaches[link - play->book->entries].by_role[next] += chance;
        else
            to_leaf += chance;
    }
    return to_leaf;
}

/* All that lead to the entry must have been visited. False if it needs no work. */
static bool visit(const flow *play, uint32_t index, ff_frontier_item *item) {
    const ff_book_entry *entry = &play->book->entries[index];
    ff_book_moves known;
    ff_book_lookup(play->book, entry->board, &known);
    const double to_leaf =
        pass_on(play, index, &known, BOOK_MOVES) + pass_on(play, index, &known, OPPONENT_MOVES);
    const double *chances = play->reaches[index].by_role;
    *item = (ff_frontier_item){.index = index,
                               .need = FF_SEARCH_AGAIN,
                               .chance = chances[BOOK_MOVES] + chances[OPPONENT_MOVES]};
    if (entry->leaf_move == FF_NO_MOVE)
        return !ff_move_set_is_empty(ff_book_unlinked(play->book, entry->board));
    if (!ff_book_has_leaf(play->book, entry)) {
        item->need = FF_FIND_NEXT_LEAF;
        return true;
    }
    if (entry->depth < play->settings->depth) return true;
    item->need = FF_EXPAND_LEAF;
    item->chance = to_leaf;
    const ff_board after_leaf = ff_board_play(entry->board, entry->leaf_move);
    return to_leaf > 0 && ff_book_plies(after_leaf) <= play->settings->max_plies;
}

static int compare_urgency(const void *left, const void *right) {
    const ff_frontier_item *a = left;
    const ff_frontier_item *b = right;
    const int overtaken = (b->need == FF_FIND_NEXT_LEAF) - (a->need == FF_FIND_NEXT_LEAF);
    if (overtaken) return overtaken;
    if (a->chance != b->chance) return a->chance > b->chance ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

ff_error *ff_book_frontier(ff_book *book, const ff_frontier_settings *settings,
                           ff_frontier_item **items, size_t *count) {
    FF_SCOPED uint32_t *order = FF_OWN(calloc(book->count + 1, sizeof *order));
    FF_SCOPED reach *reaches = FF_OWN(calloc(book->count + 1, sizeof *reaches));
    if (!order || !reaches) return FF_NO_MEMORY();
    FF_TRY(ff_book_back_up(book, order));
    ff_frontier_item *found = calloc(book->count + 1, sizeof *found);
    if (!found) return FF_NO_MEMORY();
    const flow play = {.book = book, .settings = settings, .reaches = reaches};
    begin_at_openings(&play);
    *count = 0;
    for (size_t i = book->count; i-- > 0;) *count += visit(&play, order[i], &found[*count]);
    qsort(found, *count, sizeof *found, compare_urgency);
    *items = found;
    return NULL;
}
