#include "selfplay/outside_engine.h"
#include "core/notation.h"
#include "eval/weights.h"
#include <math.h>

/* The engine's advice where it has a move, and the result where the game is over. */
static ff_error *advise_plainly(const ff_outside_engine *engine, int thread, const ff_game *game,
                                ff_advice *out) {
    if (ff_board_moves(game->board)) return engine->advise(engine->context, thread, game, out);
    const bool over = ff_board_is_over(game->board);
    *out = (ff_advice){.move = over ? FF_NO_MOVE : FF_PASS,
                       .score = over ? (float)ff_board_final_score(game->board) : NAN};
    return NULL;
}

/* A pass has no score of its own, and some engines give none for an only move. Either is worth what
 * it leads to. */
ff_error *ff_outside_advise(const ff_outside_engine *engine, int thread, const ff_game *game,
                            ff_advice *out) {
    FF_TRY(advise_plainly(engine, thread, game, out));
    const bool forced = __builtin_popcountll(ff_board_moves(game->board)) <= 1;
    if (!isnan(out->score) || !forced || !engine->gives_scores) return NULL;
    const int move = out->move;
    ff_game next = *game;
    FF_TRY(ff_game_play(&next, move));
    FF_TRY(ff_outside_advise(engine, thread, &next, out));
    out->move = move;
    out->score = -out->score;
    return NULL;
}

ff_error *ff_outside_advise_scored(const ff_outside_engine *engine, int thread, const ff_game *game,
                                   ff_advice *out) {
    FF_TRY(ff_outside_advise(engine, thread, game, out));
    if (!isnan(out->score)) return NULL;
    char board[FF_BOARD_TEXT];
    return FF_FAIL("%s gave a move but no score in discs in %s; turn off its opening book, "
                   "and its solving for a win or a loss",
                   engine->name, ff_board_format(game->board, game->colour, board));
}

ff_error *ff_outside_score(const void *engine, int thread, ff_board board, int *score) {
    const ff_game position = ff_game_from(board, FF_BLACK);
    ff_advice advice;
    FF_TRY(ff_outside_advise_scored(engine, thread, &position, &advice));
    *score = ff_advice_score(&advice);
    return NULL;
}

ff_error *ff_outside_require_scores(const ff_outside_engine *engine) {
    if (engine->gives_scores) return NULL;
    return FF_USAGE("%s gives moves but no scores; use an nboard: engine that answers "
                    "\"=== MOVE/SCORE\", since GTP has none",
                    engine->name);
}

int ff_advice_score(const ff_advice *advice) {
    return isnan(advice->score) ? 0 : (int)lroundf(advice->score * FF_DISC);
}
