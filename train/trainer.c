#include "train/trainer.h"
#include "base/memory.h"
#include "base/random.h"
#include "train/trainer_model.h"
#include <cblas.h>
#include <math.h>

#define FIRST_PACE 0.1f
#define DIRECT_START 0.25f
#define HIDDEN_START 1.0f
#define OUT_START 0.3f

static float uniform(ff_random *random, float limit) {
    return limit * (float)(2 * ff_random_unit(random) - 1);
}

/* A network starts as the patterns model in its first values, and scores 0 like it. All heads
 * start alike, so that they agree on what a row's values mean. */
static void start_heads(ff_trainer *trainer, uint64_t seed) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    const bool network = trainer->model == FF_MODEL_NETWORK;
    for (int ply = 0; ply < FF_PLIES; ply++)
        for (int k = 0; k < FF_BASIS; k++)
            trainer->core->heads[ff_head(ply)].direct[ply - 4 * ff_head(ply)][k] =
                (network ? DIRECT_START : 1) * (float)basis[ply][k] / FF_BASIS_ONE;
    for (int h = 0; network && h < FF_HEADS; h++) {
        ff_head_values *head = &trainer->core->heads[h];
        ff_random random = ff_random_stream(seed, 0);
        for (int j = 0; j < FF_HIDDEN; j++) {
            head->out[j] = j % 2 ? OUT_START : -OUT_START;
            for (int c = 0; c < trainer->width; c++)
                head->hidden[c][j] = uniform(&random, HIDDEN_START / sqrtf((float)trainer->width));
        }
    }
}

ff_error *ff_trainer_new(const ff_trainer_shape *shape, ff_trainer **out) {
    const int width = shape->model == FF_MODEL_NETWORK ? shape->width : 32;
    if (width != 32 && width != 64) return FF_USAGE("a network is 32 or 64 wide, not %d", width);
    openblas_set_num_threads(1); /* its own threads would change the sums' order */
    ff_pattern_set *set = NULL;
    FF_TRY(ff_pattern_set_parse(shape->set_text, &set));
    const size_t values = (size_t)set->rows * width;
    const size_t bytes =
        sizeof(ff_trainer_core) + values * sizeof(int16_t) + set->rows * sizeof(float);
    ff_trainer *trainer = malloc(sizeof *trainer);
    ff_trainer_core *core = trainer ? ff_table_alloc(bytes) : NULL;
    if (!core) {
        free(trainer);
        ff_pattern_set_free(set);
        return FF_NO_MEMORY();
    }
    int16_t *rows = (int16_t *)(core + 1);
    *trainer = (ff_trainer){shape->model, width, set, bytes, core, rows, (float *)(rows + values)};
    for (size_t row = 0; row < set->rows; row++) trainer->paces[row] = FIRST_PACE;
    start_heads(trainer, shape->seed);
    *out = trainer;
    return NULL;
}

void ff_trainer_free(ff_trainer *trainer) {
    if (!trainer) return;
    ff_pattern_set_free(trainer->set);
    ff_table_free(trainer->core);
    free(trainer);
}

/* Gives each thread about as many lookups, and never part of a table. */
static void share_tables(const ff_pattern_set *set, int threads, int first[]) {
    uint32_t entries[FF_MAX_LOOKUPS];
    first[threads] = ff_pattern_set_lookups(set, FF_START, entries);
    for (int thread = 0, table = 0; thread < threads; thread++) {
        const int ideal = first[threads] * thread / threads;
        while (table + 1 < set->table_count && set->tables[table + 1].first_placement <= ideal + 1)
            table++;
        first[thread] = thread ? set->tables[table].first_placement : 0;
    }
}

static void shuffle(uint32_t *order, size_t count, uint64_t seed) {
    ff_random random = ff_random_stream(seed, 0);
    for (size_t i = 0; i < count; i++) {
        const size_t other = ff_random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

ff_error *ff_trainer_pass(ff_trainer *trainer, const ff_position *rows, size_t count,
                          const ff_pass *pass, double *rmse) {
    if (count > UINT32_MAX) return FF_FAIL("a pass takes at most %u positions", UINT32_MAX);
    int threads = pass->threads < FF_MAX_TRAINERS ? pass->threads : FF_MAX_TRAINERS;
    if (openblas_get_parallel() != OPENBLAS_THREAD) threads = 1; /* other builds cannot be shared */
    ff_pass_job *job = ff_table_alloc(sizeof *job + (size_t)threads * sizeof *job->threads);
    uint32_t *order = ff_table_alloc(count * sizeof *order);
    ff_error *error = job && order ? NULL : FF_NO_MEMORY();
    if (job && order) {
        shuffle(order, count, pass->seed);
        job->trainer = trainer;
        job->positions = rows;
        job->order = order;
        job->count = count;
        job->pass = *pass;
        job->pass.threads = threads;
        job->barrier = FF_BARRIER(threads);
        share_tables(trainer->set, threads, job->first_lookup);
        error = ff_parallel(threads, FF_KERNEL_PICK(ff_trainer_kernel)->work, job);
        double squared = 0;
        for (int head = 0; head < FF_HEADS; head++) squared += job->squared_error[head];
        if (rmse) *rmse = count ? FF_TARGET_DISCS * sqrt(squared / (double)count) : 0;
        if (!error) trainer->core->seen += count;
    }
    ff_table_free(job);
    ff_table_free(order);
    return error;
}

float *ff_trainer_state(ff_trainer *trainer, size_t *count) {
    *count = trainer->state_bytes / sizeof(float);
    return (float *)trainer->core;
}

const char *ff_trainer_blas(void) {
    return openblas_get_corename();
}
