/* An evaluator, ready to play. All its arithmetic is integer. Once prepared it is only read, so
 * threads may share it. */
#pragma once
#include "eval/pattern_set.h"

enum {
    FF_DISC = 128,               /* score units in a disc */
    FF_MAX_SCORE = 64 * FF_DISC, /* a wipe-out */
    FF_PLIES = 61,               /* a position's ply is its discs - 4, and at least 0 */
    FF_BASIS = 6,                /* coefficients in a row of the patterns model */
    FF_HIDDEN = 32,              /* units in a head's hidden layer */
    FF_HEADS = 15,               /* one head for every four plies */
    FF_MAX_WIDTH = 64,
    FF_MAX_ACTIVE = 2047,
    FF_HIDDEN_SHIFT = 10,
    FF_OUTPUT_SHIFT = 7,
    FF_BASIS_SHIFT = 12,
    FF_BASIS_ONE = 1 << FF_BASIS_SHIFT,
    FF_MAX_CALIBRATION = 4096
};

typedef enum { FF_MODEL_PATTERNS, FF_MODEL_NETWORK } ff_model;

/* How a pattern sum S becomes a score, so that imported weights score as their engine does. */
typedef enum {
    FF_SCORING_PLAIN,     /* S, clamped to +-FF_MAX_SCORE */
    FF_SCORING_EDAX,      /* whole discs, halves away from zero, clamped to +-63 */
    FF_SCORING_EGAROUCID, /* whole discs, halves away from zero, clamped to +-64 */
    FF_SCORING_ZEBRA      /* S wrapped to 16 bits, and not clamped */
} ff_scoring;

/* The network, for ply p and h = min(p / 4, 14), with >> rounding down:
 *     sum[c]    = bias[p][c] + the sum of vectors[row][c] over all lookups
 *     active[c] = clamp(sum[c], 0, 2047)
 *     hidden[j] = clamp((hidden_bias[h][j] + sum_c active[c] * hidden[h][c][j]) >> 10, 0, 2047)
 *     score     = (out_bias[p] + sum_c sum[c] * direct[p][c] + sum_j hidden[j] * out[h][j]) >> 7
 * clamped to +-FF_MAX_SCORE. Sums wrap at 16 bits in `sum` and at 32 bits elsewhere. */
typedef struct {
    int width;       /* 32 or 64 */
    int8_t *vectors; /* [rows][width] */
    _Alignas(64) int16_t bias[FF_PLIES][FF_MAX_WIDTH], direct[FF_PLIES][FF_MAX_WIDTH];
    int16_t hidden[FF_HEADS][FF_MAX_WIDTH][FF_HIDDEN], out[FF_HEADS][FF_HIDDEN];
    int32_t hidden_bias[FF_HEADS][FF_HIDDEN], out_bias[FF_PLIES];
    /* Derived by ff_weights_prepare. */
    /* [entries][width / 2]: word c holds value c + 128 below and value c + width / 2 + 128 above */
    uint16_t *entry_vectors;
    _Alignas(64) int16_t out_pairs[FF_HEADS][FF_HIDDEN][2];
    int16_t hidden_pairs[FF_HEADS][FF_MAX_WIDTH / 2][FF_HIDDEN][2]; /* for multiply-add */
} ff_network;

typedef struct {
    ff_model model;
    ff_scoring scoring;
    ff_pattern_set *set; /* owned, as is all below */
    /* Patterns: S is the sum of tables[ply * set->entries + entry] over all lookups. */
    int16_t *tables;
    /* Trained patterns: [rows][FF_BASIS] in score units, from which ff_weights_prepare derives
     * `tables`. NULL where the tables themselves are the parameters, as after an import. */
    int16_t *coefficients;
    ff_network *network;
    /* The search's error model for this evaluator (search/calibrate.h); count 0 if not fitted. */
    int calibration_count;
    float calibration[FF_MAX_CALIBRATION];
    char *lineage; /* a JSON object (parent, data, settings, CPU time), or NULL */
    /* What an importer keeps in order to write the same file back, or NULL. */
    uint8_t *source;
    size_t source_size;
} ff_weights;

typedef enum { FF_ZERO_TABLES, FF_ZERO_COEFFICIENTS, FF_ZERO_NETWORK } ff_weights_shape;

/* Weights that score 0 everywhere. `set_text` is copied; `width` matters only to a network. */
FF_CHECKED ff_error *ff_weights_new(const char *set_text, ff_weights_shape shape, int width,
                                    ff_weights **out);
void ff_weights_free(ff_weights *weights);
/* Rebuilds what is derived, after the coefficients or the network have changed. */
void ff_weights_prepare(ff_weights *weights);
const char *ff_model_name(ff_model model);
FF_CHECKED ff_error *ff_model_parse(const char *name, ff_model *model);

static inline int ff_ply(ff_board board) {
    const int discs = __builtin_popcountll(board.mover | board.opponent);
    return discs < 4 ? 0 : discs - 4;
}

static inline int ff_head(int ply) {
    return ply / 4 < FF_HEADS ? ply / 4 : FF_HEADS - 1;
}

/* What coefficient k counts for at ply p, in units of FF_BASIS_ONE: 1 for k = 0, and otherwise
 * 1.4 * 0.8^k * cos(pi * k * p / 60). A weight is the sum, rounded to nearest with halves up. */
void ff_basis(int16_t basis[FF_PLIES][FF_BASIS]);

/* The static score for the mover, in units of FF_DISC. It knows nothing of passes or the end. */
int ff_evaluate(const ff_weights *weights, ff_board board);
