/* The heads' backward pass against finite differences of an independent forward pass in doubles.
 * A row's gradient is that of the sum it goes into. */
#include "base/memory.h"
#include "base/random.h"
#include "support/support.h"
#include "train/trainer_model.h"
#include <math.h>
#include <string.h>

enum { POSITIONS = 12 };

typedef struct {
    ff_model model;
    int width;
    ff_head_values head;
    float sums[POSITIONS * FF_MAX_WIDTH];
    ff_head_batch *batch;
} problem;

static double score(const problem *p, int i) {
    const ff_head_values *head = &p->head;
    const int ply = p->batch->plies[i];
    const bool network = p->model == FF_MODEL_NETWORK;
    double sums[FF_MAX_WIDTH], total = network ? head->out_bias[ply] : 0;
    for (int c = 0; c < p->width; c++) {
        sums[c] = (double)p->sums[i * p->width + c] + (network ? head->bias[ply][c] : 0);
        total += sums[c] * head->direct[ply][c];
    }
    for (int j = 0; network && j < FF_HIDDEN; j++) {
        double unit = head->hidden_bias[j];
        for (int c = 0; c < p->width; c++) unit += fmax(0, sums[c]) * head->hidden[c][j];
        total += fmax(0, unit) * head->out[j];
    }
    return total;
}

static double loss(const problem *p) {
    double total = 0;
    for (int i = 0; i < POSITIONS; i++) {
        const double error = fabs(score(p, i) - p->batch->targets[i]);
        const double inner = fmin(error, FF_ERROR_LIMIT);
        total += inner * inner / 2 + FF_ERROR_LIMIT * (error - inner);
    }
    return total;
}

static void assert_slopes(problem *p, float *values, const float *slopes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float kept = values[i], above = kept + 1e-6f, below = kept - 1e-6f;
        values[i] = above;
        const double high = loss(p);
        values[i] = below;
        const double measured = (high - loss(p)) / ((double)above - below);
        values[i] = kept;
        if (fabs(measured - slopes[i]) > 1e-4 * (1 + fabs(measured)))
            fail_msg("width %d, value %zu: %g by differences, not %g", p->width, i, measured,
                     slopes[i]);
    }
}

static void fill(ff_random *random, float *values, size_t count, double limit) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(limit * (2 * ff_random_unit(random) - 1));
}

static void pose(problem *p) {
    ff_random random = ff_random_stream(1, (uint64_t)p->width);
    fill(&random, (float *)&p->head, sizeof p->head / sizeof(float), 0.4);
    fill(&random, p->sums, FF_COUNT(p->sums), 1);
    for (int ply = 0; p->model == FF_MODEL_PATTERNS && ply < FF_HEAD_PLIES; ply++)
        for (int c = FF_BASIS; c < p->width; c++) p->head.direct[ply][c] = 0;
    p->batch->count = POSITIONS;
    for (int i = 0; i < POSITIONS; i++) { /* errors on both sides of both limits */
        p->batch->plies[i] = (uint8_t)(i % FF_HEAD_PLIES);
        p->batch->targets[i] = (float)(score(p, i) + FF_ERROR_LIMIT * (i - 5.5) / 3);
    }
}

static void check(ff_model model, int width) {
    problem p = {.model = model, .width = width, .batch = ff_table_alloc(sizeof *p.batch)};
    pose(&p);
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (!ff_isa_supported(isa)) continue;
        ff_isa_select(isa);
        memcpy(p.batch->sums, p.sums, sizeof p.sums);
        FF_KERNEL_PICK(ff_trainer_kernel)->gradient(&p.head, model, width, p.batch);
        for (int i = 0; i < POSITIONS; i++)
            assert_float_equal(p.batch->errors[i], score(&p, i) - p.batch->targets[i], 1e-4);
        assert_slopes(&p, p.sums, p.batch->sums_gradient, (size_t)POSITIONS * width);
        if (model == FF_MODEL_NETWORK)
            assert_slopes(&p, (float *)&p.head, (const float *)&p.batch->gradient,
                          offsetof(ff_head_values, hidden) / sizeof(float) +
                              (size_t)width * FF_HIDDEN);
    }
    ff_table_free(p.batch);
}

static void pattern_gradients_equal_finite_differences(void **state) {
    (void)state;
    check(FF_MODEL_PATTERNS, 32);
}

static void network_gradients_equal_finite_differences(void **state) {
    (void)state;
    check(FF_MODEL_NETWORK, 32);
    check(FF_MODEL_NETWORK, 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pattern_gradients_equal_finite_differences),
        cmocka_unit_test(network_gradients_equal_finite_differences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
