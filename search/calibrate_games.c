#include "search/calibrate_games.h"
#include "base/jobs.h"
#include "search/state.h"

enum { RANDOM_PLIES = 6, MOVES_PER_RANDOM_ONE = 20, DECIDED_DISCS = 24, HASH_BITS = 14 };

typedef struct {
    const ff_survey *survey;
    char *records;
} surveying;

static ff_search_result search_to(ff_search *search, ff_board board, int depth) {
    return ff_search_run(search, board, &(ff_search_limits){.depth = depth});
}

float ff_discs_at_depth(ff_search *search, ff_board board, int depth) {
    return (float)search_to(search, board, depth).score / FF_DISC;
}

bool ff_is_close(const ff_search *search, ff_board board) {
    return abs(ff_evaluate(search->weights, board)) <= DECIDED_DISCS * FF_DISC;
}

static ff_error *open_search(void *context, void *worker, const atomic_bool *stop) {
    (void)stop;
    return ff_search_new(((const surveying *)context)->survey->weights, HASH_BITS, 1, worker);
}

static void close_search(void *worker) {
    ff_search_free(*(ff_search **)worker);
}

static ff_error *play_game(void *context, void *worker, int64_t game, void *record) {
    const ff_survey *survey = ((const surveying *)context)->survey;
    ff_search *search = *(ff_search **)worker;
    ff_random random = ff_random_stream(survey->seed, (uint64_t)game);
    ff_board board = FF_START;
    ff_search_clear(search);
    for (int ply = 0; ff_board_empties(board) > survey->least_empties; ply++) {
        if (ff_board_is_over(board)) break;
        if (!ff_board_moves(board)) board = ff_board_pass(board);
        survey->visit(search, board, (int)game, &random, record);
        if (ply < RANDOM_PLIES || ff_random_below(&random, MOVES_PER_RANDOM_ONE) == 0)
            board = ff_board_play(board, ff_random_bit(&random, ff_board_moves(board)));
        else
            board = ff_board_play(board, search_to(search, board, survey->depth).move);
    }
    return NULL;
}

static ff_error *keep_record(void *context, int64_t game, const void *record, bool *done) {
    (void)done;
    const surveying *self = context;
    const size_t size = self->survey->record_size;
    memcpy(self->records + (size_t)game * size, record, size);
    return NULL;
}

ff_error *ff_survey_run(const ff_survey *survey, void **records) {
    *records = calloc((size_t)survey->games, survey->record_size);
    if (!*records) return FF_NO_MEMORY();
    surveying self = {.survey = survey, .records = *records};
    const ff_jobs jobs = {.end = survey->games,
                          .threads = survey->threads,
                          .context = &self,
                          .worker_size = sizeof(ff_search *),
                          .result_size = survey->record_size,
                          .open = open_search,
                          .close = close_search,
                          .run = play_game,
                          .count = keep_record};
    const ff_progress progress = {.stop = survey->stop};
    FF_TRY(ff_jobs_run(&jobs, &progress));
    return ff_progress_stopped(&progress) ? FF_STOPPED() : NULL;
}
