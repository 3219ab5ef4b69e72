#include "engine/review.h"
#include "core/moves.h"
#include "engine/ranking.h"
#include "search/arithmetic.h"

enum { MISTAKE_DISCS = 4 };

ff_move_review ff_review_move(ff_search *search, ff_board board, int move,
                              const ff_search_limits *limits) {
    ff_search_limits any_move = *limits;
    any_move.depth = ff_max(limits->depth, 1);
    const ff_search_result best = ff_search_run(search, board, &any_move);
    ff_move_review review = {.move = move,
                             .best_move = best.move,
                             .played_score = best.score,
                             .best_score = best.score,
                             .exact = best.exact,
                             .nodes = best.nodes,
                             .seconds = best.seconds};
    if (best.move == move) return review;

    const ff_search_limits only_played = {.depth = ff_max(best.depth, 1),
                                          .exact_empties = best.exact ? FF_SQUARES : 0,
                                          .selective = limits->selective,
                                          .excluded = ~ff_bit(move),
                                          .stop = limits->stop};
    const ff_search_result played = ff_search_run(search, board, &only_played);
    review.nodes += played.nodes;
    review.seconds += played.seconds;
    review.played_score = played.score;
    if (played.score > best.score) { /* a selective search can miss a better move */
        review.best_move = move;
        review.best_score = played.score;
    }
    return review;
}

static bool review_by_book(const ff_book *book, ff_board board, int move, ff_move_review *review) {
    ff_ranking known;
    ff_rank_book_moves(book, board, FF_SQUARES, &known);
    for (int i = 0; i < known.count; i++) {
        if (known.moves[i].move != move) continue;
        const bool is_best = known.moves[i].score == known.moves[0].score;
        *review = (ff_move_review){.move = move,
                                   .best_move = is_best ? move : known.moves[0].move,
                                   .played_score = known.moves[i].score,
                                   .best_score = known.moves[0].score,
                                   .from_book = true};
        return true;
    }
    return false;
}

void ff_review_game(ff_search *search, const ff_book *book, const ff_game *game, int opening_moves,
                    const ff_search_limits *limits, ff_game_review *out) {
    out->count = 0;
    for (int ply = 0, number = 0; ply < game->count; ply++) {
        const int move = game->moves[ply];
        number += move != FF_PASS;
        if (move == FF_PASS || number <= opening_moves) continue;
        const ff_game before = ff_game_prefix(game, ply);
        ff_move_review review;
        if (!review_by_book(book, before.board, move, &review)) {
            ff_search_clear(search);
            review = ff_review_move(search, before.board, move, limits);
        }
        review.number = number;
        review.colour = before.colour;
        out->moves[out->count++] = review;
    }
}

ff_move_mark ff_review_mark(const ff_move_review *review) {
    if (ff_review_loss(review) < MISTAKE_DISCS * FF_DISC) return FF_SOUND_MOVE;
    return review->best_score >= 0 && review->played_score < 0 ? FF_BLUNDER : FF_MISTAKE;
}
