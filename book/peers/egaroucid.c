/* Egaroucid's .egbk3. Its bit 0 is h8, so a board and its move read as ours are turned by half a
 * circle, which is the same position to a book. It has links only by implication, as we have, but
 * stores no position whose mover must pass, and never plays a leaf. */
#include "book/peers/peers.h"
#include "search/arithmetic.h"
#include <stdlib.h>
#include <string.h>

#define EGAROUCID_MAGIC "DICUORAGE"
enum { MAGIC_BYTES = 9, EGAROUCID_VERSION = 3, NO_SCORE = -126, NO_LEAF = 125, NO_LEVEL = -1 };

typedef struct __attribute__((packed)) {
    char magic[MAGIC_BYTES];
    uint8_t version;
    int32_t count;
} egaroucid_header;

typedef struct __attribute__((packed)) {
    uint64_t mover, opponent;
    int8_t value, level;
    uint32_t lines;
    int8_t leaf_score, leaf_move, leaf_level;
} egaroucid_position;

bool ff_is_egaroucid_book(const void *data, size_t size) {
    return size >= MAGIC_BYTES && memcmp(data, EGAROUCID_MAGIC, MAGIC_BYTES) == 0;
}

/* Since Egaroucid plays no leaf, it loads illegal ones, so they are no sign of damage. And one from
 * a shallow search must not now outrank the moves that it does play. */
static bool has_usable_leaf(const egaroucid_position *position, ff_board board) {
    return ff_is_margin(position->leaf_score) && ff_board_is_legal(board, position->leaf_move) &&
           (position->leaf_level >= position->level || position->leaf_score < position->value);
}

static ff_error *add_position(const egaroucid_position *position, ff_book_additions *additions) {
    const ff_board board = {.mover = position->mover, .opponent = position->opponent};
    if (!ff_is_peer_board(board)) return FF_FAIL("its board is impossible");
    if (position->value == NO_SCORE) return NULL;
    if (!ff_is_margin(position->value)) return FF_FAIL("its value is %d", position->value);
    const bool has_leaf = has_usable_leaf(position, board);
    const int depth = ff_within(has_leaf ? position->leaf_level : position->level, 0, FF_SQUARES);
    ff_book_entry entry = ff_book_bare_entry(board, position->value * FF_DISC, depth);
    if (has_leaf) {
        entry.leaf_move = (uint8_t)position->leaf_move;
        entry.leaf_score = (int16_t)(position->leaf_score * FF_DISC);
    }
    return ff_book_additions_push(additions, entry);
}

/* The same discs with the other side to move, unless the book has that position. */
static ff_error *add_passed(const ff_book *book, const ff_book_entry *entry,
                            ff_book_additions *additions) {
    const ff_board passed = ff_board_pass(entry->board);
    if (ff_book_find(book, passed)) return NULL;
    return ff_book_additions_push(additions,
                                  ff_book_bare_entry(passed, -entry->value, entry->depth));
}

static ff_error *add_position_before_pass(const ff_book *book, const ff_book_entry *entry,
                                          ff_book_additions *additions) {
    return ff_board_moves(ff_board_pass(entry->board)) ? NULL : add_passed(book, entry, additions);
}

static ff_error *add_position_after_pass(const ff_book *book, const ff_book_entry *entry,
                                         ff_book_additions *additions) {
    return ff_board_moves(entry->board) ? NULL : add_passed(book, entry, additions);
}

/* A leaf that is a best move becomes a link, or Egaroucid would play a worse one. */
static ff_error *add_position_after_best_leaf(const ff_book *book, const ff_book_entry *entry,
                                              ff_book_additions *additions) {
    if (!ff_book_has_leaf(book, entry) || entry->leaf_score < entry->value) return NULL;
    const ff_board after = ff_board_play(entry->board, entry->leaf_move);
    return ff_book_additions_push(additions,
                                  ff_book_bare_entry(after, -entry->leaf_score, entry->depth));
}

typedef ff_error *entry_rule(const ff_book *book, const ff_book_entry *entry,
                             ff_book_additions *additions);

static ff_error *add_for_each_entry(ff_book *book, entry_rule *rule) {
    ff_book_additions additions = {0};
    ff_error *error = NULL;
    for (size_t i = 0; i < book->count && !error; i++)
        error = rule(book, &book->entries[i], &additions);
    if (!error) error = ff_book_merge(book, &additions);
    free(additions.entries);
    return error;
}

static ff_error *read_positions(const char *data, int count, ff_book *book) {
    ff_book_additions additions = {0};
    ff_error *error = NULL;
    for (int i = 0; i < count && !error; i++) {
        egaroucid_position position;
        memcpy(&position, data + (size_t)i * sizeof position, sizeof position);
        ff_error *fault = add_position(&position, &additions);
        if (fault)
            error =
                FF_WRAP(fault, "Egaroucid's book is damaged at position %d of %d", i + 1, count);
    }
    if (!error) error = ff_book_merge(book, &additions);
    free(additions.entries);
    return error;
}

ff_error *ff_egaroucid_book_read(const void *data, size_t size, ff_book *book) {
    egaroucid_header header;
    if (size < sizeof header) return FF_FAIL("Egaroucid's book is damaged: the file ends early");
    memcpy(&header, data, sizeof header);
    if (header.version != EGAROUCID_VERSION)
        return FF_FAIL("it is Egaroucid's book of version %d; save it from Egaroucid as .egbk3",
                       header.version);
    if (header.count < 0 ||
        size - sizeof header != (size_t)header.count * sizeof(egaroucid_position))
        return FF_FAIL("Egaroucid's book is damaged: its size is not that of %d positions",
                       header.count);
    FF_TRY(read_positions((const char *)data + sizeof header, header.count, book));
    return add_for_each_entry(book, add_position_before_pass);
}

static bool is_for_egaroucid(const ff_book_entry *entry) {
    return !ff_board_is_legal(entry->board, FF_PASS);
}

/* The count of lines is left for Egaroucid's own "fix". */
static void write_position(const ff_book *book, const ff_book_entry *entry, FILE *stream) {
    egaroucid_position position = {.mover = entry->board.mover,
                                   .opponent = entry->board.opponent,
                                   .value = ff_whole_discs(entry->value),
                                   .level = (int8_t)ff_peer_level(entry),
                                   .leaf_score = NO_SCORE,
                                   .leaf_move = NO_LEAF,
                                   .leaf_level = NO_LEVEL};
    if (ff_book_has_leaf(book, entry)) {
        position.leaf_score = ff_whole_discs(entry->leaf_score);
        position.leaf_move = (int8_t)entry->leaf_move;
        position.leaf_level = position.level;
    }
    fwrite(&position, sizeof position, 1, stream);
}

ff_error *ff_egaroucid_book_write(ff_book *book, FILE *stream) {
    FF_TRY(add_for_each_entry(book, add_position_after_best_leaf));
    FF_TRY(add_for_each_entry(book, add_position_after_pass));
    egaroucid_header header = {.version = EGAROUCID_VERSION};
    memcpy(header.magic, EGAROUCID_MAGIC, MAGIC_BYTES);
    for (size_t i = 0; i < book->count; i++) header.count += is_for_egaroucid(&book->entries[i]);
    fwrite(&header, sizeof header, 1, stream);
    for (size_t i = 0; i < book->count; i++)
        if (is_for_egaroucid(&book->entries[i])) write_position(book, &book->entries[i], stream);
    return NULL;
}
