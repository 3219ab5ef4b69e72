/* Sets of squares that follow from where the discs lie. */
#pragma once
#include "base/isa.h"
#include "core/board.h"

#define FF_COLUMN_A 0x0101010101010101U
#define FF_COLUMN_H 0x8080808080808080U

/* The squares that touch any of these. */
FF_INLINE uint64_t ff_neighbours(uint64_t squares) {
    const uint64_t beside = (squares << 1 & ~FF_COLUMN_A) | (squares >> 1 & ~FF_COLUMN_H);
    const uint64_t row = squares | beside;
    return beside | row << 8 | row >> 8;
}
