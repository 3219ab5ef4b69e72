/* All that `analyze` and `solve` find out about one game or position. */
#pragma once
#include "engine/ranking.h"
#include "engine/review.h"

typedef struct {
    ff_search_limits limits;
    bool all_moves;       /* score every legal move */
    bool review_finished; /* give the loss of each move in a finished game, except at depth 0 */
    bool review_any;      /* give it in every game */
    int opening_moves;    /* were set beforehand, and so are left out of that; no pass counts */
    const ff_book *book;  /* its scores stand in for a search's; may be NULL */
} ff_analysis_settings;

typedef struct {
    ff_ranking ranking;  /* of the last position */
    uint64_t book_moves; /* the squares of those of its moves that come from the book */
    bool reviewed;
    ff_game_review review;
    uint64_t nodes; /* of both */
    double seconds;
} ff_analysis;

/* The result does not depend on earlier searches. */
void ff_analyze(ff_search *search, const ff_game *game, const ff_analysis_settings *settings,
                ff_analysis *out);
