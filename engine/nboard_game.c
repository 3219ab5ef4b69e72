#include "engine/nboard_game.h"
#include "core/ggf.h"

ff_error *ff_nboard_game_move(const char *text, double seconds, ff_game *game,
                              ff_game_clock clocks[2]) {
    int move = FF_NO_MOVE;
    FF_TRY(ff_ggf_parse_move(text, &move, &seconds));
    FF_TRY(ff_game_play(game, move));
    ff_game_clock_charge(&clocks[!game->colour], seconds);
    return NULL;
}

ff_error *ff_nboard_game_parse(const char *text, ff_game *game, ff_game_clock clocks[2]) {
    ff_ggf_game read;
    FF_TRY(ff_ggf_parse(text, &read));
    *game = read.game;
    for (int colour = FF_BLACK; colour <= FF_WHITE; colour++) {
        const ff_ggf_clock clock = read.clocks[colour];
        clocks[colour] =
            (ff_game_clock){.running = clock.seconds > 0 || clock.increment > 0 || clock.grace > 0,
                            .left = clock.seconds,
                            .increment = clock.increment,
                            .grace = clock.grace};
    }
    for (int ply = 0; ply < game->count; ply++)
        ff_game_clock_charge(&clocks[(game->start_colour + ply) % 2], read.seconds[ply]);
    return NULL;
}
