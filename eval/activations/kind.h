/* A network's first dense layer sees the clipped ReLU of the sum of rows. An activation is a layer
 * beside that ReLU: a further function of the sum, whose outputs the dense layer sees as well.
 * Their weights are a tensor that is named by the activation's word.
 *
 * To add one, write eval/activations/NAME.kernel.c with
 *
 *     FF_ACTIVATION_KIND(NAME) = {.word = "...", .about = "...", .play = ..., ...};
 *     FF_ACTIVATION_FORMULA(NAME) { ... }     the same outputs for the exports: see eval/formula.h
 *
 * and add its row to kinds.def. Model files, play, training, storage and every export then know it.
 * The tests hold its formula to its `play`, and its `backward` to its `forward`. */
#pragma once
#include "base/isa.h"
#include "eval/formula.h"

typedef struct {
    const char *word, *about, *example; /* as in ff_layer_word */
    int channels_per_output;            /* 1, or 2 for an output of each pair of channels */
    /* In play, in steps of FF_SUM_SCALE, and within +-FF_MAX_ACTIVE * 8. `sum` has the even ones of
     * its `stride` channels and then the odd ones; so has `out`, with an output for each. */
    void (*play)(const int16_t *sum, int stride, int16_t *out);
    /* In training, in real units and in the channels' own order. */
    void (*forward)(const float *sum, int width, float *out);
    /* Adds to the sum's gradient. */
    void (*backward)(const float *sum, int width, const float *out_gradient, float *sum_gradient);
} ff_activation;

typedef struct {
    const ff_activation *of[FF_ACTIVATIONS];
} ff_activation_kinds;

FF_KERNEL_DECLARE(const ff_activation_kinds, ff_activations);
#define FF_ACTIVATION_KIND(name) const ff_activation FF_KERNEL(ff_activation_##name)

/* It stands apart from the ff_activation, so that a program that only plays can drop it. */
typedef ff_term ff_activation_formula(ff_term sum);
#define FF_ACTIVATION_FORMULA(name)                                                                \
    ff_activation_formula FF_KERNEL(ff_activation_formula_##name);                                 \
    ff_term FF_KERNEL(ff_activation_formula_##name)(ff_term sum)

static inline const ff_activation *ff_activation_at(int kind) {
    return FF_KERNEL_PICK(ff_activations)->of[kind];
}

/* `kind` takes each of a set of activations in turn. */
#define FF_EACH_ACTIVATION(kind, set)                                                              \
    for (int(kind) = 0; (kind) < FF_ACTIVATIONS; (kind)++)                                         \
        if ((set) >> (kind)&1)

/* The outputs of a set of activations on so many channels. */
static inline int ff_activation_outputs(unsigned set, int channels) {
    int outputs = 0;
    FF_EACH_ACTIVATION (kind, set)
        outputs += channels / ff_activation_at(kind)->channels_per_output;
    return outputs;
}

/* Where the outputs of one of the set begin among the first dense layer's inputs. */
static inline int ff_activation_place(unsigned set, int kind, int channels) {
    return channels + ff_activation_outputs(set & ((1U << kind) - 1), channels);
}
