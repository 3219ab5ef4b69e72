#include "engine/engine.h"
#include "engine/session.h"
#include <string.h>

static void answer(ff_session *session, ff_command_line *line) {
    ff_engine_protocol *protocol = &session->settings.protocol;
    if (*protocol == FF_ENGINE_EITHER && ff_gtp_knows(line->name)) *protocol = FF_ENGINE_GTP;
    if (*protocol == FF_ENGINE_EITHER && ff_nboard_knows(line->name)) *protocol = FF_ENGINE_NBOARD;
    if (*protocol == FF_ENGINE_NBOARD)
        ff_nboard_answer(session, line);
    else
        ff_gtp_answer(session, line);
    fflush(session->output);
}

static ff_error *serve(ff_session *session, FILE *input) {
    FF_TRY(ff_inbox_open(input, fileno(session->output), &session->inbox));
    for (ff_command_line *line = NULL; (line = ff_inbox_take(session->inbox));)
        answer(session, line);
    ff_inbox_close(session->inbox);
    return ferror(session->output) ? FF_FAIL("cannot write to the controller") : NULL;
}

ff_error *ff_engine_run(const ff_weights *weights, const ff_engine_settings *settings, FILE *input,
                        FILE *output) {
    ff_search_player_settings player = settings->player;
    ff_session session = {.settings = *settings,
                          .parameters = player.parameters ? *player.parameters
                                                          : ff_search_parameters_default(),
                          .output = output,
                          .game = ff_game_from(FF_START, FF_BLACK)};
    /* The controller may ask for much more work than the budget shows. */
    if (!player.hash_bits) player.hash_bits = FF_PLAYING_HASH_BITS;
    ff_error *error = ff_search_player_open(&session.player, weights, &player);
    if (!error) error = serve(&session, input);
    ff_search_player_close(&session.player);
    return error;
}
