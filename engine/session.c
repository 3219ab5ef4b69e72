#include "engine/session.h"
#include "engine/analysis.h"

enum { UNTIMED_DEPTH = 12 };

ff_search_limits ff_session_limits(const ff_session *session, double seconds) {
    const ff_engine_settings *settings = &session->settings;
    if (settings->seconds > 0 && (seconds == 0 || settings->seconds < seconds))
        seconds = settings->seconds;
    const int unset_depth = seconds > 0 || settings->nodes ? FF_MAX_DEPTH : UNTIMED_DEPTH;
    ff_search_limits limits = ff_limits_at_depth(settings->depth ? settings->depth : unset_depth);
    if (settings->exact_empties >= 0) limits.exact_empties = settings->exact_empties;
    limits.selective |= settings->selective;
    limits.seconds = seconds;
    limits.nodes = settings->nodes;
    return limits;
}

ff_search_result ff_session_think(ff_session *session, const ff_game *game,
                                  const atomic_bool *stop) {
    const double budget =
        ff_game_clock_budget(&session->clocks[game->colour], ff_board_empties(game->board));
    ff_search_limits limits = ff_session_limits(session, budget);
    limits.stop = stop;
    /* At a fixed depth the move depends on the position alone, so that games can be repeated. */
    if (limits.depth < FF_MAX_DEPTH) ff_search_clear(session->search);
    return ff_search_run(session->search, game->board, &limits);
}
