#include "arena/duel.h"
#include "base/threads.h"
#include "search/player.h"

/* A table that fits the cache is faster for shallow searches. */
enum { SHALLOW_DEPTH = 6, SHALLOW_HASH_BITS = 14, DEEP_HASH_BITS = 18 };

typedef struct {
    const ff_weights *weights[2];
    const ff_duel_settings *settings;
    const ff_progress *progress;
    atomic_uint_fast64_t next;
    pthread_mutex_t lock; /* guards `tally` */
    ff_tally tally;
} duel;

/* The result for player 0, when player `turn` moves first. */
static ff_outcome play(ff_search_player players[2], const ff_duel_settings *settings,
                       ff_board board, int turn) {
    ff_search_player_forget(&players[0]);
    ff_search_player_forget(&players[1]);
    while (!ff_board_is_over(board) && ff_board_empties(board) > settings->adjudicate) {
        if (ff_board_moves(board))
            board =
                ff_board_play(board, ff_search_player_move(&players[turn], board, NULL, NULL).move);
        else
            board = ff_board_pass(board);
        turn = !turn;
    }
    int move = 0;
    const int margin = ff_board_is_over(board) ? ff_board_final_score(board)
                                               : ff_search_solve(players[0].search, board, &move);
    return (ff_outcome){.margin = turn ? -margin : margin};
}

static ff_error *play_pairs(duel *self, ff_search_player players[2]) {
    const ff_duel_settings *settings = self->settings;
    const size_t openings = ff_builtin_opening_count(settings->reversi);
    for (uint64_t k = 0; (k = atomic_fetch_add(&self->next, 1)) < settings->pairs;) {
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        const ff_board board =
            ff_builtin_opening(settings->reversi, (settings->first_pair + k) % openings).board;
        const ff_outcome first = play(players, settings, board, 0);
        const ff_outcome second = play(players, settings, board, 1);
        pthread_mutex_lock(&self->lock);
        ff_tally_add_pair(&self->tally, first, second);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

static ff_error *work(void *context, int thread) {
    (void)thread;
    duel *self = context;
    const int depth = self->settings->depth;
    const ff_search_player_settings settings = {
        .budget = {.depth = depth},
        .hash_bits = depth <= SHALLOW_DEPTH ? SHALLOW_HASH_BITS : DEEP_HASH_BITS};
    ff_search_player players[2] = {0};
    ff_error *error = NULL;
    for (int i = 0; i < 2 && !error; i++)
        error = ff_search_player_open(&players[i], self->weights[i], &settings);
    if (!error) error = play_pairs(self, players);
    for (int i = 0; i < 2; i++) ff_search_player_close(&players[i]);
    return error;
}

ff_error *ff_duel(const ff_weights *a, const ff_weights *b, const ff_duel_settings *settings,
                  const ff_progress *progress, ff_tally *out) {
    duel self = {.weights = {a, b},
                 .settings = settings,
                 .progress = progress,
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    FF_TRY(ff_parallel(settings->threads, work, &self));
    *out = self.tally;
    return NULL;
}
