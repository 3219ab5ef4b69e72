/* A pass settles every row whose board is in the table. Once the table is full, rows with other
 * boards wait for the next pass, which begins with an empty one. */
#include "datasets/duplicates.h"
#include "base/memory.h"
#include <string.h>

typedef enum { WAITING, FIRST, REPEAT } verdict;
enum {
    FIRST_SLOTS = 1 << 10,
    GROUP = 32, /* rows whose slots are fetched together */
    VERDICT_BITS = 2,
    VERDICTS_PER_BYTE = 8 / VERDICT_BITS
};

struct ff_duplicates {
    ff_board *table; /* complemented, so that no board is all zero like a free slot */
    size_t slots, used;
    uint64_t memory;
    uint8_t *verdicts;
    size_t verdict_bytes;
    uint64_t row, waiting, repeats;
};

ff_error *ff_duplicates_new(uint64_t memory, ff_duplicates **out) {
    ff_duplicates *set = *out = calloc(1, sizeof *set);
    if (!set) return FF_NO_MEMORY();
    set->memory = memory;
    set->slots = FIRST_SLOTS;
    if ((set->table = ff_table_alloc(set->slots * sizeof *set->table))) return NULL;
    free(set);
    *out = NULL;
    return FF_NO_MEMORY();
}

void ff_duplicates_free(ff_duplicates *set) {
    if (!set) return;
    ff_table_free(set->table);
    free(set->verdicts);
    free(set);
}

static bool is_free(const ff_board *slot) {
    return !(slot->mover | slot->opponent);
}

static ff_board *find(ff_board *table, size_t slots, ff_board key) {
    size_t at = ff_board_hash(key) & (slots - 1);
    while (!is_free(&table[at]) && !ff_board_equal(table[at], key)) at = (at + 1) & (slots - 1);
    return &table[at];
}

/* Growing holds the old table and the new at once. */
static bool make_room(ff_duplicates *set) {
    if (set->waiting) return false;
    const size_t three_quarters = set->slots / 4 * 3;
    if (set->used < three_quarters) return true;
    const size_t bytes = set->slots * sizeof *set->table;
    ff_board *larger = 3 * bytes <= set->memory ? ff_table_alloc(2 * bytes) : NULL;
    if (!larger) return false;
    for (const ff_board *slot = set->table; slot < set->table + set->slots; slot++)
        if (!is_free(slot)) *find(larger, 2 * set->slots, *slot) = *slot;
    ff_table_free(set->table);
    set->table = larger;
    set->slots *= 2;
    return true;
}

static verdict judge(ff_duplicates *set, ff_board key) {
    const bool room = make_room(set);
    ff_board *slot = find(set->table, set->slots, key);
    if (!is_free(slot)) return REPEAT;
    if (!room) return WAITING;
    *slot = key;
    set->used++;
    return FIRST;
}

static int shift_of(uint64_t row) {
    return (int)(row % VERDICTS_PER_BYTE) * VERDICT_BITS;
}

static verdict verdict_of(const ff_duplicates *set, uint64_t row) {
    const uint64_t byte = row / VERDICTS_PER_BYTE;
    if (byte >= set->verdict_bytes) return WAITING;
    return (verdict)(set->verdicts[byte] >> shift_of(row) & ((1 << VERDICT_BITS) - 1));
}

static void add_group(ff_duplicates *set, const ff_position *rows, size_t count) {
    ff_board keys[GROUP];
    for (size_t i = 0; i < count; i++) {
        const ff_board board = ff_board_canonical(rows[i].board);
        keys[i] = (ff_board){.mover = ~board.mover, .opponent = ~board.opponent};
        __builtin_prefetch(&set->table[ff_board_hash(keys[i]) & (set->slots - 1)]);
    }
    for (size_t i = 0; i < count; i++, set->row++) {
        if (verdict_of(set, set->row) != WAITING) continue;
        const verdict found = judge(set, keys[i]);
        set->verdicts[set->row / VERDICTS_PER_BYTE] |= (uint8_t)(found << shift_of(set->row));
        set->waiting += found == WAITING;
        set->repeats += found == REPEAT;
    }
}

ff_error *ff_duplicates_add(void *duplicates, const ff_position *rows, size_t count) {
    ff_duplicates *set = duplicates;
    const size_t needed = (set->row + count) / VERDICTS_PER_BYTE + 1;
    if (needed > set->verdict_bytes) {
        const size_t bytes = needed + needed / 8;
        uint8_t *larger = realloc(set->verdicts, bytes);
        if (!larger) return FF_NO_MEMORY();
        memset(larger + set->verdict_bytes, 0, bytes - set->verdict_bytes);
        set->verdicts = larger;
        set->verdict_bytes = bytes;
    }
    for (size_t i = 0; i < count; i += GROUP)
        add_group(set, rows + i, count - i < GROUP ? count - i : GROUP);
    return NULL;
}

ff_error *ff_duplicates_finish(ff_duplicates *set, ff_stream *stream) {
    for (set->row = 0; set->waiting; set->row = 0) {
        memset(set->table, 0, set->slots * sizeof *set->table);
        set->used = 0;
        set->waiting = 0;
        FF_TRY(ff_stream_rewind(stream));
        FF_TRY(ff_stream_each(stream, ff_duplicates_add, set));
    }
    return NULL;
}

uint64_t ff_duplicates_count(const ff_duplicates *set) {
    return set->repeats;
}

ff_error *ff_duplicates_drop(void *duplicates, ff_position *rows, size_t *count) {
    ff_duplicates *set = duplicates;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (verdict_of(set, set->row++) != REPEAT) rows[kept++] = rows[i];
    *count = kept;
    return NULL;
}
