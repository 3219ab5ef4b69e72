#include "engine/book.h"
#include <stdlib.h>

/* By how much the known moves may fall short of what the position promises. */
enum { MOST_SHORTFALL = 2 * FF_DISC };

void ff_book_free(ff_book *book) {
    free(book->entries);
    *book = (ff_book){0};
}

int ff_book_compare(ff_board a, ff_board b) {
    if (a.mover != b.mover) return a.mover < b.mover ? -1 : 1;
    return (a.opponent > b.opponent) - (a.opponent < b.opponent);
}

/* NULL if the entry is sound. */
static const char *fault_of(const ff_book_entry *entry) {
    const ff_board board = entry->board;
    if (board.mover & board.opponent) return "has two discs on one square";
    if (!ff_board_equal(board, ff_board_canonical(board))) return "is not in canonical form";
    if (abs(entry->value) > FF_MAX_SCORE || abs(entry->leaf_score) > FF_MAX_SCORE)
        return "has a score beyond 64 discs";
    if (entry->leaf_move != FF_NO_MOVE && !ff_board_is_legal(board, entry->leaf_move))
        return "has an illegal move";
    return entry->depth > FF_SQUARES ? "has a depth beyond 64" : NULL;
}

ff_error *ff_book_check(const ff_book *book) {
    for (size_t i = 0; i < book->count; i++) {
        const ff_book_entry *entry = &book->entries[i];
        const char *fault = fault_of(entry);
        if (!fault && i && ff_book_compare(entry[-1].board, entry->board) >= 0)
            fault = "is repeated or out of order";
        if (fault) return FF_FAIL("position %lu %s", (unsigned long)i + 1, fault);
    }
    return NULL;
}

uint64_t ff_book_hash(const ff_book *book) {
    uint64_t hash = book->count;
    for (size_t i = 0; i < book->count; i++) {
        const ff_book_entry *entry = &book->entries[i];
        const uint64_t rest = (uint64_t)(uint16_t)entry->value |
                              (uint64_t)(uint16_t)entry->leaf_score << 16 |
                              (uint64_t)entry->leaf_move << 32 | (uint64_t)entry->depth << 40 |
                              (uint64_t)entry->reserved << 48;
        hash = ff_mix(ff_mix(ff_mix(hash ^ entry->board.mover) ^ entry->board.opponent) ^ rest);
    }
    return hash;
}

static int compare_to_entry(const void *board, const void *entry) {
    return ff_book_compare(*(const ff_board *)board, ((const ff_book_entry *)entry)->board);
}

static const ff_book_entry *find_canonical(const ff_book *book, ff_board board) {
    return bsearch(&board, book->entries, book->count, sizeof *book->entries, compare_to_entry);
}

const ff_book_entry *ff_book_find(const ff_book *book, ff_board board) {
    return book && book->count ? find_canonical(book, ff_board_canonical(board)) : NULL;
}

static void insert_by_score(ff_book_moves *list, ff_book_move move) {
    int at = list->count++;
    for (; at && list->moves[at - 1].score < move.score; at--)
        list->moves[at] = list->moves[at - 1];
    list->moves[at] = move;
}

/* The leaf is recognised by where it leads, which holds in every orientation. */
static bool is_after_leaf(const ff_book_entry *entry, ff_board canonical) {
    if (entry->leaf_move == FF_NO_MOVE) return false;
    const ff_board after_leaf = ff_board_play(entry->board, entry->leaf_move);
    return ff_board_equal(canonical, ff_board_canonical(after_leaf));
}

static void list_if_known(const ff_book *book, const ff_book_entry *entry, ff_board board, int move,
                          ff_book_moves *list) {
    const ff_board next = ff_board_canonical(ff_board_play(board, move));
    const ff_book_entry *link = find_canonical(book, next);
    if (link)
        insert_by_score(list, (ff_book_move){move, -link->value, link->depth, link});
    else if (is_after_leaf(entry, next))
        insert_by_score(list, (ff_book_move){move, entry->leaf_score, entry->depth, NULL});
}

void ff_book_lookup(const ff_book *book, ff_board board, ff_book_moves *out) {
    out->count = 0;
    const ff_book_entry *entry = ff_book_find(book, board);
    if (!entry) return;
    for (uint64_t moves = ff_board_moves(board); moves; moves &= moves - 1)
        list_if_known(book, entry, board, __builtin_ctzll(moves), out);
    if (ff_board_is_legal(board, FF_PASS)) list_if_known(book, entry, board, FF_PASS, out);
}

/* An imported position may lack its best move. And a leaf that has just become a link may have
 * turned out badly, while the next best, which was nearly as good, is not yet known. */
static bool falls_short(const ff_book_entry *entry, const ff_book_moves *known) {
    if (known->count >= __builtin_popcountll(ff_board_moves(entry->board))) return false;
    const int enough = known->moves[0].score + MOST_SHORTFALL;
    return entry->value > enough || (entry->leaf_move != FF_NO_MOVE && entry->leaf_score > enough);
}

bool ff_book_choose(const ff_book *book, ff_board board, int loss, ff_random *random,
                    ff_book_move *out) {
    ff_book_moves known;
    ff_book_lookup(book, board, &known);
    if (!known.count || falls_short(ff_book_find(book, board), &known)) return false;
    int good = 1;
    while (good < known.count && known.moves[0].score - known.moves[good].score <= loss) good++;
    *out = known.moves[random ? ff_random_below(random, (uint64_t)good) : 0];
    return true;
}

int ff_book_line(const ff_book *book, ff_board board, int move, uint8_t line[FF_MAX_PLIES]) {
    int length = 0;
    ff_book_move next = {.move = move};
    do {
        line[length++] = (uint8_t)next.move;
        board = ff_board_play(board, next.move);
    } while (ff_book_choose(book, board, 0, NULL, &next));
    return length;
}
