/* How far a deep search's score strays from a shallow one's: what ProbCut needs to know. */
#pragma once
#include "core/board.h"
#include "eval/weights.h"
#include <math.h>

enum { FF_PROBCUT_PHASES = 8, FF_PHASE_EMPTIES = 8 };

/* In discs. Stored in a weights file as a version, then these in order. */
typedef struct {
    float final;                      /* deviation of the static score, near the end */
    float scale[FF_PROBCUT_PHASES];   /* of the deviations between depths */
    float swing[FF_PROBCUT_PHASES];   /* the mean score at odd depths, less that at even ones */
    float tension[FF_PROBCUT_PHASES]; /* the mean of ff_tension */
    float tension_slope;              /* the share by which a unit more of it widens deviations */
} ff_error_model;

/* By what share a position's deviations exceed the usual ones of its phase, as a network's clipped
 * channels tell it: the phase's offset, plus each channel times its slope. That tells more than the
 * tension, whose place it takes. Stored after the numbers above. */
typedef struct {
    int width; /* 0 if there is none, as for a linear model */
    float offsets[FF_PROBCUT_PHASES], slopes[FF_MAX_WIDTH];
} ff_volatility;

/* The weights' own model, or a typical one if they have none that is sound. */
ff_error_model ff_error_model_of(const ff_weights *weights);
void ff_volatility_of(const ff_weights *weights, ff_volatility *out);
/* `volatility` may be NULL. */
void ff_error_model_store(const ff_error_model *model, const ff_volatility *volatility,
                          ff_weights *weights);
/* How many numbers ff_search_calibrate stores in weights of this model. */
int ff_calibration_size(const ff_model *model);
/* False for weights with no error model, or with an earlier release's shorter one. */
bool ff_has_whole_error_model(const ff_weights *weights);

static inline int ff_error_phase(int empties) {
    return empties < FF_SQUARES ? empties / FF_PHASE_EMPTIES : FF_PROBCUT_PHASES - 1;
}

/* The variance between two depths, as a multiple of the phase's scale squared. */
static inline float ff_error_share(int shallow, int deep) {
    /* What deeper searches discover adds up, and half of it has appeared by this depth. */
    const float settling = 5;
    const float discovered =
        settling / (settling + (float)shallow) - settling / (settling + (float)deep);
    /* The shallow score's own noise, which searching averages out. */
    const float noise = 0.68F / (2 + (float)shallow);
    /* The swing differs from one position to the next. */
    const float parity = (deep - shallow) % 2 ? 0.12F : 0;
    return discovered + noise + parity;
}

/* The standard deviation in discs. A `deep` of all the empties means the final result. */
static inline float ff_error_between(const ff_error_model *model, int empties, int shallow,
                                     int deep) {
    const float resolved = 0.8F; /* the share of the error that the whole depth would remove */
    if (deep == empties) return model->final * (1 - resolved * (float)shallow / (float)empties);
    return model->scale[ff_error_phase(empties)] * sqrtf(ff_error_share(shallow, deep));
}

/* By how much the deep score is expected to exceed the shallow one, in score units. The final
 * result is taken to lie between the odd depths and the even ones. */
static inline int ff_error_drift(const ff_error_model *model, int empties, int shallow, int deep) {
    const float deep_parity = deep == empties ? 0.5F : (float)(deep % 2);
    return (int)(FF_DISC * model->swing[ff_error_phase(empties)] *
                 (deep_parity - (float)(shallow % 2)));
}

/* How unsettled a position is. Scores change most where edges are taken but corners are not, where
 * a corner is threatened, and where moves are few. `replies` are the opponent's moves. */
static inline int ff_tension(ff_board board, uint64_t moves, uint64_t replies) {
    enum { EDGE_DISC = 5, CORNER_DISC = -12, CORNER_THREAT = 11, MOVE = -2 };
    const uint64_t discs = board.mover | board.opponent;
    return EDGE_DISC * __builtin_popcountll(discs & FF_EDGES) +
           CORNER_DISC * __builtin_popcountll(discs & FF_CORNERS) +
           CORNER_THREAT * ((replies & FF_CORNERS) != 0) +
           MOVE * (__builtin_popcountll(moves) + __builtin_popcountll(replies));
}

/* The volatility that a tension stands for. */
static inline float ff_tension_volatility(const ff_error_model *model, int empties, int tension) {
    return model->tension_slope * ((float)tension - model->tension[ff_error_phase(empties)]);
}
