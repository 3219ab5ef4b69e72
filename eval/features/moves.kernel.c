/* A pattern that also sees legal moves. Whether a square can be played depends on discs far away,
 * so this is knowledge that no pattern of discs has.
 *
 *     edge: moves rows=65536 a1 b1 c1 d1 e1 f1 g1 h1
 *
 * Each square gives a base-6 digit: an empty one 0, plus 1 if the mover may play it, plus 2 if the
 * opponent may; the mover's disc 4; the opponent's 5. The index is the least that a placement or
 * its mirror images give. Few indices ever occur, so where they outnumber the rows they are hashed:
 * the row is the upper bits of the 32-bit product of the index and FF_MOVES_HASH. */
#include "base/number.h"
#include "eval/features/digits.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define ROWS_WORD "rows="
enum { BASE = 6, DEFAULT_ROWS = 1 << 16, LEAST_ROWS = 1 << 4, MOST_ROWS = 1 << 22 };

/* A power of 6 is never a power of 2. */
static bool is_hashed(const ff_feature *feature) {
    return !(feature->size & (feature->size - 1));
}

/* Takes "rows=N" off the front of the arguments, if it is there. */
static ff_error *parse_rows(char **arguments, int *rows) {
    char *word = *arguments + strspn(*arguments, FF_GAPS);
    if (strncasecmp(word, ROWS_WORD, strlen(ROWS_WORD)) != 0) return NULL;
    *arguments = word + strcspn(word, FF_GAPS);
    if (**arguments) *(*arguments)++ = '\0';
    FF_TRY(ff_parse_int("rows", word + strlen(ROWS_WORD), LEAST_ROWS, MOST_ROWS, rows));
    if (*rows & (*rows - 1)) return FF_FAIL("rows must be a power of 2, such as %d", DEFAULT_ROWS);
    return NULL;
}

static ff_error *parse(ff_feature *feature, char *arguments) {
    int rows = DEFAULT_ROWS;
    FF_TRY(parse_rows(&arguments, &rows));
    FF_TRY(ff_squares_parse(feature, arguments));
    const uint32_t states = ff_squares_states(feature, BASE);
    feature->size = states < (uint32_t)rows ? states : (uint32_t)rows;
    feature->rows = feature->size;
    return NULL;
}

static void describe(const ff_feature *feature, char text[FF_FEATURE_TEXT]) {
    unsigned rows = LEAST_ROWS;
    while (rows < feature->size) rows *= 2;
    const size_t used = strlen(text);
    snprintf(text + used, FF_FEATURE_TEXT - used, " " ROWS_WORD "%u", rows);
    ff_squares_describe(feature, text);
}

static bool prepare(ff_feature *feature, uint32_t *row_of) {
    (void)row_of;
    feature->digit_reader = ff_digit_reader_new(feature, BASE);
    return feature->digit_reader;
}

/* Lowers each of the first `half` indices to the one `half` lanes further on. */
FF_INLINE void keep_least(uint32_t *indices, const int half) {
    for (int i = 0; i < half; i++)
        indices[i] = indices[i] < indices[i + half] ? indices[i] : indices[i + half];
}

static void look_up(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    const ff_board board = view->board;
    const ff_digit_planes planes = {.ones = board.mover | view->moves,
                                    .twos = board.opponent | view->replies,
                                    .threes = board.mover | board.opponent};
    ff_image_indices images;
    ff_read_digits(feature->digit_reader, BASE, planes, &images);
    uint32_t indices[FF_SYMMETRIES];
    memcpy(indices, &images, sizeof indices);

    const uint32_t multiplier = is_hashed(feature) ? FF_MOVES_HASH : 1;
    const int shift = is_hashed(feature) ? 32 - __builtin_ctz(feature->size) : 0;
    const uint32_t offset = feature->offset;
    if (feature->placements == FF_SYMMETRIES) {
        for (int p = 0; p < FF_SYMMETRIES; p++)
            entries[p] = offset + (indices[p] * multiplier >> shift);
        return;
    }
    keep_least(indices, 4);
    if (feature->placements <= 2) keep_least(indices, 2);
    if (feature->placements == 1) keep_least(indices, 1);
    for (int p = 0; p < 4; p++) entries[p] = offset + (indices[p] * multiplier >> shift);
}

FF_FEATURE_KIND(moves) = {.word = "moves",
                          .sees_moves = true,
                          .look_up = look_up,
                          .parse = parse,
                          .describe = describe,
                          .prepare = prepare};
