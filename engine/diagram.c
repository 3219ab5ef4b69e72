#include "engine/diagram.h"
#include "core/notation.h"

enum { SIDE = 8 };
enum { LEGAL = FF_WHITE + 1, EMPTY }; /* what a square shows, if not a disc */
/* From the terminal's 256 colours. */
enum {
    BLACK_INK = 16,
    DARK_GREEN = 22,
    GREEN = 28,
    LIGHT_GREEN = 70,
    YELLOW = 226,
    WHITE_INK = 231
};

static int content_of(const ff_game *game, uint64_t legal, int square) {
    if (game->board.mover >> square & 1) return (int)game->colour;
    if (game->board.opponent >> square & 1) return !game->colour;
    return legal >> square & 1 ? LEGAL : EMPTY;
}

static int last_square(const ff_game *game) {
    for (int i = game->count - 1; i >= 0; i--)
        if (game->moves[i] != FF_PASS) return game->moves[i];
    return FF_NO_MOVE;
}

static void draw_square(FILE *output, int content, bool last_played, bool colours) {
    static const char letters[] = {
        [FF_BLACK] = 'X', [FF_WHITE] = 'O', [LEGAL] = '*', [EMPTY] = '.'};
    static const struct {
        int ink;
        const char *glyph;
    } marks[] = {[FF_BLACK] = {.ink = BLACK_INK, .glyph = "●"},
                 [FF_WHITE] = {.ink = WHITE_INK, .glyph = "●"},
                 [LEGAL] = {.ink = YELLOW, .glyph = "*"},
                 [EMPTY] = {.ink = DARK_GREEN, .glyph = "·"}};
    if (colours)
        fprintf(output, "\033[48;5;%dm \033[38;5;%dm%s \033[0m", last_played ? LIGHT_GREEN : GREEN,
                marks[content].ink, marks[content].glyph);
    else
        fprintf(output, " %c ", letters[content]);
}

void ff_draw_board(FILE *output, const ff_game *game, bool colours) {
    const uint64_t legal = ff_board_moves(game->board);
    const int last = last_square(game);
    int counts[EMPTY + 1] = {0};
    fputs("   a  b  c  d  e  f  g  h\n", output);
    for (int row = 0; row < SIDE; row++) {
        fprintf(output, "%d ", row + 1);
        for (int square = SIDE * row; square < SIDE * (row + 1); square++) {
            const int content = content_of(game, legal, square);
            counts[content]++;
            draw_square(output, content, square == last, colours);
        }
        fprintf(output, " %d\n", row + 1);
    }
    fprintf(output,
            colours ? "Black %d, White %d: " : "Black (X) %d, White (O) %d: ", counts[FF_BLACK],
            counts[FF_WHITE]);
    if (ff_board_is_over(game->board))
        fputs("the game is over", output);
    else
        fprintf(output, "%s to move", ff_colour_name(game->colour));
}
