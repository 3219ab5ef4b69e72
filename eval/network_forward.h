/* The forward pass of eval/network.h, written once. A caller that passes a constant shape gets its
 * loops unrolled and its sums in registers; any other shape runs the same code with counters. */
#pragma once
#include "eval/network_sum.h"

enum { FF_WORD_LANES = FF_LANES / 2 }; /* 32-bit lanes in a vector */

/* FF_UNIT_BLOCK units are summed at once. Browsers have too few registers for more. */
#ifdef __wasm__
enum { FF_UNIT_BLOCK = 16 };
#define FF_UNROLL_INPUTS _Pragma("GCC unroll 2")
#else
enum { FF_UNIT_BLOCK = 32 };
#define FF_UNROLL_INPUTS _Pragma("GCC unroll 8")
#endif

/* `block` units of a dense layer that has `units` in all, after their clipped ReLU. */
FF_INLINE void ff_dense_block(const int16_t *inputs, int input_count, const int16_t *weights,
                              const int32_t *bias, int units, const int block, int32_t *out) {
    typedef uint32_t pair __attribute__((may_alias));
    ff_pair_sums sums[FF_UNIT_BLOCK / FF_WORD_LANES];
    FF_UNROLL_VECTORS
    for (int v = 0; v < block / FF_WORD_LANES; v++) sums[v] = (ff_pair_sums){0};
    FF_UNROLL_INPUTS
    for (int i = 0; i < input_count / 2; i++) {
        const ff_v16 both = (ff_v16)((ff_v32){0} + ((const pair *)inputs)[i]);
        const ff_v16 *line = (const ff_v16 *)(weights + 2 * i * units);
        FF_UNROLL_VECTORS
        for (int v = 0; v < block / FF_WORD_LANES; v++)
            ff_accumulate_pairs(&sums[v], both, line[v]);
    }
    FF_UNROLL_VECTORS
    for (int v = 0; v < block / FF_WORD_LANES; v++) {
        const ff_v32 sum = ff_pairs_summed(sums[v]) + ((const ff_v32 *)bias)[v];
        ((ff_v32 *)out)[v] = ff_clamp32((ff_s32)sum >> FF_DENSE_SHIFT, FF_MAX_ACTIVE);
    }
}

FF_INLINE void ff_dense_layer(const ff_network *network, ff_network_shape shape, int layer,
                              int head, const int16_t *inputs, int32_t *out) {
    const int count = ff_dense_inputs(shape, layer);
    const int units = shape.units[layer];
    const int16_t *weights = network->dense[layer] + (size_t)head * count * units;
    const int32_t *bias = network->dense_bias[layer] + head * units;
    int j = 0;
    for (; j + FF_UNIT_BLOCK <= units; j += FF_UNIT_BLOCK)
        ff_dense_block(inputs, count, weights + 2 * j, bias + j, units, FF_UNIT_BLOCK, out + j);
    if (j < units)
        ff_dense_block(inputs, count, weights + 2 * j, bias + j, units, FF_SIZE_STEP, out + j);
}

FF_INLINE int ff_read_out(const ff_readout *readout, const int16_t *channels, int stride) {
    ff_v32 total = {0};
    FF_UNROLL_VECTORS
    for (int v = 0; v < stride / FF_LANES; v++)
        total +=
            ff_multiply_add(((const ff_v16 *)channels)[v], ((const ff_v16 *)readout->weights)[v]);
    return (int32_t)ff_total(total);
}

/* The score, not yet clamped. With a `readout`, it also sets `reading`. */
FF_INLINE int ff_network_forward(const ff_network *network, const ff_network_shape shape,
                                 const uint32_t *entries, int ply, const ff_readout *readout,
                                 int *reading) {
    const int stride = shape.stride;
    _Alignas(64) int16_t sum[FF_MAX_WIDTH];
    _Alignas(64) int16_t inputs[FF_MAX_WIDTH * (1 + FF_ACTIVATIONS)];
    ff_network_sum(network, shape, entries, ply, sum);

    ff_v32 total = {0};
    const ff_v16 *bias = (const ff_v16 *)(network->bias + ply * stride);
    const ff_v16 *direct = (const ff_v16 *)(network->direct + ply * stride);
    FF_UNROLL_VECTORS
    for (int v = 0; v < stride / FF_LANES; v++) {
        const ff_v16 channels = ((ff_v16 *)sum)[v] + bias[v];
        total += ff_multiply_add(channels, direct[v]);
        ((ff_v16 *)inputs)[v] = ff_clamp16(channels, FF_MAX_ACTIVE);
        if (shape.activations) ((ff_v16 *)sum)[v] = channels;
    }
    FF_EACH_ACTIVATION (kind, shape.activations) {
        int16_t *outputs = inputs + ff_activation_place(shape.activations, kind, stride);
        FF_KERNEL(ff_activations).of[kind]->play(sum, stride, outputs);
    }
    __asm__("" : "+m"(inputs)); /* broadcasts from memory cost less than shuffles */
    if (readout) *reading = ff_read_out(readout, inputs, stride);

    const int head = network->head_of[ply];
    _Alignas(64) int32_t units[FF_MAX_UNITS];
    ff_dense_layer(network, shape, 0, head, inputs, units);
    for (int layer = 1; layer < shape.dense_count; layer++) {
        for (int first = 0; first < shape.units[layer - 1]; first += FF_SIZE_STEP)
            for (int j = first; j < first + FF_SIZE_STEP; j++) inputs[j] = (int16_t)units[j];
        ff_dense_layer(network, shape, layer, head, inputs, units);
    }
    const int last = shape.units[shape.dense_count - 1];
    const ff_v16 *out = (const ff_v16 *)(network->out + 2 * head * last);
    FF_UNROLL_VECTORS
    for (int v = 0; v < last / FF_WORD_LANES; v++)
        total += ff_multiply_add(((const ff_v16 *)units)[v], out[v]);
    return (int32_t)(ff_total(total) + (uint32_t)network->out_bias[ply]) >> FF_OUTPUT_SHIFT;
}
