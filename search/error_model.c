#include "search/error_model.h"
#include <string.h>

enum { VERSION = 1, NUMBERS = sizeof(ff_error_model) / sizeof(float) };

static bool is_sound(const ff_weights *weights) {
    if (!weights || weights->calibration_count != 1 + NUMBERS || weights->calibration[0] != VERSION)
        return false;
    for (int i = 1; i <= NUMBERS; i++)
        if (!(weights->calibration[i] > 0.01F && weights->calibration[i] < 1000)) return false;
    return true;
}

ff_error_model ff_error_model_of(const ff_weights *weights) {
    ff_error_model model = {7.5F, {8, 8, 7.5F, 6.5F, 5.5F, 4.5F, 4, 3.5F}};
    if (is_sound(weights)) memcpy(&model, weights->calibration + 1, sizeof model);
    return model;
}

void ff_error_model_store(const ff_error_model *model, ff_weights *weights) {
    weights->calibration_count = 1 + NUMBERS;
    weights->calibration[0] = VERSION;
    memcpy(weights->calibration + 1, model, sizeof *model);
}
