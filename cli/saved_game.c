#include "cli/saved_game.h"
#include "base/file.h"
#include "base/text/text.h"
#include "core/notation.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LINE_SIZE = FF_BOARD_TEXT + FF_TRANSCRIPT_TEXT + 2 };

static char *format(const ff_game *game, char line[LINE_SIZE]) {
    char board[FF_BOARD_TEXT] = "", moves[FF_TRANSCRIPT_TEXT];
    if (!game->count || game->start_colour != FF_BLACK || !ff_board_equal(game->start, FF_START))
        ff_board_format(game->start, game->start_colour, board);
    ff_game_format(game, moves);
    snprintf(line, LINE_SIZE, "%s%s%s\n", board, *board && *moves ? " " : "", moves);
    return line;
}

ff_error *ff_saved_game_write(const char *path, const ff_game *game) {
    char line[LINE_SIZE];
    format(game, line);
    return ff_file_write(path, line, strlen(line));
}

bool ff_saved_game_read(const char *path, ff_game *game) {
    char *data = NULL;
    size_t size = 0;
    ff_error *error = ff_file_read(path, LINE_SIZE + 2, &data, &size);
    if (!error) error = ff_game_parse(data, game);
    char line[LINE_SIZE];
    const bool plain = !error && strlen(data) == size &&
                       strcasecmp(ff_text_trim(data), ff_text_trim(format(game, line))) == 0;
    ff_error_free(error);
    free(data);
    return plain;
}
