#include "arena/duel.h"
#include "base/threads.h"
#include "search/search.h"

typedef struct {
    const ff_weights *weights[2];
    const ff_duel_settings *settings;
    const ff_progress *progress;
    atomic_uint_fast64_t next;
    pthread_mutex_t lock; /* guards `tally` */
    ff_tally tally;
} duel;

/* The result for player 0, when player `turn` moves first. */
static ff_outcome play(ff_search *const searches[2], const ff_duel_settings *settings,
                       ff_board board, int turn) {
    const ff_search_limits limits = {.depth = settings->depth};
    ff_search_clear(searches[0]);
    ff_search_clear(searches[1]);
    for (; !ff_board_is_over(board) && ff_board_empties(board) > settings->adjudicate; turn = !turn)
        board = ff_board_moves(board)
                    ? ff_board_play(board, ff_search_run(searches[turn], board, &limits).move)
                    : ff_board_pass(board);
    int move = 0;
    const int margin = ff_board_is_over(board) ? ff_board_final_score(board)
                                               : ff_search_solve(searches[0], board, &move);
    return (ff_outcome){.margin = turn ? -margin : margin};
}

static ff_error *play_pairs(duel *self, ff_search *const searches[2]) {
    const ff_duel_settings *settings = self->settings;
    const size_t openings = ff_builtin_opening_count(settings->reversi);
    for (uint64_t k = 0; (k = atomic_fetch_add(&self->next, 1)) < settings->pairs;) {
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        const ff_board board =
            ff_builtin_opening(settings->reversi, (settings->first_pair + k) % openings).board;
        const ff_outcome first = play(searches, settings, board, 0);
        const ff_outcome second = play(searches, settings, board, 1);
        pthread_mutex_lock(&self->lock);
        ff_tally_add_pair(&self->tally, first, second);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

static ff_error *work(void *context, int thread) {
    (void)thread;
    duel *self = context;
    const int hash_bits = self->settings->depth <= 6 ? 14 : 18;
    ff_search *searches[2] = {NULL, NULL};
    ff_error *error = ff_search_new(self->weights[0], hash_bits, 1, &searches[0]);
    if (!error) error = ff_search_new(self->weights[1], hash_bits, 1, &searches[1]);
    if (!error) error = play_pairs(self, searches);
    for (int i = 0; i < 2; i++)
        if (searches[i]) ff_search_free(searches[i]);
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
