#include "engine/session.h"
#include "base/memory.h"

ff_search_limits ff_session_begin_analysis(ff_session *session) {
    ff_engine_player_forget(&session->player);
    ff_search_limits limits = ff_engine_player_limits(&session->player, session->game.board, NULL);
    limits.stop = ff_inbox_interrupted(session->inbox);
    return limits;
}

static ff_forecast forecast_from(const ff_game *game, const ff_search_result *result) {
    ff_forecast next = {.count = 1, .boards = {game->board}, .colour = game->colour};
    for (int ply = 0; ply < result->line_length && next.count < (int)FF_COUNT(next.boards); ply++) {
        if (!ff_board_is_legal(next.boards[ply], result->line[ply])) break;
        next.boards[next.count++] = ff_board_play(next.boards[ply], result->line[ply]);
    }
    return next;
}

ff_search_result ff_session_think(ff_session *session, const ff_game *game,
                                  const atomic_bool *stop) {
    const ff_search_result result =
        ff_engine_player_move(&session->player, game->board, &session->clocks[game->colour], stop);
    session->forecast = forecast_from(game, &result);
    return result;
}

static bool is_as_forecast(const ff_session *session) {
    for (int i = 0; i < session->forecast.count; i++)
        if (ff_board_equal(session->forecast.boards[i], session->game.board)) return true;
    return false;
}

void ff_session_ponder(ff_session *session) {
    const atomic_bool *has_news = ff_inbox_has_news(session->inbox);
    if (!session->player.settings.ponder || atomic_load(has_news) || !is_as_forecast(session))
        return;
    /* Where no reply is known, this is the opponent's position, whose search fills the table. */
    const ff_forecast *next = &session->forecast;
    ff_engine_player_ponder(&session->player, next->boards[next->count - 1],
                            &session->clocks[next->colour], has_news);
}
