/* A model: which features an evaluator has, and which layers. Its text has a line for each:
 *
 *     corner: a1 b1 a2 b2 c1 a3 c2 b3 c3          a pattern, placed by the 8 symmetries
 *     line 2: a2 b2 c2 d2 e2 f2 g2 h2 | I V T TH  or by one named symmetry for each placement
 *     edge: moves a1 b1 c1 d1 e1 f1 g1 h1         another kind of feature, with its arguments
 *     mobility                                    a kind that takes none
 *     sum 64                                      the layers (eval/layers.h)
 *     dense 32
 *
 * docs/models.md is the reference. */
#pragma once
#include "eval/features/kind.h"
#include "eval/layers.h"

enum {
    FF_MAX_FEATURES = 96,
    FF_MAX_LOOKUPS = 256,
    FF_MAX_MODEL_FILE = 1 << 16, /* bytes, with comments */
    FF_FEATURES_TEXT = FF_MAX_FEATURES * FF_FEATURE_TEXT,
    FF_MODEL_TEXT = FF_FEATURES_TEXT + FF_LAYERS_TEXT
};

/* Plain data that owns nothing, so it may be copied. */
typedef struct {
    char features[FF_FEATURES_TEXT]; /* their lines in normal form: equal features, equal text */
    uint32_t entries, rows;          /* of all features together, in one phase */
    int lookups;
    ff_layers layers;
} ff_model;

/* An error names the line. */
FF_CHECKED ff_error *ff_model_parse(const char *text, ff_model *model);
/* The whole model in normal form. Returns `text`. */
char *ff_model_text(const ff_model *model, char text[FF_MODEL_TEXT]);
bool ff_model_equal(const ff_model *a, const ff_model *b);
/* Gives `model` the features of `other`, and keeps its layers. */
void ff_model_take_features(ff_model *model, const ff_model *other);

/* The rows of all phases, which lie one phase after another. */
static inline uint64_t ff_model_all_rows(const ff_model *model) {
    return (uint64_t)model->rows * (uint64_t)ff_row_phases(&model->layers);
}

/* Where the rows of a ply's phase begin. */
static inline uint32_t ff_model_first_row(const ff_model *model, int ply) {
    return model->rows * (uint32_t)ff_row_phase_of(&model->layers, ply);
}

/* A model's features, in the order of their entries: incremental patterns, the bias, and then the
 * rest by kind. Each knows its place, but none is prepared. */
typedef struct {
    int count;
    ff_feature items[FF_MAX_FEATURES];
} ff_feature_list;

FF_CHECKED ff_error *ff_model_features(const ff_model *model, ff_feature_list *list);
/* A feature's line in normal form, without its name. Returns `text`. */
char *ff_feature_definition(const ff_feature *feature, char text[FF_FEATURE_TEXT]);
