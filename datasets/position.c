#include "datasets/position.h"
#include <stdlib.h>

bool ff_positions_reserve(ff_positions *positions, size_t more) {
    const size_t needed = positions->count + more;
    if (needed <= positions->capacity) return true;
    const size_t capacity = needed > 2 * positions->count ? needed : 2 * positions->count;
    ff_position *rows = reallocarray(positions->rows, capacity, sizeof *rows);
    if (!rows) return false;
    positions->rows = rows;
    positions->capacity = capacity;
    return true;
}
