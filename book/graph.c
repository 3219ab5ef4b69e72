#include "book/graph.h"
#include "base/memory.h"
#include "core/moves.h"
#include <string.h>

enum { FIRST_CAPACITY = 256 };

static ff_book_entry made_canonical(ff_book_entry entry) {
    const ff_board canonical = ff_board_canonical(entry.board);
    int symmetry = 0;
    while (!ff_board_equal(ff_board_transform(entry.board, symmetry), canonical)) symmetry++;
    entry.board = canonical;
    entry.leaf_move = (uint8_t)ff_transform_square(entry.leaf_move, symmetry);
    return entry;
}

static ff_error *resize(ff_book_entry **entries, size_t count) {
    if (count > FF_BOOK_MAX_POSITIONS)
        return FF_FAIL("a book holds at most %d positions", FF_BOOK_MAX_POSITIONS);
    ff_book_entry *resized = realloc(*entries, count * sizeof *resized);
    if (!resized) return FF_NO_MEMORY();
    *entries = resized;
    return NULL;
}

ff_error *ff_book_additions_push(ff_book_additions *additions, ff_book_entry entry) {
    if (additions->count == additions->capacity) {
        const size_t capacity = additions->capacity + additions->capacity / 4 + FIRST_CAPACITY;
        FF_TRY(resize(&additions->entries, capacity));
        additions->capacity = capacity;
    }
    additions->entries[additions->count++] = made_canonical(entry);
    return NULL;
}

/* By board, with the deeper first. The last step only makes the order the same everywhere. */
static int compare_entries(const void *left, const void *right) {
    const ff_book_entry *a = left;
    const ff_book_entry *b = right;
    const int order = ff_book_compare(a->board, b->board);
    if (order) return order;
    return a->depth != b->depth ? b->depth - a->depth : memcmp(a, b, sizeof *a);
}

/* Sorts the additions, and keeps those that are new. The others replace the book's entries. */
static void replace_known(ff_book *book, ff_book_additions *additions) {
    ff_book_entry *entries = additions->entries;
    qsort(entries, additions->count, sizeof *entries, compare_entries);
    size_t kept = 0;
    ff_board previous = {0};
    for (size_t i = 0; i < additions->count; i++) {
        if (i && ff_board_equal(entries[i].board, previous)) continue;
        previous = entries[i].board;
        const ff_book_entry *known = ff_book_find(book, previous);
        if (known)
            book->entries[known - book->entries] = entries[i];
        else
            entries[kept++] = entries[i];
    }
    additions->count = kept;
}

/* Merges from the far end, which needs no second array. */
static ff_error *insert_sorted(ff_book *book, const ff_book_entry *added, size_t count) {
    FF_TRY(resize(&book->entries, book->count + count));
    ff_book_entry *entries = book->entries;
    size_t old = book->count;
    book->count += count;
    while (count) {
        ff_book_entry *last = &entries[old + count - 1];
        if (old && ff_book_compare(entries[old - 1].board, added[count - 1].board) > 0)
            *last = entries[--old];
        else
            *last = added[--count];
    }
    return NULL;
}

ff_error *ff_book_merge(ff_book *book, ff_book_additions *additions) {
    if (additions->count) replace_known(book, additions);
    ff_error *error =
        additions->count ? insert_sorted(book, additions->entries, additions->count) : NULL;
    free(additions->entries);
    *additions = (ff_book_additions){0};
    return error;
}

ff_move_set ff_book_unlinked(const ff_book *book, ff_board board) {
    ff_move_set set = {.pass = ff_board_is_legal(board, FF_PASS) &&
                               !ff_book_find(book, ff_board_pass(board))};
    for (uint64_t moves = ff_board_moves(board); moves; moves &= moves - 1) {
        const int square = __builtin_ctzll(moves);
        if (!ff_book_find(book, ff_board_play(board, square))) set.squares |= ff_bit(square);
    }
    return set;
}

bool ff_book_has_leaf(const ff_book *book, const ff_book_entry *entry) {
    return entry->leaf_move != FF_NO_MOVE &&
           !ff_book_find(book, ff_board_play(entry->board, entry->leaf_move));
}

typedef struct {
    ff_book *book;
    bool *visited;
    uint32_t *order; /* the next free place, or NULL */
} minimax;

/* The graph has no cycle, since a move adds a disc and no pass follows a pass. */
static void back_up_from(minimax *walk, size_t index) {
    if (walk->visited[index]) return;
    walk->visited[index] = true;
    ff_book_entry *entry = &walk->book->entries[index];
    ff_book_moves known;
    ff_book_lookup(walk->book, entry->board, &known);
    /* An imported position may owe its value to a move that it does not name. */
    const bool has_unnamed = entry->leaf_move == FF_NO_MOVE &&
                             known.count < __builtin_popcountll(ff_board_moves(entry->board));
    int best = has_unnamed || !known.count ? entry->value : -FF_MAX_SCORE;
    for (const ff_book_move *move = known.moves; move < known.moves + known.count; move++) {
        if (move->link) back_up_from(walk, (size_t)(move->link - walk->book->entries));
        const int score = move->link ? -move->link->value : move->score;
        if (score > best) best = score;
    }
    entry->value = (int16_t)best;
    if (walk->order) *walk->order++ = (uint32_t)index;
}

ff_error *ff_book_back_up(ff_book *book, uint32_t *order) {
    FF_SCOPED bool *visited = FF_OWN(calloc(book->count + 1, sizeof *visited));
    if (!visited) return FF_NO_MEMORY();
    minimax walk = {.book = book, .visited = visited};
    walk.order = order;
    for (size_t i = 0; i < book->count; i++) back_up_from(&walk, i);
    return NULL;
}
