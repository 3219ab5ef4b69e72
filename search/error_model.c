#include "search/error_model.h"
#include <string.h>

enum {
    PLAIN_VERSION = 2,
    NETWORK_VERSION = 3, /* the same, followed by the volatility */
    NUMBERS = sizeof(ff_error_model) / sizeof(float),
    FIRST_NUMBERS = 1 + FF_PROBCUT_PHASES, /* version 1 had `final` and `scale` alone */
    LARGEST = 1000
};

static const ff_error_model typical = {.final = 7.5F,
                                       .scale = {6, 6, 5.5F, 4.8F, 4.1F, 3.3F, 3, 2.6F},
                                       .swing = {2, 2, 2, 2, 2, 2, 2, 2},
                                       .tension = {75, 58, 30, 2, -18, -28, -26, -18},
                                       .tension_slope = 0.008F};

static bool is_sound(const ff_weights *weights, int version, int numbers) {
    const float least_deviation = 0.01F;
    if (!weights || weights->calibration_count != 1 + numbers) return false;
    if (weights->calibration[0] != (float)version) return false;
    const float *stored = weights->calibration + 1;
    for (int i = 0; i < numbers; i++)
        if (!(fabsf(stored[i]) < LARGEST) || (i < FIRST_NUMBERS && stored[i] <= least_deviation))
            return false;
    return numbers < NUMBERS || fabsf(stored[NUMBERS - 1]) <= 1;
}

int ff_calibration_size(const ff_model *model) {
    const bool network = model->layers.kind == FF_NETWORK;
    return 1 + NUMBERS + (network ? FF_PROBCUT_PHASES + model->layers.width : 0);
}

bool ff_has_whole_error_model(const ff_weights *weights) {
    return weights->calibration_count == ff_calibration_size(&weights->model);
}

static bool has_volatility(const ff_weights *weights) {
    return weights && weights->network &&
           is_sound(weights, NETWORK_VERSION, ff_calibration_size(&weights->model) - 1);
}

void ff_volatility_of(const ff_weights *weights, ff_volatility *out) {
    out->width = has_volatility(weights) ? weights->model.layers.width : 0;
    if (!out->width) return;
    const float *stored = weights->calibration + 1 + NUMBERS;
    memcpy(out->offsets, stored, sizeof out->offsets);
    memcpy(out->slopes, stored + FF_PROBCUT_PHASES, (size_t)out->width * sizeof(float));
}

ff_error_model ff_error_model_of(const ff_weights *weights) {
    ff_error_model model = typical;
    if (has_volatility(weights) || is_sound(weights, PLAIN_VERSION, NUMBERS)) {
        memcpy(&model, weights->calibration + 1, sizeof model);
    } else if (is_sound(weights, 1, FIRST_NUMBERS)) {
        /* Its shares had no term for noise. This gives the depths that it measured the same
         * variance in all. */
        const float rescaled = 0.738F;
        memcpy(&model, weights->calibration + 1, FIRST_NUMBERS * sizeof(float));
        for (int phase = 0; phase < FF_PROBCUT_PHASES; phase++) model.scale[phase] *= rescaled;
    }
    return model;
}

void ff_error_model_store(const ff_error_model *model, const ff_volatility *volatility,
                          ff_weights *weights) {
    weights->calibration_count = volatility ? ff_calibration_size(&weights->model) : 1 + NUMBERS;
    weights->calibration[0] = volatility ? NETWORK_VERSION : PLAIN_VERSION;
    memcpy(weights->calibration + 1, model, sizeof *model);
    if (!volatility) return;
    float *stored = weights->calibration + 1 + NUMBERS;
    memcpy(stored, volatility->offsets, sizeof volatility->offsets);
    memcpy(stored + FF_PROBCUT_PHASES, volatility->slopes,
           (size_t)volatility->width * sizeof(float));
}
