#include "engine/analysis.h"

static void find_best_move(ff_search *search, ff_board board, const ff_search_limits *limits,
                           ff_ranking *out) {
    out->count = 1;
    out->moves[0] = ff_search_run(search, board, limits);
    out->nodes = out->moves[0].nodes;
    out->seconds = out->moves[0].seconds;
}

/* Adds the moves that the book has not scored. */
static void rank_the_rest(ff_search *search, ff_board board, ff_search_limits limits,
                          ff_analysis *out) {
    if (out->book_moves && out->book_moves == ff_board_moves(board)) return;
    limits.excluded = out->book_moves;
    const ff_any_search built_in = ff_built_in_search(search);
    ff_ranking rest;
    ff_rank_moves(&built_in, board, &limits, FF_SQUARES, NULL, &rest);
    for (int i = 0; i < rest.count; i++) ff_ranking_insert(&out->ranking, &rest.moves[i]);
    out->ranking.nodes = rest.nodes;
    out->ranking.seconds = rest.seconds;
}

void ff_analyze(ff_search *search, const ff_game *game, const ff_analysis_settings *settings,
                ff_analysis *out) {
    const ff_search_limits *limits = &settings->limits;
    ff_search_clear(search);
    out->book_moves = ff_rank_book_moves(settings->book, game->board,
                                         settings->all_moves ? FF_SQUARES : 1, &out->ranking);
    if (settings->all_moves)
        rank_the_rest(search, game->board, *limits, out);
    else if (!out->book_moves)
        find_best_move(search, game->board, limits, &out->ranking);
    out->nodes = out->ranking.nodes;
    out->seconds = out->ranking.seconds;

    const bool finished = game->count && ff_board_is_over(game->board);
    out->reviewed =
        settings->review_any || (finished && settings->review_finished && limits->depth > 0);
    out->review.count = 0;
    if (out->reviewed)
        ff_review_game(search, settings->book, game, settings->opening_moves, limits, &out->review);
    for (int i = 0; i < out->review.count; i++) {
        out->nodes += out->review.moves[i].nodes;
        out->seconds += out->review.moves[i].seconds;
    }
}
