#include "learn/window.h"
#include "base/random.h"
#include "base/threads.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Where part `index` of `parts` even parts of `total` begins. */
static size_t cut(size_t total, size_t index, size_t parts) {
    return (size_t)((unsigned __int128)total * index / parts);
}

typedef struct {
    const ff_position *rows;
    ff_held_round held;
    size_t threads;
} packing;

static ff_error *pack_part(void *context, int thread) {
    const packing *job = context;
    const size_t end = cut(job->held.count, (size_t)thread + 1, job->threads);
    for (size_t i = cut(job->held.count, (size_t)thread, job->threads); i < end; i++) {
        const ff_position *row = &job->rows[i];
        job->held.rows[i] = (ff_held_position){.mover = row->board.mover,
                                               .opponent = row->board.opponent,
                                               .label = row->label,
                                               .flags = row->flags};
    }
    return NULL;
}

ff_error *ff_window_add(ff_window *window, const ff_position *rows, size_t count, int threads) {
    ff_held_round *rounds = realloc(window->rounds, ((size_t)window->count + 1) * sizeof *rounds);
    if (!rounds) return FF_NO_MEMORY();
    window->rounds = rounds;
    packing job = {.rows = rows,
                   .held = {.rows = malloc((count + 1) * sizeof(ff_held_position)), .count = count},
                   .threads = (size_t)threads};
    if (!job.held.rows) return FF_NO_MEMORY();
    rounds[window->count++] = job.held;
    window->positions += count;
    return ff_parallel(threads, pack_part, &job);
}

void ff_window_keep(ff_window *window, int rounds) {
    const int dropped = window->count - rounds;
    for (int i = 0; i < dropped; i++) {
        window->positions -= window->rounds[i].count;
        free(window->rounds[i].rows);
    }
    if (rounds == 0) {
        free(window->rounds);
        *window = (ff_window){0};
    } else if (dropped > 0) {
        memmove(window->rounds, window->rounds + dropped, (size_t)rounds * sizeof *window->rounds);
        window->count = rounds;
    }
}

typedef struct {
    const ff_window *window;
    uint64_t seed;
    size_t count, threads;
    ff_position *out;
} drawing;

static ff_error *draw_part(void *context, int thread) {
    const drawing *job = context;
    const size_t total = job->window->positions;
    const size_t begin = cut(job->count, (size_t)thread, job->threads);
    const size_t end = cut(job->count, (size_t)thread + 1, job->threads);
    const ff_held_round *round = job->window->rounds;
    size_t before = 0, low = cut(total, begin, job->count);
    for (size_t i = begin; i < end; i++) {
        const size_t high = cut(total, i + 1, job->count);
        ff_random random = ff_random_stream(job->seed, i);
        const size_t pick = low + ff_random_below(&random, high - low);
        for (; pick - before >= round->count; round++) before += round->count;
        const ff_held_position *row = &round->rows[pick - before];
        job->out[i] = (ff_position){.board = {.mover = row->mover, .opponent = row->opponent},
                                    .label = row->label,
                                    .flags = row->flags};
        low = high;
    }
    return NULL;
}

ff_error *ff_window_draw(const ff_window *window, uint64_t seed, size_t count, int threads,
                         ff_position *out) {
    assert(count <= window->positions);
    drawing job = {
        .window = window, .seed = seed, .count = count, .threads = (size_t)threads, .out = out};
    return count ? ff_parallel(threads, draw_part, &job) : NULL;
}

ff_error *ff_window_mix(ff_window *window, const ff_replay *replay, int threads,
                        ff_positions *batch) {
    const size_t fresh = batch->count;
    const size_t wanted = (size_t)(replay->share * (double)fresh);
    ff_window_keep(window, replay->rounds);
    const size_t drawn = wanted < window->positions ? wanted : window->positions;
    if (!ff_positions_reserve(batch, drawn)) return FF_NO_MEMORY();
    FF_TRY(ff_window_draw(window, replay->seed, drawn, threads, batch->rows + fresh));
    batch->count += drawn;
    if (!replay->forget) return ff_window_add(window, batch->rows, fresh, threads);
    ff_window_keep(window, 0);
    return NULL;
}
