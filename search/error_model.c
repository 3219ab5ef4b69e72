#include "search/error_model.h"
#include <string.h>

enum {
    VERSION = 2,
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

ff_error_model ff_error_model_of(const ff_weights *weights) {
    ff_error_model model = typical;
    if (is_sound(weights, VERSION, NUMBERS)) {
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

void ff_error_model_store(const ff_error_model *model, ff_weights *weights) {
    weights->calibration_count = 1 + NUMBERS;
    weights->calibration[0] = VERSION;
    memcpy(weights->calibration + 1, model, sizeof *model);
}
