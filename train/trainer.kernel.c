/* A pass of training. For each batch, a thread sums and later steps the rows of its own features,
 * so rows never move between caches; in between it runs its own heads. */
#include "base/random.h"
#include "eval/indices.h"
#include "train/layers.h"
#include "train/pass.h"

/* The steps at a rate of 1. */
#define LINEAR_ROW_STEP 0.06f
#define NETWORK_ROW_STEP 0.6f
#define HEAD_STEP 0.0005f
/* The share of each new gradient in Adam's moments. */
#define ADAM_MEAN 0.1f
#define ADAM_SQUARE 0.002f
#define DESCENT_SCALE 65536.0f /* of gradients as 16-bit integers */
#define WORD_RANGE 65536       /* what a multiplication's upper half is divided by */

enum {
    FIRST_BATCH = 16,
    ROW_SHIFT = 5,              /* bits dropped from each row value before summing, so that ... */
    SAFE_ROWS = 1 << ROW_SHIFT, /* ... this many cannot overflow 16 bits */
    LINE_VALUES = 32,           /* of a row, in a cache line */
    BLOCK_VALUES = 128          /* of a row, that are held in registers at once */
};

typedef struct {
    size_t first;
    int count;
} span;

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
            for (int k = 0; k < lookups; k++) rows[k] = set->row_of[entries[k]];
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

FF_INLINE void prefetch_values(const int16_t *values, const int count) {
#pragma GCC unroll 4
    for (int c = 0; c < count; c += LINE_VALUES) __builtin_prefetch(values + c);
}

/* Adds `block` values of up to SAFE_ROWS rows to `total`, and fetches those of a later position. */
FF_INLINE void add_rows(const int16_t *rows, size_t stride, const uint32_t *numbers,
                        const uint32_t *coming, int count, int32_t *restrict total,
                        const int block) {
    union {
        ff_s16 vectors[BLOCK_VALUES / FF_LANES];
        int16_t values[BLOCK_VALUES];
    } sum = {0};
#pragma GCC unroll 4
    for (int k = 0; k < count; k++) {
        prefetch_values(rows + coming[k] * stride, block);
        const ff_s16 *row = (const ff_s16 *)(rows + numbers[k] * stride);
#pragma GCC unroll 16
        for (int v = 0; v < block / FF_LANES; v++) sum.vectors[v] += row[v] >> ROW_SHIFT;
    }
    for (int c = 0; c < block; c++) total[c] += sum.values[c];
}

/* The part of the rows that one call sums or steps: a constant number of values from `from` on. */
typedef struct {
    int from, block;
} columns;

FF_INLINE void sum_columns(ff_pass_job *job, const ff_batch_inputs *inputs, int count, int thread,
                           columns part) {
    const int stride = job->trainer->stride;
    const int lookups = job->trainer->set->lookups;
    const int first = job->first_lookup[thread];
    const int end = job->first_lookup[thread + 1];
    for (int i = 0; i < count; i++) {
        const uint32_t *coming = inputs->rows + (i + 2 < count ? i + 2 : i) * lookups;
        int32_t *total = job->threads[thread].sums + i * stride + part.from;
        for (int c = 0; c < part.block; c++) total[c] = 0;
        for (int k = first; k < end; k += SAFE_ROWS)
            add_rows(job->trainer->rows + part.from, (size_t)stride, inputs->rows + i * lookups + k,
                     coming + k, end - k < SAFE_ROWS ? end - k : SAFE_ROWS, total, part.block);
    }
}

/* Each row steps by its own rate, and rounds up or down at random, so that the mean step is right
 * however small it is. The columns that end the row count its visit. */
FF_INLINE void step_columns(ff_pass_job *job, const ff_batch_inputs *inputs, span batch, int thread,
                            float scale, columns part) {
    const size_t stride = (size_t)job->trainer->stride;
    const int lookups = job->trainer->set->lookups;
    const int first = job->first_lookup[thread];
    const int end = job->first_lookup[thread + 1];
    const float visit = part.from + part.block == job->trainer->stride ? 0.5f : 0;
    int16_t *rows = job->trainer->rows + part.from;
    float *rates = job->trainer->row_rates;
    ff_random random = ff_random_stream(job->pass.seed, batch.first + 1);
    for (int i = 0; i < batch.count; i++) {
        const uint64_t noise = ff_random_next(&random);
        const float step_noise = (float)(noise >> 48) / WORD_RANGE;
        const ff_v16 threshold = (ff_v16){0} + (uint16_t)noise;
        ff_v16 descent[BLOCK_VALUES / FF_LANES];
#pragma GCC unroll 16
        for (int v = 0; v < part.block / FF_LANES; v++)
            descent[v] = ((const ff_v16 *)(job->descents + i * stride + part.from))[v];
        const uint32_t *numbers = inputs->rows + i * lookups;
        const uint32_t *coming = i + 1 < batch.count ? numbers + lookups : numbers;
        for (int k = first; k < end; k++) {
            __builtin_prefetch(&rates[coming[k]]);
            prefetch_values(rows + coming[k] * stride, part.block);
            const size_t r = numbers[k];
            const float rate = rates[r];
            rates[r] = rate - visit * rate * rate * rate; /* one more visit, to first order */
            const float size = rate * scale + step_noise;
            const ff_v16 step = (ff_v16){0} + (uint16_t)(size < INT16_MAX ? size : INT16_MAX);
            ff_v16 *row = (ff_v16 *)(rows + r * stride);
#pragma GCC unroll 16
            for (int v = 0; v < part.block / FF_LANES; v++) {
                const ff_v16 round_up = (ff_v16)(descent[v] * step > threshold); /* 0 or -1 */
                row[v] = ff_add_saturated(row[v], ff_multiply_high(descent[v], step) - round_up);
            }
        }
    }
}

/* Runs `call` on each `part` of a row, with the part's size as a constant. */
#define FOR_EACH_PART(stride, call)                                                                \
    for (int from = 0; from < (stride); from += BLOCK_VALUES) {                                    \
        const int left = (stride)-from;                                                            \
        if (left == 32) call(((columns){.from = from, .block = 32}));                              \
        if (left == 64) call(((columns){.from = from, .block = 64}));                              \
        if (left == 96) call(((columns){.from = from, .block = 96}));                              \
        if (left >= 128) call(((columns){.from = from, .block = 128}));                            \
    }

static void sum_rows(ff_pass_job *job, const ff_batch_inputs *inputs, int count, int thread) {
#define SUM(part) sum_columns(job, inputs, count, thread, part)
    FOR_EACH_PART(job->trainer->stride, SUM)
}

static void step_rows(ff_pass_job *job, const ff_batch_inputs *inputs, span batch, int thread,
                      float rate) {
    rate *= job->trainer->model.layers.kind == FF_NETWORK ? NETWORK_ROW_STEP : LINEAR_ROW_STEP;
    const float scale =
        rate * ff_sum_scale(job->trainer) * FF_ROW_FINE * WORD_RANGE / DESCENT_SCALE;
#define STEP(part) step_columns(job, inputs, batch, thread, scale, part)
    FOR_EACH_PART(job->trainer->stride, STEP)
}

FF_INLINE ff_layers plain_layers(int width) {
    return (ff_layers){.kind = FF_NETWORK, .width = width, .dense_count = 1, .units = {32}};
}

static void head_gradient(const ff_head_layout *layout, const float *head, ff_head_batch *batch) {
    const ff_layers *layers = &layout->layers;
    const bool plain = !layers->activations && layers->dense_count == 1 && layers->units[0] == 32;
    if (layers->kind != FF_NETWORK)
        linear_gradient(head, batch);
    else if (plain && layers->width == 32)
        network_gradient(layout, head, plain_layers(32), batch);
    else if (plain && layers->width == 64)
        network_gradient(layout, head, plain_layers(64), batch);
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

/* Adds up the threads' sums for one position, in real units. */
static void gather_sum(const ff_pass_job *job, int position, float *restrict out) {
    const ff_trainer *trainer = job->trainer;
    const float unit = (1 << ROW_SHIFT) / (FF_ROW_FINE * ff_sum_scale(trainer));
    /* What the shift drops from the rows, on average. */
    const float dropped = 0.5f * (float)trainer->set->lookups * (1 - 1.0f / (1 << ROW_SHIFT));
    for (int from = 0; from < trainer->heads.layers.width; from += FF_SIZE_STEP) {
        int32_t sum[FF_SIZE_STEP] = {0};
        for (int t = 0; t < job->pass.threads; t++) {
            const int32_t *part = job->threads[t].sums + position * trainer->stride + from;
            for (int c = 0; c < FF_SIZE_STEP; c++) sum[c] += part[c];
        }
        for (int c = 0; c < FF_SIZE_STEP; c++) out[from + c] = ((float)sum[c] + dropped) * unit;
    }
}

static void set_descent(const float *restrict gradient, int width, int16_t *restrict descent) {
    for (int from = 0; from < width; from += FF_SIZE_STEP)
        for (int c = from; c < from + FF_SIZE_STEP; c++)
            descent[c] = (int16_t)clip(-DESCENT_SCALE * gradient[c], -INT16_MAX, INT16_MAX);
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
