/* A warm start. What is new to the model starts so as to change no score. */
#include "train/inherit.h"
#include <string.h>

bool ff_can_inherit(const ff_model *model, const ff_model *parent) {
    return (model->layers.kind == FF_NETWORK) == (parent->layers.kind == FF_NETWORK);
}

void ff_trainer_inherit(ff_trainer *trainer, const ff_weights *parent,
                        const ff_progress *progress) {
    if (!ff_can_inherit(&trainer->model, &parent->model)) return;
    const bool same_features = strcmp(trainer->model.features, parent->model.features) == 0;
    ff_inherit_rows(trainer, parent, same_features ? NULL : progress);
    if (parent->network) ff_inherit_heads(trainer, parent, progress);
}

/* A head's share of a tensor, as a matrix. A vector is one line. */
typedef struct {
    size_t lines, columns;
} extent;

static extent extent_of(const ff_tensor *tensor) {
    const size_t columns = tensor->rank > 1 ? tensor->shape[tensor->rank - 1] : 1;
    return (extent){.lines = ff_tensor_slice(tensor) / columns, .columns = columns};
}

/* The parent's ply or head that stands for this one. A head takes after that of its middle ply. */
static int parent_index(const ff_trainer *trainer, const ff_weights *parent,
                        const ff_tensor *tensor, int index) {
    if (tensor->axis == FF_BY_PLY) return index;
    const int span = trainer->model.layers.head_plies;
    return ff_head_of(parent->model.layers.head_plies, index * span + (span - 1) / 2);
}

/* What the parent has is copied. A new unit keeps its random inputs, so that it can learn, and
 * a new channel its random outputs, since it is still 0. But no old unit listens to a new one. */
static void copy_share(const ff_tensor *old, int old_index, const ff_tensor *tensor,
                       bool keep_new_lines, float *values) {
    const extent had = extent_of(old);
    const extent has = extent_of(tensor);
    const size_t first = old_index * ff_tensor_slice(old);
    for (size_t i = 0; i < has.lines; i++)
        for (size_t j = 0; j < has.columns; j++) {
            float *value = &values[i * has.columns + j];
            if (i < had.lines && j < had.columns)
                *value = ((float)ff_tensor_at(old, first + i * had.columns + j) - old->zero) /
                         old->scale;
            else if (tensor->rank < 3 || (j < had.columns && !keep_new_lines))
                *value = 0;
        }
}

/* A layer that the parent lacks hands its inputs on unchanged, as far as it has units for them. */
static void pass_through(ff_trainer *trainer, int layer, int kept) {
    const ff_head_layout *heads = &trainer->heads;
    const int inputs = ff_layer_inputs(&heads->layers, layer);
    const int units = heads->layers.units[layer];
    for (int head = 0; head < heads->count; head++) {
        float *matrix = trainer->values + head * heads->size + heads->dense[layer];
        for (int i = 0; i < inputs; i++)
            for (int j = 0; j < units && j < kept; j++) matrix[i * units + j] = (float)(i == j);
    }
}

static void note_size(const ff_progress *progress, const char *what, int had, int has) {
    if (has > had)
        ff_progress_notef(progress, "kept all %d %s, and added %d", had, what, has - had);
    if (has < had)
        ff_progress_notef(progress, "kept the first %d of %d %s, and dropped the rest", has, had,
                          what);
}

static void note_layers(const ff_layers *had, const ff_layers *has, const ff_progress *progress) {
    static const char *const units[FF_MAX_DENSE] = {"units of the first dense layer",
                                                    "units of the second dense layer",
                                                    "units of the third dense layer"};
    note_size(progress, "channels", had->width, has->width);
    note_size(progress, "dense layers", had->dense_count, has->dense_count);
    for (int layer = 0; layer < FF_MAX_DENSE && had->units[layer] && has->units[layer]; layer++)
        note_size(progress, units[layer], had->units[layer], has->units[layer]);
    FF_EACH_ACTIVATION (kind, had->activations ^ has->activations) {
        ff_progress_notef(progress, "%s the %s", has->activations >> kind & 1 ? "added" : "dropped",
                          ff_activation_at(kind)->word);
    }
    if (had->grouped != has->grouped)
        ff_progress_notef(progress, "%s the groups, so the odd channels have to adapt",
                          has->grouped ? "added" : "dropped");
    if (had->phases != has->phases)
        ff_progress_notef(progress, "each phase starts with the old rows of its middle ply");
    if (had->head_plies != has->head_plies)
        ff_progress_notef(progress, "each head starts as the old one of its middle ply");
}

void ff_inherit_heads(ff_trainer *trainer, const ff_weights *parent, const ff_progress *progress) {
    const ff_layers *had = &parent->model.layers;
    const ff_layers *has = &trainer->model.layers;
    const ff_tensors tensors = ff_model_tensors(&trainer->model);
    for (int t = 1; t < tensors.count; t++) {
        const ff_tensor *tensor = &tensors.items[t];
        const ff_tensor *old = ff_tensors_find(&parent->tensors, tensor->name);
        const bool from_channels = strcmp(tensor->name, ff_dense_name(0)) == 0;
        for (int index = 0; old && index < (int)tensor->shape[0]; index++)
            copy_share(old, parent_index(trainer, parent, tensor, index), tensor, from_channels,
                       trainer->values + ff_head_place(&trainer->heads, &tensors, t, index));
    }
    for (int layer = had->dense_count; layer < has->dense_count; layer++)
        pass_through(trainer, layer, had->units[had->dense_count - 1]);
    /* The old output was of a layer that is gone. */
    for (int head = 0; has->dense_count < had->dense_count && head < trainer->heads.count; head++)
        memset(trainer->values + head * trainer->heads.size + trainer->heads.out, 0,
               has->units[has->dense_count - 1] * sizeof(float));
    note_layers(had, has, progress);
}
