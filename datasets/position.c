#include "datasets/position.h"
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

bool ff_positions_reserve(ff_positions *positions, size_t more) {
    const size_t needed = positions->count + more;
    if (needed <= positions->capacity) return true;
    const size_t capacity = needed > 2 * positions->count ? needed : 2 * positions->count;
    ff_position *rows = realloc(positions->rows, capacity * sizeof *rows);
    if (!rows) return false;
    positions->rows = rows;
    positions->capacity = capacity;
    return true;
}

/* A row is hashed as it lies in memory, less its padding. */
enum { ROW_BYTES = 36, ROWS_AT_ONCE = 256 };
_Static_assert(offsetof(ff_position, result) == ROW_BYTES - 1, "stored hashes fix this layout");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored hashes are little-endian");

ff_row_hash *ff_row_hash_new(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state) XXH3_64bits_reset(state);
    return (ff_row_hash *)state;
}

void ff_row_hash_add(ff_row_hash *hash, const ff_position *rows, size_t count) {
    uint8_t packed[ROWS_AT_ONCE][ROW_BYTES];
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        const size_t n = count - first < ROWS_AT_ONCE ? count - first : ROWS_AT_ONCE;
        for (size_t i = 0; i < n; i++) memcpy(packed[i], &rows[first + i], ROW_BYTES);
        XXH3_64bits_update((XXH3_state_t *)hash, packed, n * ROW_BYTES);
    }
}

uint64_t ff_row_hash_value(const ff_row_hash *hash) {
    return XXH3_64bits_digest((const XXH3_state_t *)hash);
}

void ff_row_hash_free(ff_row_hash *hash) {
    XXH3_freeState((XXH3_state_t *)hash);
}
