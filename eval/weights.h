/* An evaluator: a model and its tensors, ready to play. All its arithmetic is integer. Once
 * prepared it is only read, so threads may share it. */
#pragma once
#include "eval/network.h"

enum { FF_BASIS_SHIFT = 12, FF_BASIS_ONE = 1 << FF_BASIS_SHIFT, FF_MAX_CALIBRATION = 4096 };

/* How a sum S of table weights becomes a score, so that imported weights score as their engine. */
typedef enum {
    FF_SCORING_PLAIN,     /* S, clamped to +-FF_MAX_SCORE */
    FF_SCORING_EDAX,      /* whole discs, halves away from zero, clamped to +-63 */
    FF_SCORING_EGAROUCID, /* whole discs, halves away from zero, clamped to +-64 */
    FF_SCORING_ZEBRA      /* S wrapped to 16 bits, and not clamped */
} ff_scoring;

/* It owns all that it points to. */
typedef struct {
    ff_feature_set *set;
    /* What plays: one of these two, derived from the tensors by ff_weights_prepare. */
    ff_network *network;
    int16_t *tables; /* [ply][entry]; in a model of FF_TABLES, the tensor itself */
    ff_scoring scoring;
    ff_tensors tensors;
    ff_model model;
    /* The search's error model for this evaluator (search/calibrate.h); count 0 if not fitted. */
    int calibration_count;
    float calibration[FF_MAX_CALIBRATION];
    char *lineage; /* a JSON object (parent, data, settings, CPU time), or NULL */
    /* What an importer keeps in order to write the same file back, or NULL. */
    uint8_t *source;
    size_t source_size;
} ff_weights;

/* Weights that score 0 everywhere. The model must have layers, and is refused with its size if
 * this machine's memory cannot hold it. */
FF_CHECKED ff_error *ff_weights_new(const ff_model *model, ff_weights **out);
/* The same from a model's text. */
FF_CHECKED ff_error *ff_weights_from_text(const char *model_text, ff_weights **out);
/* With the parameters, scoring and calibration of `weights`; not the lineage or source. */
FF_CHECKED ff_error *ff_weights_copy(const ff_weights *weights, ff_weights **out);
void ff_weights_free(ff_weights *weights);
/* Rebuilds what is derived, after the tensors have changed. */
void ff_weights_prepare(ff_weights *weights);
/* About the memory that weights of this model take. */
uint64_t ff_weights_memory(const ff_model *model);

/* "plain", or the engine's name. */
const char *ff_scoring_name(ff_scoring scoring);
FF_CHECKED ff_error *ff_scoring_parse(const char *name, ff_scoring *scoring);

/* What coefficient k of a linear model counts for at ply p, in units of FF_BASIS_ONE: 1 for k = 0,
 * and otherwise 1.4 * 0.8^k * cos(pi * k * p / 60). A weight is the sum, rounded with halves up. */
void ff_basis(int16_t basis[FF_PLIES][FF_BASIS]);

/* The static score for the mover, in units of FF_DISC. It knows nothing of passes or the end. */
int ff_evaluate(const ff_weights *weights, ff_board board);
/* A network's clipped channels for this board, as real numbers: as many as its width. */
void ff_channels(const ff_weights *weights, ff_board board, float *channels);

static inline int ff_clamp_score(int score, int limit) {
    const int below = score < limit ? score : limit;
    return below > -limit ? below : -limit;
}
