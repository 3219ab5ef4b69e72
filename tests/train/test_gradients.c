/* The heads' backward pass against finite differences of an independent forward pass in doubles.
 * A row's gradient is that of the sum it goes into. */
#include "base/memory.h"
#include "base/random.h"
#include "support/support.h"
#include "train/pass.h"
#include <math.h>
#include <string.h>

enum { POSITIONS = 12 };

typedef struct {
    ff_head_layout layout;
    float *head;
    float sums[POSITIONS * FF_MAX_WIDTH];
    ff_head_batch *batch;
} problem;

static double within(double value, double low, double high) {
    return fmax(low, fmin(value, high));
}

static double score(const problem *p, int i) {
    const ff_head_layout *at = &p->layout;
    const int width = at->layers.width;
    const int ply = p->batch->plies[i];
    const bool network = at->layers.kind == FF_NETWORK;
    const double top = 2047.0 / 256;
    double values[FF_MAX_WIDTH * 3 / 2] = {0};
    double total = 0;
    for (int c = 0; c < width; c++) {
        const double sum =
            (double)p->sums[i * width + c] + (network ? p->head[at->bias + ply * width + c] : 0);
        total += sum * p->head[at->direct + ply * width + c];
        values[c] = within(sum, 0, top);
        values[width + c / 2] = within(sum, -top, top) * (c % 2 ? values[width + c / 2] : 1);
    }
    if (!network) return total;
    int units = 0;
    for (int layer = 0; layer < at->layers.dense_count; layer++) {
        units = at->layers.units[layer];
        double next[FF_MAX_UNITS] = {0};
        for (int j = 0; j < units; j++) {
            next[j] = p->head[at->dense_bias[layer] + j];
            for (int k = 0; k < ff_layer_inputs(&at->layers, layer); k++)
                next[j] += values[k] * p->head[at->dense[layer] + k * units + j];
        }
        for (int j = 0; j < units; j++) values[j] = within(next[j], 0, 2 * top);
    }
    for (int j = 0; j < units; j++) total += values[j] * p->head[at->out + j];
    return total + p->head[at->out_bias + ply];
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
        const float kept = values[i];
        const float above = kept + 1e-6f;
        const float below = kept - 1e-6f;
        values[i] = above;
        const double high = loss(p);
        values[i] = below;
        const double measured = (high - loss(p)) / ((double)above - below);
        values[i] = kept;
        if (fabs(measured - slopes[i]) > 1e-4 * (1 + fabs(measured)))
            fail_msg("width %d, value %zu: %g by differences, not %g", p->layout.layers.width, i,
                     measured, slopes[i]);
    }
}

static void fill(ff_random *random, float *values, size_t count, double limit) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(limit * (2 * ff_random_unit(random) - 1));
}

static void pose(problem *p) {
    const ff_head_layout *at = &p->layout;
    const int width = at->layers.width;
    ff_random random = ff_random_stream(1, (uint64_t)width);
    fill(&random, p->head, at->size, 0.15);
    fill(&random, p->sums, FF_COUNT(p->sums), 1);
    for (int ply = 0; at->layers.kind == FF_LINEAR && ply < at->plies; ply++)
        for (int c = FF_BASIS; c < width; c++) p->head[ply * width + c] = 0;
    if (at->layers.kind == FF_NETWORK) { /* a channel and a unit beyond their clips */
        p->sums[2] = 9;
        p->head[at->dense_bias[0] + 1] = 20;
        p->head[at->out + 1] = 0.01f;
    }
    p->batch->count = POSITIONS;
    for (int i = 0; i < POSITIONS; i++) { /* errors on both sides of both limits */
        p->batch->plies[i] = (uint8_t)(i % at->plies);
        p->batch->targets[i] = (float)(score(p, i) + FF_ERROR_LIMIT * (i - 5.5) / 3);
    }
}

static void check(const char *text) {
    ff_model model;
    assert_ok(ff_model_parse(text, &model));
    problem p = {.layout = ff_head_layout_of(&model)};
    p.head = ff_table_alloc(p.layout.size * sizeof(float));
    p.batch = ff_head_batch_new(&p.layout);
    pose(&p);
    const size_t sums = (size_t)POSITIONS * p.layout.layers.width;
    for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
        if (!ff_isa_supported(isa)) continue;
        ff_isa_select(isa);
        memcpy(p.batch->sums, p.sums, sums * sizeof(float));
        FF_KERNEL_PICK(ff_trainer_kernel)->gradient(&p.layout, p.head, p.batch);
        for (int i = 0; i < POSITIONS; i++)
            assert_float_equal(p.batch->errors[i], score(&p, i) - p.batch->targets[i], 1e-4);
        assert_slopes(&p, p.sums, p.batch->sums_gradient, sums);
        if (model.layers.kind == FF_NETWORK)
            assert_slopes(&p, p.head, p.batch->gradient, p.layout.size);
    }
    ff_table_free(p.head);
    ff_table_free(p.batch);
}

static void linear_gradients_equal_finite_differences(void **state) {
    (void)state;
    check("a: a1\nlinear");
}

static void network_gradients_equal_finite_differences(void **state) {
    (void)state;
    check("a: a1\nsum 32");
    check("a: a1\nsum 64");
    check("a: a1\nsum 16\nproducts\ndense 32\ndense 16\ndense 16\nheads 7");
}

enum { CHANNELS = 32 };

static double weighted_outputs(const ff_activation *kind, const float *sum, const float *weights) {
    float outputs[CHANNELS];
    kind->forward(sum, CHANNELS, outputs);
    double total = 0;
    for (int k = 0; k < CHANNELS / kind->channels_per_output; k++) total += outputs[k] * weights[k];
    return total;
}

static void each_activations_backward_is_the_slope_of_its_forward(void **state) {
    (void)state;
    const float step = 1.0F / 256;
    for (int number = 0; number < FF_ACTIVATIONS; number++) {
        const ff_activation *kind = ff_activation_at(number);
        ff_random random = ff_random_stream(2, (uint64_t)number);
        float sum[CHANNELS], weights[CHANNELS], gradient[CHANNELS] = {0};
        fill(&random, weights, CHANNELS, 1);
        /* Away from whole numbers, where an activation may have a corner. */
        for (int c = 0; c < CHANNELS; c++) sum[c] = (float)ff_random_below(&random, 20) - 9.5F;
        kind->backward(sum, CHANNELS, weights, gradient);
        for (int c = 0; c < CHANNELS; c++) {
            sum[c] += step;
            const double high = weighted_outputs(kind, sum, weights);
            sum[c] -= 2 * step;
            const double low = weighted_outputs(kind, sum, weights);
            sum[c] += step;
            assert_float_equal(gradient[c], ((high - low) / (2 * step)), 0.01);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_gradients_equal_finite_differences),
        cmocka_unit_test(each_activations_backward_is_the_slope_of_its_forward),
        cmocka_unit_test(network_gradients_equal_finite_differences)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
