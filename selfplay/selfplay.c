/* Sharing games among threads, and collecting them in order. */
#include "base/memory.h"
#include "base/threads.h"
#include "selfplay/game.h"
#include <string.h>

enum {
    MAX_BLOCK = 64, /* games that advance together, so that one ply's weights stay in cache */
    USUAL_ROWS = 57,
    QUICK_DEPTH = 4, /* beyond these, games are slow enough to share out one by one */
    QUICK_EMPTIES = 12,
    SMALL_HASH_BITS = 12,
    LARGE_HASH_BITS = 18
};

static void play_block(const ff_selfplay_tools *tools, ff_selfplay_game *games, uint64_t first,
                       int count) {
    for (int g = 0; g < count; g++)
        ff_selfplay_begin(&games[g], tools->settings, first + (uint64_t)g);
    for (bool playing = true; playing;) {
        playing = false;
        for (int g = 0; g < count; g++) playing |= ff_selfplay_advance(tools, &games[g]);
    }
    for (int g = 0; g < count; g++) ff_selfplay_finish(tools, &games[g]);
}

typedef struct finished {
    struct finished *next;
    uint64_t first, games;
    size_t count;
    ff_position rows[];
} finished;

typedef struct {
    const ff_weights *weights;
    const ff_selfplay_settings *settings;
    const ff_progress *progress;
    uint64_t first, count;
    int threads;
    bool slow;
    pthread_mutex_t lock; /* guards the rest */
    uint64_t claimed, appended;
    finished *waiting; /* blocks that ended before an earlier one, by first game */
    ff_positions *out;
    bool failed;
} job;

/* Blocks shrink towards the end, so that the threads finish together. */
static int claim(job *self, uint64_t *first) {
    pthread_mutex_lock(&self->lock);
    const uint64_t left = self->failed ? 0 : self->count - self->claimed;
    const uint64_t parts = 2 * (uint64_t)self->threads;
    const uint64_t share = (left + parts - 1) / parts;
    const uint64_t largest = self->slow ? 1 : MAX_BLOCK;
    const uint64_t count = share < largest ? share : largest;
    *first = self->claimed;
    self->claimed += count;
    pthread_mutex_unlock(&self->lock);
    return (int)count;
}

static void append_in_order(job *self, finished *block) {
    finished **place = &self->waiting;
    while (*place && (*place)->first < block->first) place = &(*place)->next;
    block->next = *place;
    *place = block;
    while ((block = self->waiting) && block->first == self->appended) {
        self->failed |= !ff_positions_reserve(self->out, block->count);
        if (self->failed) return;
        memcpy(self->out->rows + self->out->count, block->rows, block->count * sizeof *block->rows);
        self->out->count += block->count;
        self->appended += block->games;
        self->waiting = block->next;
        free(block);
    }
    ff_progress_report(self->progress, "games", (double)self->appended, (double)self->count);
}

static finished *pack(const ff_selfplay_game *games, uint64_t first, int count) {
    size_t rows = 0;
    for (int g = 0; g < count; g++) rows += (size_t)games[g].count;
    finished *block = malloc(sizeof *block + rows * sizeof(ff_position));
    if (!block) return NULL;
    *block = (finished){.first = first, .games = (uint64_t)count};
    for (int g = 0; g < count; g++) {
        memcpy(block->rows + block->count, games[g].rows, games[g].count * sizeof(ff_position));
        block->count += (size_t)games[g].count;
    }
    return block;
}

static void hand_in(job *self, finished *block) {
    pthread_mutex_lock(&self->lock);
    if (block)
        append_in_order(self, block);
    else
        self->failed = true;
    pthread_mutex_unlock(&self->lock);
}

static ff_error *work(void *context, int thread) {
    (void)thread;
    job *self = context;
    FF_SCOPED ff_selfplay_game *games = FF_OWN(malloc(MAX_BLOCK * sizeof *games));
    if (!games) return FF_NO_MEMORY();
    ff_selfplay_tools tools = {.weights = self->weights,
                               .settings = self->settings,
                               .lookahead = FF_KERNEL_PICK(ff_lookahead),
                               .stop = self->progress ? self->progress->stop : NULL};
    FF_TRY(ff_search_new(self->weights, self->slow ? LARGE_HASH_BITS : SMALL_HASH_BITS, 1,
                         &tools.search));
    uint64_t first = 0;
    for (int count = 0; (count = claim(self, &first));) {
        play_block(&tools, games, self->first + first, count);
        if (ff_progress_stopped(self->progress)) break;
        hand_in(self, pack(games, first, count));
    }
    ff_search_free(tools.search);
    return NULL;
}

ff_error *ff_selfplay(const ff_weights *weights, const ff_selfplay_settings *settings,
                      uint64_t first, uint64_t count, int threads, const ff_progress *progress,
                      ff_positions *out) {
    job all = {.weights = weights,
               .settings = settings,
               .progress = progress,
               .first = first,
               .count = count,
               .threads = threads,
               .slow = settings->depth > QUICK_DEPTH || settings->exact_empties > QUICK_EMPTIES,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .out = out};
    const size_t most_games = SIZE_MAX / FF_MAX_GAME_ROWS / sizeof(ff_position);
    if (count > most_games || !ff_positions_reserve(out, count * USUAL_ROWS)) return FF_NO_MEMORY();
    ff_error *error = ff_parallel(threads, work, &all);
    for (finished *next = NULL; all.waiting; all.waiting = next) {
        next = all.waiting->next;
        free(all.waiting);
    }
    if (error || all.appended == count) return error;
    return all.failed ? FF_NO_MEMORY() : FF_STOPPED();
}
