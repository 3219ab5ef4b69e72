#include "selfplay/outside_games.h"
#include "base/memory.h"
#include "base/threads.h"
#include "selfplay/game.h"
#include <math.h>
#include <string.h>

enum { BATCH_GAMES = 1024, SOLVER_HASH_BITS = 18 };

typedef struct {
    const ff_outside_engine *engine;
    ff_selfplay_settings settings;
    const ff_progress *progress;
    uint64_t first, count; /* of all the games */
    uint64_t before, size; /* the games before this batch, and in it */
    ff_selfplay_game *games;
    atomic_uint_fast64_t next;
    atomic_bool failed;
} batch;

/* One thread's game, with the moves that an engine has to be told. */
typedef struct {
    const ff_outside_engine *engine;
    int thread;
    ff_game history;
    ff_error *error;
} playing;

static ff_game start_of(const ff_selfplay_game *game, const ff_openings *openings) {
    for (size_t i = 0; openings && i < openings->count; i++)
        if (ff_board_equal(openings->games[i].board, game->board)) return openings->games[i];
    return ff_game_from(game->board, game->white ? FF_WHITE : FF_BLACK);
}

/* Adds the one move, or else the pass, by which the game has come to `board`. */
static ff_error *catch_up(ff_game *history, ff_board board) {
    const uint64_t placed =
        (board.mover | board.opponent) ^ (history->board.mover | history->board.opponent);
    if (placed) return ff_game_play(history, __builtin_ctzll(placed));
    return ff_board_equal(history->board, board) ? NULL : ff_game_play(history, FF_PASS);
}

static void choose(void *context, ff_board board, int *move, float *score) {
    playing *self = context;
    ff_advice advice;
    self->error = catch_up(&self->history, board);
    if (!self->error)
        self->error = ff_outside_advise(self->engine, self->thread, &self->history, &advice);
    /* After an error, any legal move will do: the game is dropped. */
    *move = self->error ? __builtin_ctzll(ff_board_moves(board)) : advice.move;
    *score = self->error ? NAN : advice.score;
}

static ff_error *play_game(playing *self, const ff_selfplay_tools *tools, uint64_t number,
                           ff_selfplay_game *game) {
    ff_selfplay_begin(game, tools->settings, number);
    self->history = start_of(game, tools->settings->openings);
    while (ff_selfplay_advance(tools, game)) {
        FF_TRY(self->error);
        FF_TRY(catch_up(&self->history, game->board));
    }
    ff_selfplay_finish(tools, game);
    for (ff_position *row = game->rows; row < game->rows + game->count; row++)
        if (isnan(row->score) || isnan(row->label)) row->label = row->result;
    return NULL;
}

static ff_error *work(void *context, int thread) {
    batch *all = context;
    playing self = {.engine = all->engine, .thread = thread};
    ff_selfplay_tools tools = {.settings = &all->settings,
                               .choose = choose,
                               .context = &self,
                               .stop = all->progress ? all->progress->stop : NULL};
    ff_error *error = ff_search_new(NULL, SOLVER_HASH_BITS, 1, &tools.search);
    while (!error && !atomic_load(&all->failed)) {
        const uint64_t index = atomic_fetch_add(&all->next, 1);
        if (index >= all->size) break;
        error = play_game(&self, &tools, all->first + all->before + index, &all->games[index]);
        if (!error && ff_progress_stopped(all->progress)) error = FF_STOPPED();
        if (thread == 0)
            ff_progress_report(all->progress, "games", (double)(all->before + index + 1),
                               (double)all->count);
    }
    if (error) atomic_store(&all->failed, true);
    ff_search_free(tools.search);
    return error;
}

static ff_error *append_rows(const batch *all, ff_positions *out) {
    for (const ff_selfplay_game *game = all->games; game < all->games + all->size; game++) {
        if (!ff_positions_reserve(out, FF_MAX_GAME_ROWS)) return FF_NO_MEMORY();
        memcpy(out->rows + out->count, game->rows, (size_t)game->count * sizeof *game->rows);
        out->count += (size_t)game->count;
    }
    return NULL;
}

ff_error *ff_selfplay_outside(const ff_outside_engine *engine, const ff_selfplay_settings *settings,
                              uint64_t first, uint64_t count, int threads,
                              const ff_progress *progress, ff_positions *out) {
    FF_SCOPED ff_selfplay_game *games = FF_OWN(malloc(BATCH_GAMES * sizeof *games));
    if (!games) return FF_NO_MEMORY();
    batch all = {.engine = engine,
                 .settings = *settings,
                 .progress = progress,
                 .first = first,
                 .count = count,
                 .games = games};
    all.settings.depth = engine->depth;
    /* These would need a score for every move, or in every position. */
    all.settings.temperature = 0;
    all.settings.balance = 0;
    all.settings.resign = 0;
    for (; all.before < count; all.before += all.size) {
        all.size = count - all.before < BATCH_GAMES ? count - all.before : BATCH_GAMES;
        atomic_store(&all.next, 0);
        FF_TRY(ff_parallel(threads, work, &all));
        FF_TRY(append_rows(&all, out));
    }
    return NULL;
}
