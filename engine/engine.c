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

ff_error *ff_engine_run(ff_search *search, const ff_engine_settings *settings, FILE *input,
                        FILE *output) {
    ff_session session = {.search = search,
                          .settings = *settings,
                          .output = output,
                          .game = ff_game_from(FF_START, FF_BLACK)};
    FF_TRY(ff_inbox_open(input, fileno(output), &session.inbox));
    for (ff_command_line *line = NULL; (line = ff_inbox_take(session.inbox));)
        answer(&session, line);
    ff_inbox_close(session.inbox);
    return ferror(output) ? FF_FAIL("cannot write to the controller") : NULL;
}
