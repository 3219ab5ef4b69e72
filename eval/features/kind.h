/* A feature maps a board to entries of its own table, and each entry has a row of parameters.
 *
 * To add a kind of feature, write eval/features/NAME.kernel.c with
 *
 *     FF_FEATURE_KIND(NAME) = {.word = "...", .about = "...", .size = ..., .look_up = ...};
 *     FF_FEATURE_FORMULA(NAME) { ... }     the same index for the exports: see terms.h
 *
 * and add its row to kinds.def. Model files, play, training, storage and every export then know it,
 * and the test of the exports holds its formula to its `look_up`. */
#pragma once
#include "base/isa.h"
#include "core/board.h"

enum {
    FF_MAX_SQUARES = 12,
    FF_FEATURE_NAME_SIZE = 32,
    FF_FEATURE_TEXT = 160 /* bytes of a feature's line, in normal form */
};

typedef struct ff_digit_reader ff_digit_reader;

typedef struct {
    char name[FF_FEATURE_NAME_SIZE]; /* as its line gave it, or else its kind's word */
    int kind;                        /* a row of kinds.def */
    /* A feature of squares looks at these, in each of its placements. Any other has none. */
    int length;
    uint8_t squares[FF_MAX_SQUARES];
    int placements; /* and so lookups; 1 without squares */
    uint8_t symmetries[FF_SYMMETRIES];
    bool incremental;    /* its indices follow the moves (eval/indices.h) */
    uint32_t size, rows; /* entries, and the rows that they share */
    /* Its place in a set. */
    int first_lookup;
    uint32_t offset, first_row;
    ff_digit_reader *digit_reader; /* owned; NULL unless its kind's `prepare` makes one */
} ff_feature;

/* What features may look at. The moves are 0 unless some kind in the set has `sees_moves`. */
typedef struct {
    ff_board board;
    uint64_t moves, replies; /* the mover's legal moves, and the opponent's */
} ff_view;

typedef struct {
    const char *word;  /* that names it in a model file */
    const char *about; /* what it looks at, in a few words */
    bool sees_moves;
    uint32_t size; /* entries of a kind without `parse`, which has one lookup */
    /* Writes one entry for each placement, `offset` included. It may write eight in any case.
     * The eight images of a board must give the same rows. */
    void (*look_up)(const ff_feature *feature, const ff_view *view, uint32_t *entries);

    /* Only for a kind that takes arguments. */
    const char *example; /* of its arguments */
    /* Sets the squares, placements, size and rows. */
    ff_error *(*parse)(ff_feature *feature, char *arguments);
    /* Appends the arguments in normal form. */
    void (*describe)(const ff_feature *feature, char text[FF_FEATURE_TEXT]);
    /* Makes what `look_up` needs. `row_of` gives each entry a row of its own, counted from 0, and
     * may be changed to share them. False without memory. */
    bool (*prepare)(ff_feature *feature, uint32_t *row_of);
} ff_feature_kind;

enum {
#define FF_KIND(name) FF_KIND_##name,
#include "eval/features/kinds.def"
#undef FF_KIND
    FF_KIND_COUNT
};

typedef struct {
    const ff_feature_kind *of[FF_KIND_COUNT];
} ff_feature_kinds;

FF_KERNEL_DECLARE(const ff_feature_kinds, ff_kinds);
#define FF_FEATURE_KIND(name) const ff_feature_kind FF_KERNEL(ff_kind_##name)

static inline const ff_feature_kind *ff_kind_at(int kind) {
    return FF_KERNEL_PICK(ff_kinds)->of[kind];
}

static inline const ff_feature_kind *ff_kind_of(const ff_feature *feature) {
    return ff_kind_at(feature->kind);
}

/* A feature that counts something for each side has an entry for each pair of counts. */
enum { FF_COUNT_STEPS = 32, FF_COUNT_PAIRS = FF_COUNT_STEPS * FF_COUNT_STEPS };

FF_INLINE uint32_t ff_count_step(uint64_t squares) {
    const uint32_t count = (uint32_t)__builtin_popcountll(squares);
    return count < FF_COUNT_STEPS ? count : FF_COUNT_STEPS - 1;
}

FF_INLINE uint32_t ff_count_pair(uint64_t movers, uint64_t opponents) {
    return FF_COUNT_STEPS * ff_count_step(movers) + ff_count_step(opponents);
}
