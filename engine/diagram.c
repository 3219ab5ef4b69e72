#include "engine/diagram.h"

enum { LEGAL = FF_WHITE + 1, EMPTY };

static int content(const ff_game *game, uint64_t legal, int square) {
    if (game->board.mover >> square & 1) return (int)game->colour;
    if (game->board.opponent >> square & 1) return !game->colour;
    return legal >> square & 1 ? LEGAL : EMPTY;
}

static int last_square(const ff_game *game) {
    for (int i = game->count - 1; i >= 0; i--)
        if (game->moves[i] != FF_PASS) return game->moves[i];
    return FF_NO_MOVE;
}

void ff_draw_board(FILE *output, const ff_game *game, bool colours) {
    static const char *const coloured[] = {"16m●", "231m●", "226m*", "22m·"};
    const uint64_t legal = ff_board_moves(game->board);
    const int last = last_square(game);
    int counts[EMPTY + 1] = {0};
    fputs("   a  b  c  d  e  f  g  h\n", output);
    for (int square = 0; square < 64; square++) {
        const int here = content(game, legal, square);
        counts[here]++;
        if (square % 8 == 0) fprintf(output, "%d ", square / 8 + 1);
        if (colours)
            fprintf(output, "\033[48;5;%dm \033[38;5;%s \033[0m", square == last ? 70 : 28,
                    coloured[here]);
        else
            fprintf(output, " %c ", "XO*."[here]);
        if (square % 8 == 7) fprintf(output, " %d\n", square / 8 + 1);
    }
    fprintf(output, "Black%s %d, White%s %d: %s", colours ? "" : " (X)", counts[FF_BLACK],
            colours ? "" : " (O)", counts[FF_WHITE],
            ff_board_is_over(game->board) ? "the game is over"
            : game->colour == FF_BLACK    ? "Black to move"
                                          : "White to move");
}
