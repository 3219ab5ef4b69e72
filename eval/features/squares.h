/* What the kinds that look at a group of squares share. The group is placed on the board once for
 * each distinct image of it. In a placement, each square gives one digit of an index, the first
 * square the most significant. */
#pragma once
#include "eval/features/kind.h"

/* What may stand between the words of a model file. */
#define FF_GAPS " \t\r,;"

/* What the kind `moves` multiplies an index by, where it has more indices than rows. */
#define FF_MOVES_HASH 0x9e3779b1U

/* Reads "a1 b1 c1", perhaps followed by "| I H V ...": one named symmetry for each placement. */
FF_CHECKED ff_error *ff_squares_parse(ff_feature *feature, char *text);
/* Appends that text, with the symmetries. */
void ff_squares_describe(const ff_feature *feature, char text[FF_FEATURE_TEXT]);
/* The squares under a symmetry, as a bitboard. */
uint64_t ff_squares_image(const ff_feature *feature, int symmetry);
/* The placement that covers the same squares as this symmetry; -1 if there is none yet. */
int ff_squares_placement(const ff_feature *feature, int symmetry);
/* base ^ the number of squares */
uint32_t ff_squares_states(const ff_feature *feature, uint32_t base);
/* What a digit 1 on each square of the board adds to the index: a power of `base`, or 0. */
void ff_squares_place_values(const ff_feature *feature, int symmetry, uint32_t base,
                             uint32_t values[64]);
