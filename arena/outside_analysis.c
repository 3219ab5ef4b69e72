/* What `analyze` finds, from an outside engine's answers. */
#include "arena/outside.h"
#include "core/notation.h"
#include <math.h>
#include <stdlib.h>

static ff_error *ask(const ff_outside_engine *engine, const ff_game *game, ff_analysis *totals,
                     ff_advice *advice) {
    FF_TRY(ff_outside_advise(engine, 0, game, advice));
    totals->nodes += advice->nodes;
    totals->seconds += advice->seconds;
    return NULL;
}

static ff_error *ask_scored(const ff_outside_engine *engine, const ff_game *game,
                            ff_analysis *totals, ff_advice *advice) {
    FF_TRY(ask(engine, game, totals, advice));
    if (!engine->gives_scores || !isnan(advice->score)) return NULL;
    char board[FF_BOARD_TEXT];
    return FF_FAIL("%s gave no score, or only a win/loss bound, in %s; try another --depth, and "
                   "turn off its opening book",
                   engine->name, ff_board_format(game->board, game->colour, board));
}

static void add_move(ff_ranking *ranking, int move, int score, int depth) {
    ranking->moves[ranking->count++] = (ff_search_result){.move = move,
                                                          .score = score,
                                                          .depth = depth,
                                                          .exact = move == FF_NO_MOVE,
                                                          .line_length = move != FF_NO_MOVE,
                                                          .line = {(uint8_t)move}};
}

static int best_first(const void *a, const void *b) {
    const ff_search_result *x = a, *y = b;
    return x->score != y->score ? y->score - x->score : x->move - y->move;
}

static ff_error *rank_moves(const ff_outside_engine *engine, const ff_game *game,
                            ff_analysis *out) {
    for (uint64_t moves = ff_board_moves(game->board); moves; moves &= moves - 1) {
        const int move = __builtin_ctzll(moves);
        ff_game after = *game;
        FF_TRY(ff_game_play(&after, move));
        ff_advice reply;
        FF_TRY(ask_scored(engine, &after, out, &reply));
        add_move(&out->ranking, move, -ff_advice_score(&reply), engine->depth + 1);
    }
    qsort(out->ranking.moves, (size_t)out->ranking.count, sizeof *out->ranking.moves, best_first);
    return NULL;
}

/* Each position is asked about once: its score also judges the move that led to it. A move is
 * not judged if either score is missing. */
static ff_error *review_game(const ff_outside_engine *engine, const ff_game *game,
                             ff_analysis *out) {
    ff_game position = ff_game_prefix(game, 0);
    ff_advice before, after;
    FF_TRY(ask(engine, &position, out, &before));
    for (int ply = 0, number = 0; ply < game->count; ply++) {
        number += game->moves[ply] != FF_PASS;
        ff_move_review review = {.number = number,
                                 .colour = position.colour,
                                 .move = game->moves[ply],
                                 .best_move = before.move,
                                 .best_score = ff_advice_score(&before)};
        FF_TRY(ff_game_play(&position, review.move));
        FF_TRY(ask(engine, &position, out, &after));
        review.played_score = -ff_advice_score(&after);
        if (review.move == review.best_move || review.played_score > review.best_score)
            review.played_score = review.best_score;
        if (review.move != FF_PASS && !isnan(before.score + after.score))
            out->review.moves[out->review.count++] = review;
        before = after;
    }
    return NULL;
}

ff_error *ff_outside_analyze(const ff_outside_engine *engine, const ff_game *game,
                             const ff_analysis_settings *settings, ff_analysis *out) {
    if (settings->all_moves || settings->review_any) FF_TRY(ff_outside_require_scores(engine));
    const bool finished = game->count && ff_board_is_over(game->board);
    *out = (ff_analysis){.reviewed = settings->review_any || (finished && engine->gives_scores &&
                                                              settings->review_finished)};
    if (out->reviewed) FF_TRY(review_game(engine, game, out));
    if (settings->all_moves && ff_board_moves(game->board)) return rank_moves(engine, game, out);
    ff_advice best;
    FF_TRY(ask_scored(engine, game, out, &best));
    add_move(&out->ranking, best.move, ff_advice_score(&best), engine->depth);
    return NULL;
}
