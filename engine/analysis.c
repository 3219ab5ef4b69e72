#include "engine/analysis.h"

static void find_best_move(ff_search *search, ff_board board, const ff_search_limits *limits,
                           ff_ranking *out) {
    out->count = 1;
    out->moves[0] = ff_search_run(search, board, limits);
    out->nodes = out->moves[0].nodes;
    out->seconds = out->moves[0].seconds;
}

void ff_analyze(ff_search *search, const ff_game *game, const ff_analysis_settings *settings,
                ff_analysis *out) {
    const ff_search_limits *limits = &settings->limits;
    ff_search_clear(search);
    if (settings->all_moves)
        ff_rank_moves(search, game->board, limits, FF_SQUARES, NULL, &out->ranking);
    else
        find_best_move(search, game->board, limits, &out->ranking);
    out->nodes = out->ranking.nodes;
    out->seconds = out->ranking.seconds;

    const bool finished = game->count && ff_board_is_over(game->board);
    out->reviewed =
        settings->review_any || (finished && settings->review_finished && limits->depth > 0);
    out->review.count = 0;
    if (out->reviewed) ff_review_game(search, game, limits, &out->review);
    for (int i = 0; i < out->review.count; i++) {
        out->nodes += out->review.moves[i].nodes;
        out->seconds += out->review.moves[i].seconds;
    }
}
