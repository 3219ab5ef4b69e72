/* A network's tensors, rearranged for vector instructions. For ply p and its head h, with >>
 * rounding down and clip(x) = x held within 0 .. FF_MAX_ACTIVE:
 *
 *     sum[c]     = bias[p][c] + the sum of vectors[row][c] over all lookups
 *                  (with groups, an odd c counts each group's part as at least 0)
 *     unit[j]    = clip((hidden_bias[h][j] + sum_c clip(sum[c]) * hidden[h][c][j]
 *                                          + the like for each activation) >> 10)
 *     unit[j]    = clip((hidden2_bias[h][j] + sum_i unit[i] * hidden2[h][i][j]) >> 10), and so on
 *     score      = (out_bias[p] + sum_c sum[c] * direct[p][c] + sum_j unit[j] * out[h][j]) >> 7
 *
 * Sums wrap at 16 bits in `sum` and at 32 bits elsewhere. */
#pragma once
#include "eval/activations/kind.h"
#include "eval/feature_set.h"
#include "eval/tensors.h"

/* The sizes that a kernel is written for. */
typedef struct {
    int stride; /* the width, rounded up to a multiple of FF_STRIDE_STEP */
    bool grouped;
    unsigned activations;
    int dense_count, units[FF_MAX_DENSE];
} ff_network_shape;

enum { FF_STRIDE_STEP = 32 };
enum {
    FF_BYTE_BIAS = 128
}; /* makes a signed byte unsigned, so that it carries nothing into its word */

/* Shapes with a kernel of their own, whose loops are unrolled. Each has one dense layer: the plain
 * ones of 32 units, and the grouped ones of 16. */
typedef enum {
    FF_ANY_SHAPE,
    FF_PLAIN_32,
    FF_PLAIN_64,
    FF_PLAIN_96,
    FF_PLAIN_128,
    FF_GROUPED_32,
    FF_GROUPED_64
} ff_network_kernel;

/* Summing pairs of bytes as words leaves the even channels apart from the odd ones. So whatever
 * meets the sum has its `stride` channels in that order: the even ones, then the odd ones. */
typedef struct {
    ff_network_shape shape;
    ff_network_kernel kernel;
    uint8_t head_of[FF_PLIES];
    int phases, lookups;
    ff_groups groups;
    uint8_t *entry_vectors; /* [phases][entries][stride], each value plus FF_BYTE_BIAS */
    const uint8_t *vectors_of[FF_PLIES]; /* those of each ply's phase */
    int16_t *bias, *direct;              /* [ply][stride]; the bias takes FF_BYTE_BIAS back */
    /* [head][inputs / 2][units][2]: two inputs' weights side by side, for multiply-add. */
    int16_t *dense[FF_MAX_DENSE];
    int16_t *out; /* [head][units][2]; the second of each pair is 0 */
    /* The tensors themselves. */
    const int32_t *dense_bias[FF_MAX_DENSE], *out_bias;
} ff_network;

static inline int ff_stride_of(int width) {
    return (width + FF_STRIDE_STEP - 1) / FF_STRIDE_STEP * FF_STRIDE_STEP;
}

static inline size_t ff_place_of_channel(const ff_network *network, size_t channel) {
    return channel / 2 + channel % 2 * (size_t)network->shape.stride / 2;
}

static inline int ff_dense_inputs(ff_network_shape shape, int layer) {
    if (layer) return shape.units[layer - 1];
    return shape.stride + ff_activation_outputs(shape.activations, shape.stride);
}

/* A second output, for the search: a weighted sum of the clipped channels. */
enum { FF_READOUT_SCALE = 1 << 18 }; /* steps in a real 1 of that sum */
typedef struct {
    _Alignas(64) int16_t weights[FF_MAX_WIDTH]; /* in the network's order of channels */
} ff_readout;

/* `weights` has one real number for each of the `width` channels. */
void ff_readout_fill(ff_readout *readout, const ff_network *network, const float *weights,
                     int width);

/* NULL without memory. `tensors` must outlive the network, which scores as if they were all 0 until
 * it is filled. */
ff_network *ff_network_new(const ff_model *model, const ff_tensors *tensors,
                           const ff_feature_set *set);
void ff_network_free(ff_network *network);
void ff_network_fill(ff_network *network, const ff_tensors *tensors, const ff_feature_set *set);
