#include "eval/weights.h"
#include "base/memory.h"
#include "eval/weights_kernel.h"
#include <math.h>
#include <string.h>

uint64_t ff_weights_memory(const ff_model *model) {
    const ff_tensors tensors = ff_model_tensors(model);
    uint64_t for_an_entry = sizeof(uint32_t); /* its row's number */
    if (model->layers.kind == FF_NETWORK)
        for_an_entry += (uint64_t)model->layers.phases * ff_stride_of(model->layers.width);
    if (model->layers.kind == FF_LINEAR) for_an_entry += FF_PLIES * sizeof(int16_t);
    return ff_tensors_bytes(&tensors) + model->entries * for_an_entry;
}

static ff_error *allocate(ff_weights *weights) {
    const ff_model *model = &weights->model;
    FF_TRY(ff_feature_set_new(model, &weights->set));
    weights->tensors = ff_model_tensors(model);
    for (int i = 0; i < weights->tensors.count; i++) {
        ff_tensor *tensor = &weights->tensors.items[i];
        tensor->data = ff_table_alloc(ff_tensor_bytes(tensor));
        if (!tensor->data) return FF_NO_MEMORY();
    }
    if (model->layers.kind == FF_NETWORK)
        weights->network = ff_network_new(model, &weights->tensors, weights->set);
    else if (model->layers.kind == FF_LINEAR)
        weights->tables = ff_table_alloc((size_t)FF_PLIES * model->entries * sizeof(int16_t));
    else
        weights->tables = weights->tensors.items[0].data;
    return weights->network || weights->tables ? NULL : FF_NO_MEMORY();
}

ff_error *ff_weights_new(const ff_model *model, ff_weights **out) {
    *out = NULL;
    if (model->layers.kind == FF_NO_LAYERS)
        return FF_FAIL("the model has no layers; add a line such as 'sum 64' or 'linear'");
    FF_TRY(ff_memory_check("this model", ff_weights_memory(model),
                           "use fewer or shorter patterns, or a smaller width"));
    ff_weights *weights = calloc(1, sizeof *weights);
    if (!weights) return FF_NO_MEMORY();
    weights->model = *model;
    ff_error *error = allocate(weights);
    if (error) ff_weights_free(weights);
    *out = error ? NULL : weights;
    return error;
}

ff_error *ff_weights_from_text(const char *model_text, ff_weights **out) {
    *out = NULL;
    ff_model model;
    FF_TRY(ff_model_parse(model_text, &model));
    return ff_weights_new(&model, out);
}

ff_error *ff_weights_copy(const ff_weights *weights, ff_weights **out) {
    ff_error *error = ff_weights_new(&weights->model, out);
    ff_weights *copy = *out;
    if (!copy) return error;
    for (int i = 0; i < weights->tensors.count; i++) {
        const ff_tensor *tensor = &weights->tensors.items[i];
        memcpy(copy->tensors.items[i].data, tensor->data, ff_tensor_bytes(tensor));
    }
    copy->scoring = weights->scoring;
    copy->calibration_count = weights->calibration_count;
    memcpy(copy->calibration, weights->calibration, sizeof copy->calibration);
    ff_weights_prepare(copy);
    return NULL;
}

void ff_weights_free(ff_weights *weights) {
    if (!weights) return;
    ff_network_free(weights->network);
    if (weights->model.layers.kind == FF_LINEAR) ff_table_free(weights->tables);
    for (int i = 0; i < weights->tensors.count; i++) ff_table_free(weights->tensors.items[i].data);
    ff_feature_set_free(weights->set);
    free(weights->lineage);
    free(weights->source);
    free(weights);
}

void ff_basis(int16_t basis[FF_PLIES][FF_BASIS]) {
    const double first_amplitude = 1.4;
    const double falloff = 0.8; /* so that quick changes over the plies are learned more slowly */
    for (int ply = 0; ply < FF_PLIES; ply++) {
        basis[ply][0] = FF_BASIS_ONE;
        for (int k = 1; k < FF_BASIS; k++) {
            const double wave = cos(M_PI * k * ply / (FF_PLIES - 1));
            basis[ply][k] =
                (int16_t)lround(FF_BASIS_ONE * (first_amplitude * pow(falloff, k) * wave));
        }
    }
}

void ff_weights_prepare(ff_weights *weights) {
    if (weights->network) ff_network_fill(weights->network, &weights->tensors, weights->set);
    if (weights->model.layers.kind == FF_LINEAR) FF_KERNEL_PICK(ff_weights_kernel)->expand(weights);
}

static const char *const scoring_names[] = {[FF_SCORING_PLAIN] = "plain",
                                            [FF_SCORING_EDAX] = "edax",
                                            [FF_SCORING_EGAROUCID] = "egaroucid",
                                            [FF_SCORING_ZEBRA] = "zebra"};

const char *ff_scoring_name(ff_scoring scoring) {
    return scoring_names[scoring];
}

ff_error *ff_scoring_parse(const char *name, ff_scoring *scoring) {
    for (size_t i = 0; i < FF_COUNT(scoring_names); i++)
        if (strcmp(name, scoring_names[i]) == 0) {
            *scoring = (ff_scoring)i;
            return NULL;
        }
    return FF_FAIL("unknown scoring '%.60s'", name);
}

int ff_evaluate(const ff_weights *weights, ff_board board) {
    return FF_KERNEL_PICK(ff_weights_kernel)->evaluate(weights, board);
}

void ff_channels(const ff_weights *weights, ff_board board, float *channels) {
    FF_KERNEL_PICK(ff_weights_kernel)->channels(weights, board, channels);
}
