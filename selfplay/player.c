#include "selfplay/player.h"

enum { QUICK_DEPTH = 4, QUICK_EMPTIES = 12 }; /* beyond these, a game is slow */

static ff_error *look_ahead(ff_selfplay_tools *tools, ff_selfplay_game *game, int explored,
                            ff_turn_taken *out) {
    const ff_selfplay_settings *settings = tools->settings;
    const ff_lookahead_request request = {.depth = settings->depth,
                                          .margin = (int)(settings->margin * FF_DISC),
                                          .played = settings->carry > 0 ? explored : FF_NO_MOVE};
    const ff_lookahead_result result =
        tools->lookahead->search(tools->player->weights, game->played.board, request, &game->kept);
    out->move = result.move;
    out->depth = settings->depth;
    out->score = (float)result.score / FF_DISC;
    if (request.played != FF_NO_MOVE) out->played_score = (float)result.played_score / FF_DISC;
    return NULL;
}

static ff_error *search(ff_selfplay_tools *tools, ff_selfplay_game *game, int explored,
                        ff_turn_taken *out) {
    (void)explored;
    ff_search_clear(tools->search); /* so that a game does not depend on those before it */
    const ff_search_limits limits = {.depth = tools->settings->depth, .stop = tools->stop};
    const ff_search_result result = ff_search_run(tools->search, game->played.board, &limits);
    out->move = result.move;
    out->depth = limits.depth;
    out->score = (float)result.score / FF_DISC;
    return NULL;
}

ff_selfplay_player ff_weights_player(const ff_weights *weights,
                                     const ff_selfplay_settings *settings) {
    return (ff_selfplay_player){.think = settings->depth <= FF_MAX_LOOKAHEAD ? look_ahead : search,
                                .weights = weights,
                                .slow = settings->depth > QUICK_DEPTH ||
                                        settings->exact_empties > QUICK_EMPTIES};
}

static ff_error *ask_engine(ff_selfplay_tools *tools, ff_selfplay_game *game, int explored,
                            ff_turn_taken *out) {
    (void)explored;
    const ff_outside_engine *engine = tools->player->context;
    ff_advice advice;
    FF_TRY(ff_outside_advise(engine, tools->thread, &game->played, &advice));
    out->move = advice.move;
    out->depth = engine->depth;
    out->score = advice.score;
    return NULL;
}

ff_selfplay_player ff_engine_player(const ff_outside_engine *engine, const ff_weights *guide) {
    return (ff_selfplay_player){.think = ask_engine,
                                .context = engine,
                                .weights = guide,
                                .scoreless = !engine->gives_scores,
                                .in_turn = true,
                                .slow = true};
}
