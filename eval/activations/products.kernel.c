/* The product of each pair of channels, each of them held within +-FF_MAX_ACTIVE:
 *
 *     product[k] = held(sum[2k]) * held(sum[2k + 1]) >> 8 */
#include "eval/activations/kind.h"

enum { PRODUCT_SHIFT = 8 };
_Static_assert(1 << PRODUCT_SHIFT == FF_SUM_SCALE, "a product has the scale of the sum");
#define REAL_LIMIT ((float)FF_MAX_ACTIVE / FF_SUM_SCALE)

/* Scaled by 16 each, so that the upper half of their product has the scale of the sum. */
FF_INLINE int16_t scaled_factor(int16_t sum) {
    const int16_t below = sum < FF_MAX_ACTIVE ? sum : FF_MAX_ACTIVE;
    return (int16_t)((below > -FF_MAX_ACTIVE ? below : -FF_MAX_ACTIVE) * 16);
}

static void play_products(const int16_t *restrict sum, int stride, int16_t *restrict out) {
    const int16_t *odd = sum + stride / 2;
    /* Blocks of a known size become vector instructions at any level of optimisation. */
    for (int first = 0; first < stride / 2; first += FF_SIZE_STEP)
        for (int k = first; k < first + FF_SIZE_STEP; k++)
            out[k] = (int16_t)(scaled_factor(sum[k]) * scaled_factor(odd[k]) >> 16);
}

FF_INLINE float real_factor(float sum) {
    const float above = sum > -REAL_LIMIT ? sum : -REAL_LIMIT;
    return above < REAL_LIMIT ? above : REAL_LIMIT;
}

static void products_forward(const float *restrict sum, int width, float *restrict out) {
    for (int k = 0; k < width / 2; k++)
        out[k] = real_factor(sum[2 * k]) * real_factor(sum[2 * k + 1]);
}

/* A factor that is held at its limit passes no gradient on. */
FF_INLINE float factor_gradient(float own, float other, float out_gradient) {
    return ((own > -REAL_LIMIT) & (own < REAL_LIMIT)) ? out_gradient * real_factor(other) : 0;
}

static void products_backward(const float *restrict sum, int width,
                              const float *restrict out_gradient, float *restrict sum_gradient) {
    for (int k = 0; k < width / 2; k++) {
        sum_gradient[2 * k] += factor_gradient(sum[2 * k], sum[2 * k + 1], out_gradient[k]);
        sum_gradient[2 * k + 1] += factor_gradient(sum[2 * k + 1], sum[2 * k], out_gradient[k]);
    }
}

FF_ACTIVATION_KIND(products) = {.word = "products",
                                .about = "the first dense layer also sees products of channels",
                                .example = "sum 48\nproducts",
                                .channels_per_output = 2,
                                .play = play_products,
                                .forward = products_forward,
                                .backward = products_backward};

FF_ACTIVATION_FORMULA(products) {
    const ff_term held = ff_term_clamp(sum, -FF_MAX_ACTIVE, FF_MAX_ACTIVE);
    const ff_term even = ff_term_column(held, 0, 2);
    const ff_term odd = ff_term_column(held, 1, 2);
    return ff_term_with(FF_OP_SHIFT, ff_term_pair(FF_OP_MULTIPLY, even, odd), PRODUCT_SHIFT);
}
