/* The seeded games from which an error model is fitted. Private to search/. */
#pragma once
#include "base/random.h"
#include "search/search.h"

typedef struct {
    const ff_weights *weights;
    int games, depth; /* each is played at this depth, but for some random moves */
    uint64_t seed;
    int least_empties; /* at which a game ends */
    /* Sees each position of a game whose mover has a move, and notes what it finds in the game's
     * record, which starts as zeros. */
    void (*visit)(ff_search *search, ff_board board, int game, ff_random *random, void *record);
    size_t record_size;
    int threads;
    const atomic_bool *stop; /* may be NULL */
} ff_survey;

/* Sets `records` to one for each game, for the caller to free even on failure. They do not depend
 * on the threads. */
FF_CHECKED ff_error *ff_survey_run(const ff_survey *survey, void **records);

/* The score of a search without ProbCut. */
float ff_discs_at_depth(ff_search *search, ff_board board, int depth);
/* Whether the game is still open. In one that is decided, errors are larger, and matter less. */
bool ff_is_close(const ff_search *search, ff_board board);
