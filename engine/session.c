#include "engine/session.h"
#include "engine/level.h"

enum { UNTIMED_LEVEL = 12 };

/* Gives the player the level that follows from the settings, which a controller may change. */
static void set_level(ff_session *session, bool on_the_clock) {
    const ff_search_player_settings *given = &session->settings.player;
    ff_search_player_settings *used = &session->player.settings;
    int level = given->budget.depth;
    if (!level)
        level = on_the_clock || ff_budget_is_set(&given->budget) ? FF_MAX_DEPTH : UNTIMED_LEVEL;
    ff_set_level(used, level);
    if (given->exact_empties != FF_EXACT_BY_LEVEL) used->exact_empties = given->exact_empties;
    used->selective |= given->selective;
}

ff_search_limits ff_session_analysis_limits(ff_session *session) {
    set_level(session, false);
    ff_search_limits limits = ff_search_player_limits(&session->player, session->game.board, NULL);
    limits.stop = ff_inbox_interrupted(session->inbox);
    return limits;
}

ff_search_result ff_session_think(ff_session *session, const ff_game *game,
                                  const atomic_bool *stop) {
    const ff_game_clock *clock = &session->clocks[game->colour];
    set_level(session, clock->running);
    /* At a fixed depth the move depends on the position alone, so that games can be repeated. */
    if (session->player.settings.budget.depth) ff_search_player_forget(&session->player);
    return ff_search_player_move(&session->player, game->board, clock, stop);
}

ff_error *ff_session_set_parameter(ff_session *session, const char *name, const char *value) {
    FF_TRY(ff_search_parameter_set(&session->parameters, name, value));
    ff_search_set_parameters(session->player.search, &session->parameters);
    return NULL;
}
