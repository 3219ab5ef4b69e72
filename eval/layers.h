/* What turns the rows that a board looks up into a score. */
#pragma once
#include "base/error.h"
#include "core/board.h"

enum {
    FF_DISC = 128,               /* score units in a disc */
    FF_MAX_SCORE = 64 * FF_DISC, /* a wipe-out */
    FF_PLIES = 61,               /* a position's ply is its discs - 4, and at least 0 */
    FF_SIZE_STEP = 16,           /* widths, and the units of a layer, are multiples of this */
    FF_MAX_WIDTH = 256,
    FF_MAX_UNITS = 128,
    FF_MAX_DENSE = 3,
    FF_MAX_PHASES = 15,
    FF_LAYERS_TEXT = 128 /* bytes */
};

enum {
#define FF_ACTIVATION(name) FF_ACTIVATION_##name,
#include "eval/activations/kinds.def"
#undef FF_ACTIVATION
    FF_ACTIVATIONS
};

typedef enum {
    FF_NO_LAYERS, /* the text gave features alone */
    FF_TABLES,    /* a weight for each entry and ply, as other engines have; they are summed */
    FF_LINEAR,    /* likewise, but each row's weights are a smooth function of the ply */
    FF_NETWORK
} ff_layers_kind;

typedef struct {
    ff_layers_kind kind;
    /* Of a network; 0 otherwise. */
    int width;            /* channels in a row, and in the sum of rows */
    int phases;           /* spans of plies, each with rows of its own */
    bool grouped;         /* see eval/groups.h */
    unsigned activations; /* a bit for each that it has: see eval/activations/kind.h */
    int dense_count, units[FF_MAX_DENSE];
    int head_plies; /* each head serves so many */
} ff_layers;

/* A network of this width with one dense layer of 32, and a head for every four plies. */
ff_layers ff_plain_network(int width);
bool ff_layers_equal(const ff_layers *a, const ff_layers *b);
/* The layers in which weights with these are trained: tables become linear. */
ff_layers ff_layers_trained(ff_layers layers);
/* Refuses layers that no weights can have: none at all, or a network that scores as an engine. */
FF_CHECKED ff_error *ff_layers_check(const ff_layers *layers, bool plain_scoring);
/* "network" or "patterns". */
const char *ff_layers_family(const ff_layers *layers);
FF_CHECKED ff_error *ff_width_parse(const char *label, const char *text, int *width);

/* A word with which a line of the layers may begin. */
typedef struct {
    const char *word, *about;
    const char *example; /* all the lines of some layers that use it */
} ff_layer_word;

enum { FF_LAYER_WORDS = 7 + FF_ACTIVATIONS };
ff_layer_word ff_layer_word_at(int number);

/* Whether a model file's line that begins with this word is one of the layers. */
bool ff_is_layer_word(const char *word);
/* Adds one line: its word, and what follows it. `layers` starts zeroed. */
FF_CHECKED ff_error *ff_layers_add(ff_layers *layers, const char *word, const char *argument);
/* Fills in what the lines left out. */
void ff_layers_finish(ff_layers *layers);
/* The lines, in normal form. Returns `text`. */
char *ff_layers_text(const ff_layers *layers, char text[FF_LAYERS_TEXT]);

static inline int ff_ply(ff_board board) {
    const int discs = __builtin_popcountll(board.mover | board.opponent);
    return discs < 4 ? 0 : discs - 4;
}

/* The full board needs no head of its own, so the last head takes it too. */
static inline int ff_head_count(int head_plies) {
    return (FF_PLIES - 1 + head_plies - 1) / head_plies;
}

static inline int ff_head_of(int head_plies, int ply) {
    return (ply < FF_PLIES - 1 ? ply : FF_PLIES - 2) / head_plies;
}

/* How many sets of rows a model has. */
static inline int ff_row_phases(const ff_layers *layers) {
    return layers->kind == FF_NETWORK ? layers->phases : 1;
}

/* The set that a ply uses. The phases are equally long, but the last has the full board too. */
static inline int ff_row_phase_of(const ff_layers *layers, int ply) {
    return (ply < FF_PLIES - 1 ? ply : FF_PLIES - 2) * ff_row_phases(layers) / (FF_PLIES - 1);
}
