/* A pass of training. For each batch, a thread sums and later steps the rows of its own tables,
 * so rows never move between caches; in between it runs its own heads. */
#include "base/random.h"
#include "base/simd.h"
#include "eval/features.h"
#include "train/trainer_head.h"

#define PATTERNS_RATE 0.06f
#define NETWORK_RATE 0.6f
#define HEAD_RATE 0.0005f
#define BATCH_GROWTH 0.5f
#define BATCH_LIMIT 1024.0f
#define GRADIENT_SCALE 65536.0f /* of gradients as 16-bit integers */

enum { SAFE_ROWS = 1 << FF_ROW_SHIFT }; /* so many shifted rows cannot overflow 16 bits */

typedef struct {
    size_t first;
    int count;
} span;

/* A common row takes many steps in one batch, and would overshoot while its steps are large.
 * So batches grow as the steps shrink. */
static span batch_at(const ff_pass_job *job, size_t first) {
    const double ideal = 16 + BATCH_GROWTH * sqrt((double)(job->trainer->core->seen + first));
    const size_t size = (size_t)fmin(ideal, BATCH_LIMIT), left = job->count - first;
    return (span){first, (int)(size < left ? size : left)};
}

FF_INLINE void find_rows(const ff_pattern_set *set, uint32_t *entries, int count) {
    for (int k = 0; k < count; k++) entries[k] = set->row_of[entries[k]];
}

static void look_up(const ff_pass_job *job, span batch, int thread, ff_batch_inputs *inputs) {
    const ff_pattern_set *set = job->trainer->set;
    const uint32_t *order = job->order + batch.first;
    const int end = batch.count * (thread + 1) / job->pass.threads;
    const int first = batch.count * thread / job->pass.threads;
    for (int i = first; i < end; i++) {
        if (i + 8 < end) __builtin_prefetch(&job->positions[order[i + 8]]);
        const ff_position *position = &job->positions[order[i]];
        ff_features features;
        uint32_t *entries = inputs->rows[i];
        ff_features_init(&features, set, position->board);
        const int count = ff_features_entries(&features, set, position->board, entries);
        for (int k = 0; k < count; k++) __builtin_prefetch(&set->row_of[entries[k]]);
        inputs->targets[i] = position->label / FF_TARGET_DISCS;
        inputs->plies[i] = (uint8_t)ff_ply(position->board);
        if (i - 4 >= first) find_rows(set, inputs->rows[i - 4], count);
    }
    for (int i = end - 4 > first ? end - 4 : first; i < end; i++)
        find_rows(set, inputs->rows[i], job->first_lookup[job->pass.threads]);
}

FF_INLINE void prefetch_row(const int16_t *row, const int width) {
    __builtin_prefetch(row);
    if (width > 32) __builtin_prefetch(row + 32);
}

/* Adds up to SAFE_ROWS rows to `total`, and fetches those of a later position. */
FF_INLINE void add_rows(const int16_t *rows, const uint32_t *numbers, const uint32_t *coming,
                        int count, int32_t *restrict total, const int width) {
    union {
        ff_s16 vectors[FF_MAX_WIDTH / FF_LANES];
        int16_t values[FF_MAX_WIDTH];
    } sum = {0};
    _Pragma("GCC unroll 4") for (int k = 0; k < count; k++) {
        prefetch_row(rows + (size_t)coming[k] * width, width);
        const ff_s16 *row = (const ff_s16 *)(rows + (size_t)numbers[k] * width);
        FF_UNROLL for (int v = 0; v < width / FF_LANES; v++) sum.vectors[v] +=
            row[v] >> FF_ROW_SHIFT;
    }
    for (int c = 0; c < width; c++) total[c] += sum.values[c];
}

FF_INLINE void sum_rows(ff_pass_job *job, const ff_batch_inputs *inputs, int count, int thread,
                        const int width) {
    const int first = job->first_lookup[thread], end = job->first_lookup[thread + 1];
    for (int i = 0; i < count; i++) {
        const uint32_t *coming = inputs->rows[i + 2 < count ? i + 2 : i];
        int32_t *total = job->threads[thread].sums + i * width;
        for (int c = 0; c < width; c++) total[c] = 0;
        for (int k = first; k < end; k += SAFE_ROWS)
            add_rows(job->trainer->rows, inputs->rows[i] + k, coming + k,
                     end - k < SAFE_ROWS ? end - k : SAFE_ROWS, total, width);
    }
}

FF_INLINE void run_head(ff_pass_job *job, const ff_batch_inputs *inputs, const uint16_t *members,
                        int head, ff_head_batch *batch, float rate, const int width) {
    ff_trainer *trainer = job->trainer;
    const float unit = (1 << FF_ROW_SHIFT) / (FF_ROW_FINE * ff_sum_scale(trainer));
    /* What the shift drops from each row, on average. */
    const float dropped =
        0.5f * (float)job->first_lookup[job->pass.threads] * (1 - 1.0f / (1 << FF_ROW_SHIFT));
    for (int n = 0; n < batch->count; n++) {
        const int i = members[n];
        int32_t sum[FF_MAX_WIDTH] = {0};
        for (int t = 0; t < job->pass.threads; t++)
            for (int c = 0; c < width; c++) sum[c] += job->threads[t].sums[i * width + c];
        for (int c = 0; c < width; c++)
            batch->sums[n * width + c] = ((float)sum[c] + dropped) * unit;
        batch->targets[n] = inputs->targets[i];
        batch->plies[n] = (uint8_t)(inputs->plies[i] - 4 * head);
    }
    head_gradient(&trainer->core->heads[head], trainer->model, width, batch);
    float squared = 0;
    for (int n = 0; n < batch->count; n++) {
        squared += batch->errors[n] * batch->errors[n];
        int16_t *restrict out = job->gradients + members[n] * width;
        for (int c = 0; c < width; c++) {
            float descent = -GRADIENT_SCALE * batch->sums_gradient[n * width + c];
            descent = descent < INT16_MAX ? descent : INT16_MAX;
            out[c] = (int16_t)(descent > -INT16_MAX ? descent : -INT16_MAX);
        }
    }
    job->squared_error[head] += squared;
    if (trainer->model == FF_MODEL_NETWORK)
        head_step(trainer->core, head, width, &batch->gradient, HEAD_RATE * rate);
}

FF_INLINE void run_heads(ff_pass_job *job, const ff_batch_inputs *inputs, int count, int thread,
                         float rate, const int width) {
    uint16_t members[FF_HEADS][FF_MAX_BATCH];
    int counts[FF_HEADS] = {0};
    for (int i = 0; i < count; i++) {
        const int head = ff_head(inputs->plies[i]);
        members[head][counts[head]++] = (uint16_t)i;
    }
    ff_head_batch *batch = &job->threads[thread].head;
    for (int head = thread; head < FF_HEADS; head += job->pass.threads)
        if ((batch->count = counts[head]))
            run_head(job, inputs, members[head], head, batch, rate, width);
}

FF_INLINE void step_rows(ff_pass_job *job, const ff_batch_inputs *inputs, span batch, int thread,
                         float rate, const int width) {
    const int first = job->first_lookup[thread], end = job->first_lookup[thread + 1];
    int16_t *rows = job->trainer->rows;
    float *paces = job->trainer->paces;
    rate *= job->trainer->model == FF_MODEL_NETWORK ? NETWORK_RATE : PATTERNS_RATE;
    const float scale = rate * ff_sum_scale(job->trainer) * FF_ROW_FINE * 65536 / GRADIENT_SCALE;
    ff_random random = ff_random_stream(job->pass.seed, batch.first + 1);
    for (int i = 0; i < batch.count; i++) {
        const uint64_t noise = ff_random_next(&random);
        const float step_noise = (float)(noise >> 48) / 65536;
        ff_v16 gradient[FF_MAX_WIDTH / FF_LANES];
        FF_UNROLL for (int v = 0; v < width / FF_LANES; v++) gradient[v] =
            ((const ff_v16 *)(job->gradients + i * width))[v];
        const ff_v16 threshold = (ff_v16){0} + (uint16_t)noise;
        const uint32_t *coming = inputs->rows[i + 1 < batch.count ? i + 1 : i];
        for (int k = first; k < end; k++) {
            __builtin_prefetch(&paces[coming[k]]);
            prefetch_row(rows + (size_t)coming[k] * width, width);
            const size_t r = inputs->rows[i][k];
            const float pace = paces[r], size = pace * scale + step_noise;
            paces[r] = pace - 0.5f * pace * pace * pace; /* one more visit, to first order */
            const ff_v16 step = (ff_v16){0} + (uint16_t)(size < INT16_MAX ? size : INT16_MAX);
            ff_v16 *row = (ff_v16 *)(rows + r * width);
            FF_UNROLL for (int v = 0; v < width / FF_LANES; v++) {
                const ff_v16 round_up = (ff_v16)(gradient[v] * step > threshold); /* 0 or -1 */
                row[v] = ff_add_saturated(row[v], ff_multiply_high(gradient[v], step) - round_up);
            }
        }
    }
}

FF_INLINE void run_batches(ff_pass_job *job, int thread, const int width) {
    span batch = batch_at(job, 0);
    look_up(job, batch, thread, &job->inputs[0]);
    ff_barrier_wait(&job->barrier);
    for (int side = 0; batch.count; side = !side) {
        const double done = (double)batch.first / (double)job->count;
        const float rate = (float)((1 - done) * job->pass.rate_begin + done * job->pass.rate_end);
        const span next = batch_at(job, batch.first + (size_t)batch.count);
        sum_rows(job, &job->inputs[side], batch.count, thread, width);
        ff_barrier_wait(&job->barrier);
        run_heads(job, &job->inputs[side], batch.count, thread, rate, width);
        look_up(job, next, thread, &job->inputs[!side]);
        ff_barrier_wait(&job->barrier);
        step_rows(job, &job->inputs[side], batch, thread, rate, width);
        batch = next;
    }
}

static ff_error *work(void *context, int thread) {
    ff_pass_job *job = context;
    if (job->trainer->width == 32)
        run_batches(job, thread, 32);
    else
        run_batches(job, thread, 64);
    return NULL;
}

const ff_trainer_kernel FF_KERNEL(ff_trainer_kernel) = {head_gradient, work};
