#include "eval/features/squares.h"
#include "core/notation.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { QUOTED = 32 }; /* bytes of a bad word that a message repeats */

static const char *const symmetry_names[FF_SYMMETRIES] = {"I", "H",  "V",  "R",
                                                          "T", "TH", "TV", "TR"};

uint64_t ff_squares_image(const ff_feature *feature, int symmetry) {
    uint64_t squares = 0;
    for (int i = 0; i < feature->length; i++) squares |= (uint64_t)1 << feature->squares[i];
    return ff_transform(squares, symmetry);
}

uint32_t ff_squares_states(const ff_feature *feature, uint32_t base) {
    uint32_t states = 1;
    for (int i = 0; i < feature->length; i++) states *= base;
    return states;
}

void ff_squares_place_values(const ff_feature *feature, int symmetry, uint32_t base,
                             uint32_t values[64]) {
    memset(values, 0, 64 * sizeof *values);
    uint32_t value = 1;
    for (int i = feature->length - 1; i >= 0; i--) {
        values[ff_transform_square(feature->squares[i], symmetry)] = value;
        value *= base;
    }
}

int ff_squares_placement(const ff_feature *feature, int symmetry) {
    const uint64_t image = ff_squares_image(feature, symmetry);
    for (int p = 0; p < feature->placements; p++)
        if (ff_squares_image(feature, feature->symmetries[p]) == image) return p;
    return -1;
}

static ff_error *place_named(ff_feature *feature, char *names) {
    char *rest = NULL;
    for (char *word = strtok_r(names, FF_GAPS, &rest); word;
         word = strtok_r(NULL, FF_GAPS, &rest)) {
        int symmetry = 0;
        while (symmetry < FF_SYMMETRIES && strcasecmp(word, symmetry_names[symmetry]) != 0)
            symmetry++;
        if (symmetry == FF_SYMMETRIES)
            return FF_FAIL("'%.*s' is not a symmetry; use I H V R T TH TV TR", QUOTED, word);
        if (ff_squares_placement(feature, symmetry) >= 0)
            return FF_FAIL("symmetry %s repeats a placement; drop it", word);
        feature->symmetries[feature->placements++] = (uint8_t)symmetry;
    }
    return NULL;
}

static ff_error *read_squares(ff_feature *feature, const char *text) {
    for (text += strspn(text, FF_GAPS); *text; text += strspn(text, FF_GAPS)) {
        int square = 0;
        const char *after = ff_move_scan(text, &square);
        const size_t word = strcspn(text, FF_GAPS);
        if (!after || square == FF_PASS || isdigit((unsigned char)*after))
            return FF_FAIL("'%.*s' is not a square; write a1 to h8",
                           word < QUOTED ? (int)word : QUOTED, text);
        if (ff_squares_image(feature, 0) >> square & 1)
            return FF_FAIL("square %s is listed twice; drop one", ff_move_name(square));
        if (feature->length == FF_MAX_SQUARES)
            return FF_FAIL("a pattern has at most %d squares; split it in two", FF_MAX_SQUARES);
        feature->squares[feature->length++] = (uint8_t)square;
        text = after;
    }
    return feature->length ? NULL : FF_FAIL("the pattern has no squares; list some, such as a1 b1");
}

ff_error *ff_squares_parse(ff_feature *feature, char *text) {
    char *names = strchr(text, '|');
    if (names) *names++ = '\0';
    FF_TRY(read_squares(feature, text));
    feature->placements = 0;
    if (names) FF_TRY(place_named(feature, names));
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        if (ff_squares_placement(feature, symmetry) >= 0) continue;
        if (names)
            return FF_FAIL("placement %s is missing; add it, or drop the list after '|'",
                           symmetry_names[symmetry]);
        feature->symmetries[feature->placements++] = (uint8_t)symmetry;
    }
    return NULL;
}

static void append_word(char text[FF_FEATURE_TEXT], const char *word) {
    const size_t used = strlen(text);
    snprintf(text + used, FF_FEATURE_TEXT - used, " %s", word);
}

void ff_squares_describe(const ff_feature *feature, char text[FF_FEATURE_TEXT]) {
    for (int i = 0; i < feature->length; i++) append_word(text, ff_move_name(feature->squares[i]));
    append_word(text, "|");
    for (int p = 0; p < feature->placements; p++)
        append_word(text, symmetry_names[feature->symmetries[p]]);
}
