/* Games as jobs: each is a block of them, and its result is their rows. */
#include "selfplay/selfplay.h"
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_GAMES = 64,
    BLOCK_ROWS = BLOCK_GAMES * FF_MAX_GAME_ROWS,
    USUAL_ROWS = 57,
    LEAD_PER_THREAD = 16, /* blocks that may wait for an earlier one, which bounds their memory */
    SMALL_HASH_BITS = 12,
    LARGE_HASH_BITS = 18
};

typedef struct {
    ff_span games;
    size_t count;
    ff_position rows[];
} block;

typedef struct {
    ff_selfplay_tools tools;
    ff_selfplay_game games[BLOCK_GAMES];
} worker;

static uint64_t rows_per_game(const ff_selfplay_player *player) {
    return player->own_rows ? player->own_rows : FF_MAX_GAME_ROWS;
}

/* Slow games are dealt one by one. */
static uint64_t largest_block(const ff_selfplay_player *player) {
    const uint64_t fitting = BLOCK_ROWS / rows_per_game(player);
    if (player->slow || !fitting) return 1;
    return fitting < BLOCK_GAMES ? fitting : BLOCK_GAMES;
}

/* Blocks shrink towards the end, so that the threads finish together. */
static ff_error *choose_block(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)number;
    ff_selfplay_rank *self = context;
    const uint64_t left = self->order.games.count - self->chosen;
    const uint64_t parts = 2 * (uint64_t)self->cluster->all_threads;
    const uint64_t share = (left + parts - 1) / parts;
    const uint64_t largest = largest_block(&self->order.player);
    const ff_span games = {.first = self->order.games.first + self->chosen,
                           .count = share < largest ? share : largest};
    ((block *)result)->games = games;
    self->chosen += games.count;
    if (!games.count) *choice = FF_JOB_NONE;
    return NULL;
}

static ff_error *open_worker(void *context, void *state, const atomic_bool *stop) {
    ff_selfplay_rank *self = context;
    const ff_selfplay_player *player = &self->order.player;
    ff_selfplay_tools *tools = &((worker *)state)->tools;
    *tools = (ff_selfplay_tools){.player = player,
                                 .settings = &self->order.settings,
                                 .thread = self->threads_begun++,
                                 .lookahead = FF_KERNEL_PICK(ff_lookahead),
                                 .stop = stop};
    return ff_search_new(player->weights, player->slow ? LARGE_HASH_BITS : SMALL_HASH_BITS, 1,
                         &tools->search);
}

static void close_worker(void *state) {
    ff_search_free(((worker *)state)->tools.search);
}

static ff_error *play_block(void *context, void *state, int64_t number, void *result) {
    (void)context, (void)number;
    worker *own = state;
    block *job = result;
    const uint64_t at_once = own->tools.player->in_turn ? 1 : job->games.count;
    own->tools.rows = (ff_positions){.rows = job->rows};
    for (uint64_t done = 0; done < job->games.count; done += at_once)
        FF_TRY(ff_play_games(&own->tools, own->games, job->games.first + done, (int)at_once));
    job->count = own->tools.rows.count;
    return NULL;
}

static size_t measure_block(const void *result) {
    return sizeof(block) + ((const block *)result)->count * sizeof(ff_position);
}

static ff_error *append_block(void *context, int64_t number, const void *result, bool *done) {
    (void)number, (void)done;
    ff_selfplay_rank *self = context;
    const block *job = result;
    ff_positions *out = self->out;
    if (!ff_positions_reserve(out, job->count)) return FF_NO_MEMORY();
    memcpy(out->rows + out->count, job->rows, job->count * sizeof *job->rows);
    out->count += job->count;
    self->appended += job->games.count;
    ff_progress_report(self->progress, "games", (double)self->appended,
                       (double)self->order.games.count);
    return NULL;
}

static ff_error *share_order(void *context) {
    ff_selfplay_rank *self = context;
    ff_selfplay_settings *settings = &self->order.settings;
    const ff_weights *weights = self->order.player.weights;
    ff_cluster_share(settings, sizeof *settings);
    FF_TRY(ff_share_openings(&settings->openings, &self->openings));
    FF_TRY(ff_share_weights(&weights, &self->weights));
    self->order.player = ff_weights_player(weights, settings);
    self->threads_begun = 0;
    return NULL;
}

ff_jobs ff_selfplay_jobs(ff_selfplay_rank *rank) {
    return (ff_jobs){.name = "selfplay",
                     .context = rank,
                     .worker_size = sizeof(worker),
                     .task_size = sizeof(ff_span),
                     .share = share_order,
                     .choose = choose_block,
                     .open = open_worker,
                     .close = close_worker,
                     .run = play_block,
                     .measure = measure_block,
                     .count = append_block};
}

ff_error *ff_selfplay_on(ff_selfplay_rank *rank, const ff_games_order *order,
                         const ff_progress *progress, ff_positions *out) {
    const ff_selfplay_player *player = &order->player;
    const uint64_t count = order->games.count;
    const size_t most_games = SIZE_MAX / FF_MAX_GAME_ROWS / sizeof(ff_position);
    if (count > most_games || !ff_positions_reserve(out, count * USUAL_ROWS)) return FF_NO_MEMORY();
    rank->order = *order;
    rank->threads_begun = 0;
    rank->chosen = rank->appended = 0;
    rank->progress = progress;
    rank->out = out;

    ff_jobs jobs = ff_selfplay_jobs(rank);
    jobs.end = (int64_t)count; /* the blocks run out no later than this */
    jobs.lead = LEAD_PER_THREAD * rank->cluster->all_threads;
    jobs.result_size =
        sizeof(block) + largest_block(player) * rows_per_game(player) * sizeof(ff_position);
    jobs.brief = !player->slow;
    FF_TRY(ff_cluster_run(rank->cluster, &jobs, progress));
    return rank->appended == count ? NULL : FF_STOPPED();
}

void ff_selfplay_rank_clear(ff_selfplay_rank *rank) {
    ff_weights_free(rank->weights.weights);
    ff_openings_free(&rank->openings.openings);
}

ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                      uint64_t first, uint64_t count, int threads, const ff_progress *progress,
                      ff_positions *out) {
    ff_cluster alone = ff_cluster_alone(threads);
    const ff_games_order order = {.player = ff_weights_player(weights, settings),
                                  .settings = *settings,
                                  .games = {.first = first, .count = count}};
    return ff_selfplay_on(&(ff_selfplay_rank){.cluster = &alone}, &order, progress, out);
}
