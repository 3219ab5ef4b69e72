#include "train/checkpoint_v1.h"
#include "exchange/weights_file.h"
#include <string.h>

enum { HEADS = 15, PLIES = 5, WIDTH = 64, UNITS = 32 };

typedef struct {
    float bias[PLIES][WIDTH], direct[PLIES][WIDTH];
    float out_bias[16], hidden_bias[UNITS], out[UNITS];
    float hidden[WIDTH][UNITS];
} old_head;

/* The rows and their rates follow, as they do now. */
typedef struct {
    old_head values[HEADS], mean[HEADS], square[HEADS];
    float filled[16];
    uint64_t seen, unused[7];
} old_heads;

static size_t rows_bytes(const ff_trainer *trainer) {
    return trainer->set->rows * (trainer->stride * sizeof(int16_t) + sizeof(float));
}

size_t ff_checkpoint_v1_bytes(const ff_trainer *trainer) {
    return ff_model_is_version_1(&trainer->model) ? sizeof(old_heads) + rows_bytes(trainer) : 0;
}

static void load_head(const old_head *old, const ff_head_layout *layout, float *head) {
    const size_t width = (size_t)layout->layers.width;
    for (size_t ply = 0; ply < PLIES; ply++) {
        memcpy(head + layout->bias + ply * width, old->bias[ply], width * sizeof(float));
        memcpy(head + layout->direct + ply * width, old->direct[ply], width * sizeof(float));
    }
    memcpy(head + layout->dense[0], old->hidden, width * sizeof old->hidden[0]);
    memcpy(head + layout->dense_bias[0], old->hidden_bias, sizeof old->hidden_bias);
    memcpy(head + layout->out, old->out, sizeof old->out);
    memcpy(head + layout->out_bias, old->out_bias, PLIES * sizeof(float));
}

void ff_checkpoint_v1_load(const void *block, ff_trainer *trainer) {
    const old_heads *old = block;
    const ff_head_layout *layout = &trainer->heads;
    /* A linear model's heads never change. */
    for (size_t head = 0; layout->layers.kind == FF_NETWORK && head < HEADS; head++) {
        load_head(&old->values[head], layout, trainer->values + head * layout->size);
        load_head(&old->mean[head], layout, trainer->mean + head * layout->size);
        load_head(&old->square[head], layout, trainer->square + head * layout->size);
        trainer->counts->filled[head] = old->filled[head];
    }
    trainer->counts->seen = old->seen;
    memcpy(trainer->rows, old + 1, rows_bytes(trainer));
}
