#include "base/random.h"
#include "exchange/weights_file.h"
#include "learn/run.h"

/* Each round has its own random streams, apart from those of the games. */
enum { DRAW_STREAM = 1, ORDER_STREAM };

static uint64_t round_seed(const ff_run *run, int round, uint64_t stream) {
    return ff_random_stream(ff_mix(run->manifest.settings.seed) + stream, (uint64_t)round).state;
}

void ff_state_anchor(ff_run *run, ff_weights *weights, int round) {
    if (run->anchor != run->weights && run->anchor != weights) ff_weights_free(run->anchor);
    run->anchor = weights;
    run->anchor_round = round;
}

void ff_state_free(ff_run *run) {
    ff_state_anchor(run, NULL, 0);
    ff_weights_free(run->weights);
    ff_trainer_free(run->trainer);
    ff_window_keep(&run->window, 0);
    free(run->batch.rows);
    run->weights = NULL;
    run->trainer = NULL;
    run->batch = (ff_positions){0};
}

static ff_error *open_init(ff_run *run) {
    const ff_path path = ff_folder_file(&run->folder, FF_INIT_FILE);
    ff_error *error = ff_weights_open(path.text, &run->weights);
    if (!error && ff_weights_hash(run->weights) != run->manifest.init_hash)
        error = FF_FAIL("'%s' holds other weights", path.text);
    return error ? FF_WRAP(error, "cannot read the run's first weights (give --init again)") : NULL;
}

ff_error *ff_state_reset(ff_run *run) {
    const ff_manifest *manifest = &run->manifest;
    ff_state_free(run);
    FF_TRY(manifest->init_hash ? open_init(run) : ff_weights_new(&manifest->model, &run->weights));
    ff_state_anchor(run, run->weights, 0);
    FF_TRY(ff_trainer_new(&manifest->model, manifest->settings.seed, &run->trainer));
    if (manifest->warm) ff_trainer_inherit(run->trainer, run->weights, run->progress);
    return NULL;
}

ff_error *ff_state_play(ff_run *run, const ff_round_plan *plan, uint64_t first, uint64_t count) {
    ff_selfplay_settings play = plan->play;
    play.seed = run->manifest.settings.seed;
    play.reversi = run->manifest.settings.reversi;
    return ff_ranks_selfplay(run->ranks, run->weights, &play, first, count, &run->ticking,
                             &run->batch);
}

ff_error *ff_state_mix(ff_run *run, int round, const ff_round_plan *plan) {
    ff_positions *batch = &run->batch;
    const size_t fresh = batch->count, wanted = (size_t)(plan->replay * (double)fresh);
    ff_window_keep(&run->window, plan->window);
    const size_t drawn = wanted < run->window.positions ? wanted : run->window.positions;
    if (!ff_positions_reserve(batch, drawn)) return FF_NO_MEMORY();
    FF_TRY(ff_window_draw(&run->window, round_seed(run, round, DRAW_STREAM), drawn,
                          run->ranks->threads, batch->rows + fresh));
    batch->count += drawn;
    return ff_window_add(&run->window, batch->rows, fresh, run->ranks->threads);
}

ff_error *ff_state_train(ff_run *run, int round, const ff_round_plan *plan, double *loss) {
    const ff_pass pass = {.rate_begin = plan->rate_begin,
                          .rate_end = plan->rate_end,
                          .seed = round_seed(run, round, ORDER_STREAM),
                          .threads = run->ranks->threads,
                          .unclipped = !plan->clip};
    return ff_trainer_pass(run->trainer, run->batch.rows, run->batch.count, &pass, loss);
}

ff_error *ff_state_publish(ff_run *run) {
    if (run->weights == run->anchor) run->weights = NULL; /* the anchor must stay as it is */
    FF_TRY(ff_trainer_weights(run->trainer, run->ranks->threads, &run->weights));
    run->weights->calibration_count = 0;
    return NULL;
}
