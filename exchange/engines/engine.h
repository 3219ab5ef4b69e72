/* Other engines' weights files. A new one is one file that defines an ff_engine_format, and a row
 * in engine.c and in exports/formats.c. */
#pragma once
#include "eval/weights.h"
#include "exchange/bytes.h"

enum { FF_MAX_ENGINE_FILE = 80 << 20 }; /* bytes, unpacked */

typedef struct {
    const char *name; /* also that of its built-in pattern set */
    ff_scoring scoring;
    int plies;          /* how many the file holds */
    int step;           /* a weight is a multiple of this many score units, */
    int low, high;      /* and within these */
    bool bias_in_discs; /* it has no bias of its own, so the disc-count entries carry it */
    bool (*recognises)(const uint8_t *data, size_t size);
    /* Fills zero weights that have this engine's set. */
    ff_error *(*read)(const uint8_t *data, size_t size, ff_weights *weights);
    /* `weights` come from ff_engine_convert. Refuses those that would overflow in the engine. */
    ff_error *(*write)(const ff_weights *weights, ff_bytes *out);
} ff_engine_format;

extern const ff_engine_format ff_edax_format, ff_zebra_format, ff_egaroucid_format;

/* Zero per-ply tables with the engine's pattern set and scoring. */
FF_CHECKED ff_error *ff_engine_weights_new(const ff_engine_format *engine, ff_weights **out);
/* Reads any engine's unpacked file, recognised by content. */
FF_CHECKED ff_error *ff_engine_weights_parse(const uint8_t *data, size_t size, ff_weights **out);

/* For the formats themselves. */
FF_CHECKED ff_error *ff_engine_keep_source(ff_weights *weights, const uint8_t *data, size_t size);
/* The digit that an engine gives an empty square in a pattern's index. */
typedef enum { FF_EMPTY_IS_1, FF_EMPTY_IS_2 } ff_empty_digit;
/* Where each entry of the set's tables lies in a block that holds mirrored configurations once, in
 * rising order of the engine's index. To be freed; NULL without memory. */
uint32_t *ff_packed_order(const ff_feature_set *set, ff_empty_digit empty);

static inline int16_t *ff_ply_table(const ff_weights *weights, int ply) {
    return weights->tables + (size_t)ply * weights->set->entries;
}

/* Where the entries of a kind of feature begin; 0 if the set has none. */
static inline uint32_t ff_offset_of(const ff_feature_set *set, int kind) {
    const ff_feature *feature = ff_feature_set_find(set, kind);
    return feature ? feature->offset : 0;
}
