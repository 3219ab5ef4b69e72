#include "selfplay/builtin_openings.h"
#include "base/memory.h"
#include "core/notation.h"

enum { MAX_TEXT = 25 }; /* twelve moves */

/* The build makes these from the lists in selfplay/openings. */
static const char othello_lines[][MAX_TEXT] = {
#include "othello_openings.inc"
};
static const char reversi_lines[][MAX_TEXT] = {
#include "reversi_openings.inc"
};

size_t ff_builtin_opening_count(bool reversi) {
    if (reversi) return FF_COUNT(reversi_lines);
    return FF_COUNT(othello_lines);
}

ff_game ff_builtin_opening(bool reversi, size_t index) {
    ff_game game = ff_game_from(reversi ? FF_REVERSI_START : FF_START, FF_BLACK);
    ff_error_free(ff_game_play_text(&game, (reversi ? reversi_lines : othello_lines)[index]));
    return game;
}

ff_error *ff_openings_add_builtin(ff_openings *openings, bool reversi) {
    for (size_t i = 0; i < ff_builtin_opening_count(reversi); i++) {
        const ff_game game = ff_builtin_opening(reversi, i);
        FF_TRY(ff_openings_add(openings, &game));
    }
    return NULL;
}
