#include "engine/engine.h"
#include "base/system/c_locale.h"
#include "engine/session.h"

static void answer_command(ff_session *session, ff_command_line *line) {
    ff_engine_protocol *protocol = &session->player.settings.protocol;
    if (*protocol == FF_ENGINE_EITHER && ff_gtp_knows(line->name)) *protocol = FF_ENGINE_GTP;
    if (*protocol == FF_ENGINE_EITHER && ff_nboard_knows(line->name)) *protocol = FF_ENGINE_NBOARD;
    if (*protocol == FF_ENGINE_NBOARD)
        ff_nboard_answer(session, line);
    else
        ff_gtp_answer(session, line);
    fflush(session->output);
}

static ff_error *answer_commands(ff_session *session, FILE *input) {
    FF_TRY(ff_inbox_open(input, session->output, &session->inbox));
    for (ff_command_line *line = NULL; (line = ff_inbox_take(session->inbox));) {
        answer_command(session, line);
        ff_session_ponder(session);
    }
    ff_inbox_close(session->inbox);
    return ferror(session->output) ? FF_FAIL("cannot write to the controller") : NULL;
}

ff_error *ff_engine_run(const ff_weights *weights, const ff_engine_settings *settings, FILE *input,
                        FILE *output) {
    FF_IN_C_LOCALE;
    ff_session session = {.name = settings->name ? settings->name : "flipforge",
                          .output = output,
                          .game = ff_game_from(FF_START, FF_BLACK)};
    ff_error *error = ff_engine_player_open(&session.player, weights, settings);
    if (!error) error = answer_commands(&session, input);
    ff_engine_player_close(&session.player);
    return error;
}
