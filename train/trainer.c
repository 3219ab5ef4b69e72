/* A trainer's life. */
#include "base/memory.h"
#include "train/blas.h"
#include "train/state.h"

#define FIRST_ROW_RATE 0.1f /* as if each row had had 100 visits */

uint64_t ff_trainer_memory(const ff_model *model) {
    const ff_head_layout heads = ff_head_layout_of(model);
    const uint64_t row = ff_stride_of(heads.layers.width) * sizeof(int16_t) + sizeof(float);
    return sizeof(ff_trainer_counts) + 3 * heads.count * heads.size * sizeof(float) +
           ff_model_all_rows(model) * row;
}

static ff_error *start(ff_trainer *trainer, uint64_t seed) {
    FF_TRY(ff_feature_set_new(&trainer->model, &trainer->set));
    trainer->heads = ff_head_layout_of(&trainer->model);
    trainer->stride = ff_stride_of(trainer->heads.layers.width);
    trainer->state_bytes = ff_trainer_memory(&trainer->model);
    trainer->counts = ff_table_alloc(trainer->state_bytes);
    if (!trainer->counts) return FF_NO_MEMORY();
    const size_t floats = trainer->heads.count * trainer->heads.size;
    const size_t rows = ff_model_all_rows(&trainer->model);
    trainer->values = (float *)(trainer->counts + 1);
    trainer->mean = trainer->values + floats;
    trainer->square = trainer->mean + floats;
    trainer->rows = (int16_t *)(trainer->square + floats);
    trainer->row_rates = (float *)(trainer->rows + rows * trainer->stride);
    for (size_t row = 0; row < rows; row++) trainer->row_rates[row] = FIRST_ROW_RATE;
    ff_heads_start(&trainer->heads, seed, trainer->values);
    return NULL;
}

ff_error *ff_trainer_new(const ff_model *model, uint64_t seed, ff_trainer **out) {
    *out = NULL;
    FF_TRY(ff_blas_prepare());
    ff_model trained = *model;
    trained.layers = ff_layers_trained(model->layers);
    FF_TRY(ff_memory_check("training this model",
                           ff_trainer_memory(&trained) + ff_weights_memory(&trained),
                           "use fewer or shorter patterns, or a smaller width"));
    ff_trainer *trainer = calloc(1, sizeof *trainer);
    if (!trainer) return FF_NO_MEMORY();
    trainer->model = trained;
    ff_error *error = start(trainer, seed);
    if (error) ff_trainer_free(trainer);
    *out = error ? NULL : trainer;
    return error;
}

ff_error *ff_trainer_from(const ff_weights *weights, ff_trainer **out) {
    FF_TRY(ff_trainer_new(&weights->model, 0, out));
    ff_trainer_inherit(*out, weights, NULL);
    return NULL;
}

void ff_trainer_free(ff_trainer *trainer) {
    if (!trainer) return;
    ff_feature_set_free(trainer->set);
    ff_table_free(trainer->counts);
    free(trainer);
}

const ff_model *ff_trainer_model(const ff_trainer *trainer) {
    return &trainer->model;
}

const char *ff_trainer_blas(void) {
    return openblas_get_corename();
}
