/* The rows in a pass of training: summing them, and stepping them. For train/trainer.kernel.c. */
#pragma once
#include "base/random.h"
#include "base/simd.h"
#include "train/layers.h"
#include "train/pass.h"

/* The steps at a rate of 1. */
#define LINEAR_ROW_STEP 0.06f
#define NETWORK_ROW_STEP 0.6f
#define DESCENT_SCALE 65536.0f /* of gradients as 16-bit integers */
#define WORD_RANGE 65536       /* what a multiplication's upper half is divided by */

enum {
    LINE_VALUES = 32,  /* of a row, in a cache line */
    BLOCK_VALUES = 128 /* of a row, that are held in registers at once */
};

/* The positions of a batch, in the pass's order. */
typedef struct {
    size_t first;
    int count;
} span;

/* The part of the rows that one call sums or steps: a constant number of values from `from` on. */
typedef struct {
    int from, block;
} columns;

typedef union {
    ff_v16 vectors[BLOCK_VALUES / FF_LANES];
    int16_t values[BLOCK_VALUES];
    uint32_t pairs[BLOCK_VALUES / 2]; /* an even channel in the lower half, and an odd one above */
} row_block;

FF_INLINE void prefetch_values(const int16_t *values, const int count) {
#pragma GCC unroll 4
    for (int c = 0; c < count; c += LINE_VALUES) __builtin_prefetch(values + c);
}

/* Where a group's odd channels begin, in `parts` and `gates`. */
FF_INLINE size_t place_of_part(const ff_pass_job *job, int position, int group) {
    return ((size_t)position * FF_GROUPS + (size_t)group) * (size_t)job->trainer->stride / 2;
}

/* Sums `block` values of a run's rows, and fetches those of a later position. */
FF_INLINE void sum_run(const int16_t *rows, size_t stride, const uint32_t *numbers,
                       const uint32_t *coming, ff_lookup_run run, const int block, row_block *sum) {
#pragma GCC unroll 16
    for (int v = 0; v < block / FF_LANES; v++) sum->vectors[v] = (ff_v16){0};
    for (int k = run.first; k < run.end; k++) {
        prefetch_values(rows + coming[k] * stride, block);
        const ff_s16 *row = (const ff_s16 *)(rows + numbers[k] * stride);
#pragma GCC unroll 16
        for (int v = 0; v < block / FF_LANES; v++)
            sum->vectors[v] += (ff_v16)(row[v] >> FF_ROW_SHIFT);
    }
}

FF_INLINE void sum_columns(ff_pass_job *job, const ff_batch_inputs *inputs, int count, int thread,
                           columns part) {
    const int stride = job->trainer->stride;
    const int lookups = job->trainer->set->lookups;
    const ff_pass_thread *own = &job->threads[thread];
    for (int i = 0; i < count; i++) {
        const uint32_t *coming = inputs->rows + (i + 2 < count ? i + 2 : i) * lookups;
        int32_t *restrict total = own->sums + i * stride + part.from;
        for (int c = 0; c < part.block; c++) total[c] = 0;
        for (const ff_lookup_run *run = own->runs; run < own->runs + own->run_count; run++) {
            row_block sum;
            sum_run(job->trainer->rows + part.from, (size_t)stride, inputs->rows + i * lookups,
                    coming, *run, part.block, &sum);
            for (int c = 0; c < part.block; c++) total[c] += sum.values[c];
            if (run->group == FF_NO_GROUP) continue;
            int16_t *restrict odd = own->parts + place_of_part(job, i, run->group) + part.from / 2;
            const int16_t kept = run > own->runs && run[-1].group == run->group ? -1 : 0;
            for (int c = 0; c < part.block / 2; c++)
                odd[c] = (int16_t)((odd[c] & kept) + (sum.pairs[c] >> 16));
        }
    }
}

/* The way down for the rows of a group: none in an odd channel that its ReLU has cut off. */
FF_INLINE void descent_of(const ff_pass_job *job, int position, int group, columns part,
                          row_block *descent) {
    memcpy(descent, job->descents + position * job->trainer->stride + part.from,
           part.block * sizeof(int16_t));
    if (group == FF_NO_GROUP) return;
    const int8_t *gates = job->gates + place_of_part(job, position, group) + part.from / 2;
    for (int c = 0; c < part.block / 2; c++) descent->pairs[c] &= (uint32_t)gates[c] | UINT16_MAX;
}

/* Each row steps by its own rate, and rounds up or down at random, so that the mean step is right
 * however small it is. The columns that end the row count its visit. */
FF_INLINE void step_columns(ff_pass_job *job, const ff_batch_inputs *inputs, span batch, int thread,
                            float scale, columns part) {
    const size_t stride = (size_t)job->trainer->stride;
    const int lookups = job->trainer->set->lookups;
    const ff_pass_thread *own = &job->threads[thread];
    const float visit = part.from + part.block == job->trainer->stride ? 0.5f : 0;
    int16_t *rows = job->trainer->rows + part.from;
    float *rates = job->trainer->row_rates;
    ff_random random = ff_random_stream(job->pass.seed, batch.first + 1);
    for (int i = 0; i < batch.count; i++) {
        const uint64_t noise = ff_random_next(&random);
        const float step_noise = (float)(noise >> 48) / WORD_RANGE;
        const ff_v16 threshold = (ff_v16){0} + (uint16_t)noise;
        const uint32_t *numbers = inputs->rows + i * lookups;
        const uint32_t *coming = i + 1 < batch.count ? numbers + lookups : numbers;
        for (int r = 0; r < own->run_count; r++) {
            const ff_lookup_run run = own->runs[r];
            row_block descent;
            descent_of(job, i, run.group, part, &descent);
            for (int k = run.first; k < run.end; k++) {
                __builtin_prefetch(&rates[coming[k]]);
                prefetch_values(rows + coming[k] * stride, part.block);
                const size_t number = numbers[k];
                const float rate = rates[number];
                rates[number] =
                    rate - visit * rate * rate * rate; /* one more visit, to first order */
                const float size = rate * scale + step_noise;
                const ff_v16 step = (ff_v16){0} + (uint16_t)(size < INT16_MAX ? size : INT16_MAX);
                ff_v16 *row = (ff_v16 *)(rows + number * stride);
#pragma GCC unroll 16
                for (int v = 0; v < part.block / FF_LANES; v++) {
                    const ff_v16 down = descent.vectors[v];
                    const ff_v16 round_up = (ff_v16)(down * step > threshold); /* 0 or -1 */
                    row[v] = ff_add_saturated(row[v], ff_multiply_high(down, step) - round_up);
                }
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

/* What the shift drops from so many rows, on average. */
FF_INLINE float dropped_from(int rows) {
    return 0.5f * (float)rows * (1 - 1.0f / (1 << FF_ROW_SHIFT));
}

/* The odd channels among FF_STRIDE_STEP. */
typedef int16_t odd_values __attribute__((vector_size(FF_STRIDE_STEP), aligned(2), may_alias));
typedef int8_t odd_gates __attribute__((vector_size(FF_STRIDE_STEP / 2), aligned(1), may_alias));
typedef int32_t odd_sums __attribute__((vector_size(2 * FF_STRIDE_STEP)));

/* Sets the gates of a position's odd channels from number `from` on, and adds to `lift` what the
 * groups' ReLUs add to them. A part of 0 passes, or new rows would never learn. */
FF_INLINE void gate_groups(const ff_pass_job *job, int position, int from, odd_sums *lift) {
    for (int group = 0; group < FF_GROUPS; group++) {
        const size_t place = place_of_part(job, position, group) + (size_t)from;
        const int members = job->trainer->set->groups.members[group / FF_GROUPS_OF_A_KIND];
        odd_values part = (odd_values){0} + (int16_t)dropped_from(members);
        for (int t = 0; t < job->pass.threads; t++)
            part += *(const odd_values *)(job->threads[t].parts + place);
        const odd_values cut_off = part >> 15; /* -1 where it is negative */
        *(odd_gates *)(job->gates + place) = __builtin_convertvector(~cut_off, odd_gates);
        *lift -= __builtin_convertvector(part & cut_off, odd_sums);
    }
}

/* Adds up the threads' sums for one position, in real units. */
static void gather_sum(const ff_pass_job *job, int position, float *restrict out) {
    const ff_trainer *trainer = job->trainer;
    const int width = trainer->heads.layers.width;
    const float unit = (1 << FF_ROW_SHIFT) / (FF_ROW_FINE * ff_sum_scale(trainer));
    const float dropped = dropped_from(trainer->set->lookups);
    for (int from = 0; from < width; from += FF_STRIDE_STEP) {
        odd_sums lift = {0};
        if (trainer->model.layers.grouped) gate_groups(job, position, from / 2, &lift);
        int32_t sum[FF_STRIDE_STEP];
        for (int c = 0; c < FF_STRIDE_STEP / 2; c++) {
            sum[2 * c] = 0;
            sum[2 * c + 1] = lift[c];
        }
        for (int t = 0; t < job->pass.threads; t++) {
            const int32_t *part = job->threads[t].sums + position * trainer->stride + from;
            for (int c = 0; c < FF_STRIDE_STEP; c++) sum[c] += part[c];
        }
        for (int first = 0; first < FF_STRIDE_STEP && from + first < width; first += FF_SIZE_STEP)
            for (int c = first; c < first + FF_SIZE_STEP; c++)
                out[from + c] = ((float)sum[c] + dropped) * unit;
    }
}

static void set_descent(const float *restrict gradient, int width, int16_t *restrict descent) {
    for (int from = 0; from < width; from += FF_SIZE_STEP)
        for (int c = from; c < from + FF_SIZE_STEP; c++)
            descent[c] = (int16_t)clip(-DESCENT_SCALE * gradient[c], -INT16_MAX, INT16_MAX);
}
