/* A pass of training. For each batch, a thread sums and later steps the rows of its own features,
 * so rows never move between caches; in between it runs its own heads. */
#include "eval/indices.h"
#include "train/rows.h"

#define HEAD_STEP 0.0005f /* at a rate of 1 */
/* The share of each new gradient in Adam's moments. */
#define ADAM_MEAN 0.1f
#define ADAM_SQUARE 0.002f

enum { FIRST_BATCH = 16 };

/* A common row takes many steps in one batch, and would overshoot while its steps are large.
 * So batches grow as the steps shrink. */
static span batch_at(const ff_pass_job *job, size_t first) {
    const double ideal = FIRST_BATCH + sqrt((double)(job->trainer->counts->seen + first)) / 2;
    const size_t size = (size_t)fmin(ideal, FF_MAX_BATCH);
    const size_t left = job->count - first;
    return (span){.first = first, .count = (int)(size < left ? size : left)};
}

/* An entry's row is found a few positions after it was asked for, by when it has arrived. */
static void look_up(const ff_pass_job *job, span batch, int thread, ff_batch_inputs *inputs) {
    enum { POSITIONS_AHEAD = 8, ROWS_BEHIND = 4 };
    const ff_feature_set *set = job->trainer->set;
    const int lookups = set->lookups;
    const uint32_t *order = job->order + batch.first;
    const int first = batch.count * thread / job->pass.threads;
    const int end = batch.count * (thread + 1) / job->pass.threads;
    _Alignas(64) uint32_t waiting[ROWS_BEHIND][FF_ENTRIES_ROOM];
    for (int i = first; i < end + ROWS_BEHIND; i++) {
        uint32_t *entries = waiting[i % ROWS_BEHIND];
        if (i - ROWS_BEHIND >= first) {
            uint32_t *restrict rows = inputs->rows + (i - ROWS_BEHIND) * lookups;
            const uint32_t of_phase =
                ff_model_first_row(&job->trainer->model, inputs->plies[i - ROWS_BEHIND]);
            for (int k = 0; k < lookups; k++)
                rows[k] = of_phase + set->row_of[entries[job->lookup_order[k]]];
        }
        if (i >= end) continue;
        if (i + POSITIONS_AHEAD < end)
            __builtin_prefetch(&job->positions[order[i + POSITIONS_AHEAD]]);
        const ff_position *position = &job->positions[order[i]];
        ff_indices indices;
        ff_indices_init(&indices, set, position->board);
        ff_indices_look_up(&indices, set, position->board, ff_moves(position->board), entries);
        for (int k = 0; k < lookups; k++) __builtin_prefetch(&set->row_of[entries[k]]);
        inputs->targets[i] = position->label / FF_SCORE_DISCS;
        inputs->plies[i] = (uint8_t)ff_ply(position->board);
    }
}

FF_INLINE ff_layers plain_layers(int width, int units) {
    return (ff_layers){.kind = FF_NETWORK, .width = width, .dense_count = 1, .units = {units}};
}

static void head_gradient(const ff_head_layout *layout, const float *head, ff_head_batch *batch) {
    const ff_layers *layers = &layout->layers;
    const bool plain = !layers->activations && layers->dense_count == 1;
    const int units = plain ? layers->units[0] : 0;
    if (layers->kind != FF_NETWORK)
        linear_gradient(head, batch);
    else if (layers->width == 32 && units == 16)
        network_gradient(layout, head, plain_layers(32, 16), batch);
    else if (layers->width == 64 && units == 16)
        network_gradient(layout, head, plain_layers(64, 16), batch);
    else if (layers->width == 32 && units == 32)
        network_gradient(layout, head, plain_layers(32, 32), batch);
    else if (layers->width == 64 && units == 32)
        network_gradient(layout, head, plain_layers(64, 32), batch);
    else
        network_gradient(layout, head, *layers, batch);
}

/* Adam. The tiny terms keep the moments of an idle unit from becoming slow denormal numbers. */
static void step_head(ff_trainer *trainer, int head, const float *restrict gradient, float rate) {
    const size_t size = trainer->heads.size;
    float *restrict value = trainer->values + head * size;
    float *restrict mean = trainer->mean + head * size;
    float *restrict square = trainer->square + head * size;
    float *filled = &trainer->counts->filled[head];
    *filled += ADAM_SQUARE * (1 - *filled);
    rate *= sqrtf(*filled);
    for (size_t i = 0; i < size; i++) {
        mean[i] += ADAM_MEAN * (gradient[i] + 1e-20f - mean[i]);
        square[i] += ADAM_SQUARE * (gradient[i] * gradient[i] + 1e-8f - square[i]);
        value[i] -= rate * mean[i] / sqrtf(square[i]);
    }
}

static void run_head(ff_pass_job *job, const ff_batch_inputs *inputs, const uint16_t *members,
                     int head, ff_head_batch *batch, float rate) {
    ff_trainer *trainer = job->trainer;
    const ff_layers *layers = &trainer->heads.layers;
    for (int n = 0; n < batch->count; n++) {
        gather_sum(job, members[n], batch->sums + n * layers->width);
        batch->targets[n] = inputs->targets[members[n]];
        batch->plies[n] = (uint8_t)(inputs->plies[members[n]] - layers->head_plies * head);
    }
    head_gradient(&trainer->heads, trainer->values + head * trainer->heads.size, batch);
    float squared = 0;
    for (int n = 0; n < batch->count; n++) {
        squared += batch->errors[n] * batch->errors[n];
        set_descent(batch->sums_gradient + n * layers->width, layers->width,
                    job->descents + members[n] * trainer->stride);
    }
    job->squared_error[head] += squared;
    if (layers->kind == FF_NETWORK) step_head(trainer, head, batch->gradient, HEAD_STEP * rate);
}

static void run_heads(ff_pass_job *job, const ff_batch_inputs *inputs, int count, int thread,
                      float rate) {
    const ff_head_layout *heads = &job->trainer->heads;
    uint8_t head_of[FF_PLIES];
    for (int ply = 0; ply < FF_PLIES; ply++)
        head_of[ply] = (uint8_t)ff_head_of(heads->layers.head_plies, ply);
    uint16_t members[FF_MAX_HEADS][FF_MAX_BATCH];
    int counts[FF_MAX_HEADS] = {0};
    for (int i = 0; i < count; i++) {
        const int head = head_of[inputs->plies[i]];
        members[head][counts[head]++] = (uint16_t)i;
    }
    ff_head_batch *batch = job->threads[thread].head;
    for (int head = thread; head < heads->count; head += job->pass.threads) {
        batch->count = counts[head];
        if (batch->count) run_head(job, inputs, members[head], head, batch, rate);
    }
}

static ff_error *work(void *context, int thread) {
    ff_pass_job *job = context;
    span batch = batch_at(job, 0);
    look_up(job, batch, thread, &job->inputs[0]);
    ff_barrier_wait(&job->barrier);
    for (int side = 0; batch.count; side = !side) {
        const double done = (double)batch.first / (double)job->count;
        const float rate = (float)((1 - done) * job->pass.rate_begin + done * job->pass.rate_end);
        const span next = batch_at(job, batch.first + (size_t)batch.count);
        sum_rows(job, &job->inputs[side], batch.count, thread);
        ff_barrier_wait(&job->barrier);
        run_heads(job, &job->inputs[side], batch.count, thread, rate);
        look_up(job, next, thread, &job->inputs[!side]);
        ff_barrier_wait(&job->barrier);
        step_rows(job, &job->inputs[side], batch, thread, rate);
        batch = next;
    }
    return NULL;
}

const ff_trainer_kernel FF_KERNEL(ff_trainer_kernel) = {.gradient = head_gradient, .work = work};
