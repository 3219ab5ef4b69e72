/* A pattern set: which groups of squares an evaluator looks at. Its text has a line for each:
 *
 *     corner: a1 b1 a2 b2 c1 a3 c2 b3 c3          placements derived from the 8 symmetries
 *     line 2: a2 b2 c2 d2 e2 f2 g2 h2 | I V T TH  or one named symmetry for each placement
 *     mobility                                    scalar features: mobility, discs, parity
 *
 * A configuration's index has one base-3 digit for each square, the first the most significant:
 * 0 for the mover, 1 for the opponent, 2 for empty. An "entry" is a table's offset plus such an
 * index. Entries that mirror each other share one "row" of trained parameters. */
#pragma once
#include "base/error.h"
#include "core/board.h"

enum {
    FF_MAX_PLACEMENTS = 64,
    FF_MAX_TABLES = 32,
    FF_MAX_SQUARES = 10,
    FF_MAX_SET_TEXT = 8192,
    FF_MOBILITY_STEPS = 32, /* move counts above 31 count as 31 */
    FF_MAX_LOOKUPS = FF_MAX_PLACEMENTS + 3
};

typedef struct {
    char name[32];
    int length, placements, first_placement;
    uint8_t squares[FF_MAX_SQUARES];
    uint32_t offset, size; /* in entries; size = 3^length */
} ff_pattern_table;

typedef struct {
    /* What one disc on a square is worth in each placement's index: a power of 3, or 0. */
    _Alignas(64) uint16_t place_value[64][FF_MAX_PLACEMENTS];
    uint16_t four_values[16][16][FF_MAX_PLACEMENTS]; /* their sums over each half row's subsets */
    uint16_t empty_index[FF_MAX_PLACEMENTS];
    uint32_t offset[FF_MAX_PLACEMENTS];                 /* of each placement's table */
    uint8_t squares[FF_MAX_PLACEMENTS][FF_MAX_SQUARES]; /* of each placement */
    int table_count, placement_count;
    ff_pattern_table tables[FF_MAX_TABLES];
    /* After the tables come: one bias entry (each ply has its own, so it is the parity term too);
     * with `discs`, 65 entries by the mover's disc count; with `mobility`, 32 x 32 entries by
     * 32 * the mover's moves + the opponent's. The offset of an absent feature is 0. */
    uint32_t bias_offset, discs_offset, mobility_offset;
    uint32_t entries, rows;
    uint32_t *row_of;           /* [entries]; rows are numbered in order of their first entry */
    char text[FF_MAX_SET_TEXT]; /* in normal form: equal sets have equal text */
} ff_pattern_set;

FF_CHECKED ff_error *ff_pattern_set_parse(const char *text, ff_pattern_set **out);
/* A built-in set (default, edax, zebra, egaroucid) or a file. The engines' sets list their tables,
 * squares and placements in the order of that engine's weights file. */
FF_CHECKED ff_error *ff_pattern_set_open(const char *name, ff_pattern_set **out);
void ff_pattern_set_free(ff_pattern_set *set);

/* The entries that a board looks up: the placements in order, then the bias, discs and mobility.
 * Returns their number. The plain reference for eval/features.h. */
int ff_pattern_set_lookups(const ff_pattern_set *set, ff_board board,
                           uint32_t entries[FF_MAX_LOOKUPS]);
