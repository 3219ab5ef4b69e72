/* One trainer would have taken all the replicas' steps in turn, and the merge imitates that.
 *
 * A rare row moves only a little of the way towards its best value in each replica, so in turn
 * those moves would have added up. A common row arrives in every replica, so adding would overshoot
 * and the mean is right. Each row therefore gets the sum of its moves, scaled by how far one
 * trainer would have come over how far the replicas came together. Heads see every position, and
 * get the mean.
 *
 * A mean has less noise than each of its parts, and has come no further. So replicas take larger
 * steps, which the scaling takes out again where it adds. */
#include "train/replicas.h"
#include "base/random.h"
#include "base/threads.h"
#include "train/state.h"
#include <math.h>
#include <string.h>

/* The rates of a row's visits, added up and times this, are 1 when it has come half of the way.
 * Too low a value overshoots, since rows that are seen together all move for the same error. */
#define STIFFNESS 8.0
#define LARGEST_BOOST 3.0
/* A rate below this is too coarse a float to count visits by. Such a row is a common one. */
#define LEAST_COUNTING_RATE 5e-4f

ff_error *ff_trainer_copy(const ff_trainer *trainer, ff_trainer **copy) {
    if (!*copy) FF_TRY(ff_trainer_new(&trainer->model, 0, copy));
    memcpy((*copy)->counts, trainer->counts, trainer->state_bytes);
    return NULL;
}

void *ff_trainer_state(ff_trainer *trainer) {
    return trainer->counts;
}

static double step_boost(int replicas) {
    return fmin(sqrt(replicas), LARGEST_BOOST);
}

ff_pass ff_replica_pass(const ff_pass *pass, int replica, int count) {
    ff_pass own = *pass;
    own.seed = ff_random_stream(pass->seed, (uint64_t)replica).state;
    own.rate_begin *= step_boost(count);
    own.rate_end *= step_boost(count);
    return own;
}

typedef struct {
    ff_trainer *trainer;
    ff_trainer *const *replicas;
    int count, threads;
    double stiffness; /* at the pass's mean step */
    double boost;
} merging;

/* The share of the way that a row comes with this much effort. */
static double share_of_way(double effort) {
    return effort / (1 + effort);
}

static void add_moves(const merging *self, size_t row, float scale) {
    const int stride = self->trainer->stride;
    int16_t *values = self->trainer->rows + row * (size_t)stride;
    for (int from = 0; from < stride; from += FF_SIZE_STEP) {
        int32_t moves[FF_SIZE_STEP] = {0};
        for (int r = 0; r < self->count; r++) {
            const int16_t *moved = self->replicas[r]->rows + row * (size_t)stride + from;
            for (int c = 0; c < FF_SIZE_STEP; c++) moves[c] += moved[c] - values[from + c];
        }
        for (int c = 0; c < FF_SIZE_STEP; c++) {
            const float move = scale * (float)moves[c];
            int32_t value = values[from + c] + (int32_t)(move + copysignf(0.5f, move));
            if (value > INT16_MAX) value = INT16_MAX;
            if (value < INT16_MIN) value = INT16_MIN;
            values[from + c] = (int16_t)value;
        }
    }
}

/* A row's rate is 1 / sqrt(visits), so the rates of its visits add up to twice that root's gain. */
static void merge_row(const merging *self, size_t row) {
    float *rate = &self->trainer->row_rates[row];
    const double root = 1.0 / *rate;
    double visits = root * root;
    double apart = 0;
    for (int r = 0; r < self->count; r++) {
        const double later_root = 1.0 / self->replicas[r]->row_rates[row];
        visits += later_root * later_root - root * root;
        apart += share_of_way(2 * self->stiffness * self->boost * (later_root - root));
    }
    if (*rate < LEAST_COUNTING_RATE) {
        add_moves(self, row, 1.0f / (float)self->count);
    } else if (apart > 0) {
        const double in_turn = share_of_way(2 * self->stiffness * (sqrt(visits) - root));
        add_moves(self, row, (float)(in_turn / apart));
        *rate = (float)(1 / sqrt(visits));
    }
}

static ff_error *merge_rows(void *context, int thread) {
    const merging *self = context;
    const size_t rows = ff_model_all_rows(&self->trainer->model);
    const size_t end = rows * (size_t)(thread + 1) / (size_t)self->threads;
    for (size_t row = rows * (size_t)thread / (size_t)self->threads; row < end; row++)
        merge_row(self, row);
    return NULL;
}

/* Of floats that lie at the same place in each trainer's state. */
static void take_mean(const merging *self, float *values, size_t count) {
    const ptrdiff_t place = (char *)values - (char *)self->trainer->counts;
    memset(values, 0, count * sizeof *values);
    for (int r = 0; r < self->count; r++) {
        const float *own = (const float *)((const char *)self->replicas[r]->counts + place);
        for (size_t i = 0; i < count; i++) values[i] += own[i] / (float)self->count;
    }
}

ff_error *ff_replicas_merge(ff_trainer *trainer, ff_trainer *const *replicas, int count,
                            const ff_pass *pass) {
    merging all = {.trainer = trainer,
                   .replicas = replicas,
                   .count = count,
                   .threads = pass->threads,
                   .boost = step_boost(count),
                   .stiffness = STIFFNESS * (pass->rate_begin + pass->rate_end) / 2};
    const size_t floats = trainer->heads.count * trainer->heads.size;
    take_mean(&all, trainer->values, floats);
    take_mean(&all, trainer->mean, floats);
    take_mean(&all, trainer->square, floats);
    take_mean(&all, trainer->counts->filled, FF_MAX_HEADS);
    const uint64_t seen = trainer->counts->seen;
    for (int r = 0; r < count; r++) trainer->counts->seen += replicas[r]->counts->seen - seen;
    return ff_parallel(all.threads, merge_rows, &all);
}
