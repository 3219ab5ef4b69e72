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
#include "eval/features/terms.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define ROWS_WORD "rows="
enum { HASH_BITS = 32 };
enum { MOVES_BASE = 6, DEFAULT_ROWS = 1 << 16, LEAST_ROWS = 1 << 4, MOST_ROWS = 1 << 22 };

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

static ff_error *parse_moves(ff_feature *feature, char *arguments) {
    int rows = DEFAULT_ROWS;
    FF_TRY(parse_rows(&arguments, &rows));
    FF_TRY(ff_squares_parse(feature, arguments));
    const uint32_t states = ff_squares_states(feature, MOVES_BASE);
    feature->size = states < (uint32_t)rows ? states : (uint32_t)rows;
    feature->rows = feature->size;
    return NULL;
}

static void describe_moves(const ff_feature *feature, char text[FF_FEATURE_TEXT]) {
    unsigned rows = LEAST_ROWS;
    while (rows < feature->size) rows *= 2;
    const size_t used = strlen(text);
    snprintf(text + used, FF_FEATURE_TEXT - used, " " ROWS_WORD "%u", rows);
    ff_squares_describe(feature, text);
}

static bool prepare_moves(ff_feature *feature, uint32_t *row_of) {
    (void)row_of;
    feature->digit_reader = ff_digit_reader_new(feature, MOVES_BASE);
    return feature->digit_reader;
}

/* Lowers each of the first `half` indices to the one `half` lanes further on. */
FF_INLINE void keep_least(uint32_t *indices, const int half) {
    for (int i = 0; i < half; i++)
        indices[i] = indices[i] < indices[i + half] ? indices[i] : indices[i + half];
}

FF_INLINE void look_up_any(const ff_feature *feature, const ff_view *view, const int digit_groups,
                           const int placements, const bool hashed, uint32_t *entries) {
    const ff_board board = view->board;
    const ff_digit_planes planes = {.ones = board.mover | view->moves,
                                    .twos = board.opponent | view->replies,
                                    .threes = board.mover | board.opponent};
    ff_image_indices images;
    ff_read_digits(feature->digit_reader, MOVES_BASE, digit_groups, planes, &images);
    uint32_t indices[FF_SYMMETRIES];
    memcpy(indices, &images, sizeof indices);

    const uint32_t multiplier = hashed ? FF_MOVES_HASH : 1;
    const int shift = hashed ? HASH_BITS - __builtin_ctz(feature->size) : 0;
    const uint32_t offset = feature->offset;
    if (placements == FF_SYMMETRIES) {
        for (int p = 0; p < FF_SYMMETRIES; p++)
            entries[p] = offset + (indices[p] * multiplier >> shift);
        return;
    }
    keep_least(indices, 4);
    if (placements <= 2) keep_least(indices, 2);
    if (placements == 1) keep_least(indices, 1);
    for (int p = 0; p < 4; p++) entries[p] = offset + (indices[p] * multiplier >> shift);
}

static __attribute__((noinline)) void look_up_unusual(const ff_feature *feature,
                                                      const ff_view *view, uint32_t *entries) {
    look_up_any(feature, view, feature->digit_reader->group_count, feature->placements,
                is_hashed(feature), entries);
}

/* The usual shape, five to eight squares in four placements, takes less work with constants. */
static void look_up_moves(const ff_feature *feature, const ff_view *view, uint32_t *entries) {
    if (feature->digit_reader->group_count == 2 && feature->placements == 4 && is_hashed(feature))
        look_up_any(feature, view, 2, 4, true, entries);
    else
        look_up_unusual(feature, view, entries);
}

FF_FEATURE_KIND(moves) = {.word = "moves",
                          .about = "the discs on some squares, and who may play the empty ones",
                          .example = "rows=512 a1 b1 c1 d1 e1 f1 g1 h1",
                          .sees_moves = true,
                          .look_up = look_up_moves,
                          .parse = parse_moves,
                          .describe = describe_moves,
                          .prepare = prepare_moves};

static ff_term digits_term(const ff_view_terms *view) {
    enum { REPLY = 2, MOVER = 4, OPPONENT = 5 };
    ff_term digits = ff_term_bits(view->moves);
    digits = ff_term_add_times(digits, REPLY, ff_term_bits(view->replies));
    digits = ff_term_add_times(digits, MOVER, ff_term_bits(view->mover));
    return ff_term_add_times(digits, OPPONENT, ff_term_bits(view->opponent));
}

static ff_term as_uint32(ff_term term) {
    const ff_term lowered = ff_term_wrap(ff_term_with(FF_OP_ADD, term, INT32_MIN), HASH_BITS);
    return ff_term_with(FF_OP_ADD, lowered, -(int64_t)INT32_MIN);
}

/* For each placement, the bits of the row that its index is hashed to; 0 if it is not. */
static ff_term row_bits_term(const ff_view_terms *view) {
    const ff_tensor *table = ff_formula_table(
        view->formula,
        (ff_tensor){.name = "moves_hash_bits", .rank = 1, .shape = {(uint64_t)view->lookups}});
    size_t lookup = 0;
    for (int f = 0; f < view->feature_count; f++) {
        const ff_feature *feature = view->features[f];
        for (int p = 0; p < feature->placements; p++)
            ff_tensor_set(table, lookup++, is_hashed(feature) ? __builtin_ctz(feature->size) : 0);
    }
    return ff_term_table(view->formula, table);
}

FF_FEATURE_FORMULA(moves) {
    const ff_tensor *place_values =
        ff_place_values_table(view, "moves_place_values", MOVES_BASE, true);
    const int images = (int)place_values->shape[2];
    const ff_term indices = as_uint32(ff_term_indices(digits_term(view), place_values));
    ff_term least = ff_term_column(indices, 0, images);
    for (int image = 1; image < images; image++)
        least = ff_term_pair(FF_OP_MIN, least, ff_term_column(indices, image, images));

    /* With 0 bits, `hashed` is 0 and `unhashed` is the index. With more it is the other way round.
     */
    const ff_term bits = row_bits_term(view);
    const ff_term shift = ff_term_add_times(ff_term_number(view->formula, HASH_BITS), -1, bits);
    const ff_term product = as_uint32(ff_term_with(FF_OP_MULTIPLY, least, FF_MOVES_HASH));
    const ff_term hashed = ff_term_pair(FF_OP_SHIFT, product, shift);
    const ff_term is_plain =
        ff_term_with(FF_OP_MAX, ff_term_with(FF_OP_ADD, shift, 1 - HASH_BITS), 0);
    const ff_term unhashed = ff_term_pair(FF_OP_MULTIPLY, least, is_plain);
    return ff_term_add(hashed, unhashed);
}
