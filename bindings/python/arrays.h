/* What the Python package needs beyond flipforge.h: loops over arrays, and datasets. It is private
 * to the package, whose _native.py declares the same. */
#pragma once
#include "datasets/dataset.h"
#include "flipforge.h"

#pragma GCC visibility push(default)

void flipforge_py_moves(const uint64_t *movers, const uint64_t *opponents, size_t count,
                        uint64_t *moves);
/* In place. Returns the index of the first illegal move, where it stops, or else `count`. */
size_t flipforge_py_play(uint64_t *movers, uint64_t *opponents, const int64_t *moves, size_t count);
void flipforge_py_final_scores(const uint64_t *movers, const uint64_t *opponents, size_t count,
                               int32_t *scores);

/* Searches every `step`th board, until it has taken about `patience` seconds. `*next` is the first
 * board, and afterwards the first that is left. */
bool flipforge_py_search(flipforge_search *search, const uint64_t *movers,
                         const uint64_t *opponents, size_t count, size_t *next, size_t step,
                         double patience, const flipforge_limits *limits, flipforge_result *results,
                         flipforge_error *error);

typedef struct flipforge_py_reader flipforge_py_reader;
typedef void flipforge_py_note(const char *text);

/* Those of an ff_reading. */
typedef struct {
    const char *record_column, *side_column, *label_column, *black_is, *encoding;
    int to_move, score_for;
    bool skip_bad;
    uint64_t unpack_limit;
} flipforge_py_options;

/* All texts must outlive the reader. */
flipforge_py_reader *flipforge_py_open(const char *const *paths, int count,
                                       const flipforge_py_options *options, flipforge_py_note *note,
                                       flipforge_error *error);
/* A count of 0 is the end. */
bool flipforge_py_read(flipforge_py_reader *reader, ff_position *rows, size_t capacity,
                       size_t *count, flipforge_error *error);
void flipforge_py_close(flipforge_py_reader *reader);

#pragma GCC visibility pop
