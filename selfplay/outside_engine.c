#include "selfplay/outside_engine.h"
#include "core/notation.h"
#include "eval/weights.h"
#include <math.h>

ff_error *ff_outside_advise(const ff_outside_engine *engine, int thread, const ff_game *game,
                            ff_advice *out) {
    if (ff_board_moves(game->board)) return engine->advise(engine->context, thread, game, out);
    if (ff_board_is_over(game->board)) {
        *out = (ff_advice){.move = FF_NO_MOVE, .score = (float)ff_board_final_score(game->board)};
        return NULL;
    }
    ff_game passed = *game;
    FF_TRY(ff_game_play(&passed, FF_PASS));
    FF_TRY(engine->advise(engine->context, thread, &passed, out));
    out->move = FF_PASS;
    out->score = -out->score;
    return NULL;
}

ff_error *ff_outside_advise_scored(const ff_outside_engine *engine, int thread, const ff_game *game,
                                   ff_advice *out) {
    FF_TRY(ff_outside_advise(engine, thread, game, out));
    if (!isnan(out->score)) return NULL;
    char board[FF_BOARD_TEXT];
    return FF_FAIL("%s gave a move but no score in %s; turn off its opening book, if it has one",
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
