#include "report/boards.h"
#include "base/memory.h"
#include "base/random.h"
#include "report/page.h"
#include <math.h>

enum { SQUARE_SAMPLES = 32, EDGE_SAMPLES = 8, EDGE_EMPTIES = 30, LISTED_EDGES = 6 };
enum { FIRST_PICTURE_EMPTIES = 44, EMPTIES_BETWEEN_PICTURES = 12 };
enum { SIDE = 8, EDGE = 0xff, EDGE_CORNERS = 0x81, LEFT_RIGHT_MIRROR = 1 };
/* In pixels. */
enum {
    CELL = 30,
    DISC_RADIUS = 12,
    MARK_RADIUS = 7,
    TEXT_DROP = 4,
    MARGIN = 18, /* for the coordinates */
    EDGE_WIDTH = 295,
    EDGE_PITCH = 37
};
/* A square's colour: its hue in degrees, and its lightness in percent, which falls with its value.
 */
enum {
    BAD_HUE = 12,
    GOOD_HUE = 155,
    MOST_LIGHTNESS = 97,
    LIGHTNESS_RANGE = 50,
    DARKEST_DISCS = 24
};
#define WIDEST_WITH_DECIMAL 9.95 /* a larger value would not fit its square */
#define ROUNDS_TO_ZERO 0.05      /* a smaller value would be shown as -0.0 */

static ff_board sample(int number, int empties) {
    ff_random random = ff_random_stream((uint64_t)empties, (uint64_t)number);
    ff_board board = FF_START;
    while (ff_board_empties(board) > empties && !ff_board_is_over(board)) {
        const uint64_t moves = ff_board_moves(board);
        board = ff_board_play(board, moves ? ff_random_bit(&random, moves) : FF_PASS);
    }
    return board;
}

/* The score in discs, with `squares` cleared and `discs` put there. */
static double score_with(const ff_weights *weights, ff_board board, uint64_t squares,
                         ff_board discs) {
    board.mover = (board.mover & ~squares) | discs.mover;
    board.opponent = (board.opponent & ~squares) | discs.opponent;
    return (double)ff_evaluate(weights, board) / FF_DISC;
}

static void measure_squares(const ff_weights *weights, int empties, double values[FF_SQUARES]) {
    for (int number = 0; number < SQUARE_SAMPLES; number++) {
        const ff_board board = sample(number, empties);
        for (int square = 0; square < FF_SQUARES; square++) {
            const uint64_t disc = (uint64_t)1 << square;
            values[square] += (score_with(weights, board, disc, (ff_board){.mover = disc}) -
                               score_with(weights, board, disc, (ff_board){.opponent = disc})) /
                              SQUARE_SAMPLES;
        }
    }
}

static int centre_of(int corner) {
    return corner + CELL / 2;
}

/* Opens a picture whose squares begin at 0,0, with the letters above them. */
static void begin_board(FILE *page, int left_margin, int width, int height, const char *row) {
    fprintf(page, "<svg viewBox=\"%d %d %d %d\">", -left_margin, -MARGIN, left_margin + width,
            MARGIN + height);
    for (int column = 0; column < SIDE; column++)
        fprintf(page, "<text class=\"square\" x=\"%d\" y=\"%d\">%c%s</text>",
                centre_of(column * CELL), TEXT_DROP - MARGIN / 2, 'a' + column, row);
}

static void begin_whole_board(FILE *page) {
    begin_board(page, MARGIN, SIDE * CELL, SIDE * CELL, "");
    for (int row = 0; row < SIDE; row++)
        fprintf(page, "<text class=\"square\" x=\"%d\" y=\"%d\">%d</text>", -MARGIN / 2,
                centre_of(row * CELL) + TEXT_DROP, row + 1);
}

static void draw_square(FILE *page, int square, double value) {
    const int x = square % SIDE * CELL, y = square / SIDE * CELL;
    const double strength = sqrt(fmin(1, fabs(value) / DARKEST_DISCS));
    const double shown = fabs(value) < ROUNDS_TO_ZERO ? 0 : value;
    fprintf(page,
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" "
            "fill=\"hsl(%d,55%%,%.0f%%)\"/>"
            "<text class=\"value\" x=\"%d\" y=\"%d\">%.*f</text>",
            x, y, CELL - 1, CELL - 1, value < 0 ? BAD_HUE : GOOD_HUE,
            MOST_LIGHTNESS - LIGHTNESS_RANGE * strength, centre_of(x), centre_of(y) + TEXT_DROP,
            fabs(shown) < WIDEST_WITH_DECIMAL, shown);
}

static void draw_squares(FILE *page, const ff_weights *weights, int empties) {
    double values[FF_SQUARES] = {0};
    measure_squares(weights, empties, values);
    fprintf(page, "<figure><figcaption>%d empties</figcaption>", empties);
    begin_whole_board(page);
    for (int square = 0; square < FF_SQUARES; square++) {
        double mean = 0;
        for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++)
            mean += values[ff_transform_square(square, symmetry)] / FF_SYMMETRIES;
        draw_square(page, square, mean);
    }
    fputs("</svg></figure>\n", page);
}

typedef struct {
    ff_board discs; /* on the first row */
    double value;
} edge;

/* The edges with the highest value times `sign`, best first. */
typedef struct {
    const char *caption;
    int sign;
    bool open_corners;
    int count;
    edge edges[LISTED_EDGES + 1];
} edge_list;

static void offer(edge_list *list, edge candidate) {
    const bool open = !((candidate.discs.mover | candidate.discs.opponent) & EDGE_CORNERS);
    if (open != list->open_corners) return;
    int at = list->count;
    for (; at && list->sign * candidate.value > list->sign * list->edges[at - 1].value; at--)
        list->edges[at] = list->edges[at - 1];
    list->edges[at] = candidate;
    if (list->count < LISTED_EDGES) list->count++;
}

static double edge_score(const ff_weights *weights, const ff_board *samples, ff_board discs) {
    double sum = 0;
    for (int i = 0; i < EDGE_SAMPLES; i++) sum += score_with(weights, samples[i], EDGE, discs);
    return sum / EDGE_SAMPLES;
}

static void rank_edges(const ff_weights *weights, edge_list *lists, size_t count) {
    ff_board samples[EDGE_SAMPLES];
    for (int i = 0; i < EDGE_SAMPLES; i += 4) { /* each with its mirror image, from either side */
        samples[i] = sample(i, EDGE_EMPTIES);
        samples[i + 1] = ff_board_transform(samples[i], LEFT_RIGHT_MIRROR);
        samples[i + 2] = ff_board_pass(samples[i]);
        samples[i + 3] = ff_board_pass(samples[i + 1]);
    }
    const double empty = edge_score(weights, samples, (ff_board){0});
    for (uint64_t both = 1; both < 1 << 2 * SIDE; both++) {
        const ff_board discs = {.mover = both >> SIDE, .opponent = both & EDGE};
        if (discs.mover & discs.opponent) continue;
        const ff_board mirror = ff_board_transform(discs, LEFT_RIGHT_MIRROR);
        if ((mirror.mover << SIDE | mirror.opponent) < both) continue;
        const edge candidate = {.discs = discs,
                                .value = edge_score(weights, samples, discs) - empty};
        for (size_t i = 0; i < count; i++) offer(&lists[i], candidate);
    }
}

/* The first `rows` of a board whose mover is Black, from the height `top` down. */
static void draw_rows(FILE *page, ff_board board, int rows, int top) {
    for (int square = 0; square < rows * SIDE; square++) {
        const int x = square % SIDE * CELL, y = top + square / SIDE * CELL;
        fprintf(page, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#2f8f63\"/>", x, y,
                CELL - 1, CELL - 1);
        if ((board.mover | board.opponent) >> square & 1)
            fprintf(page, "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"%s\"/>", centre_of(x),
                    centre_of(y), DISC_RADIUS, board.mover >> square & 1 ? "#111" : "#fafafa");
    }
}

static void draw_mark(FILE *page, int square, const char *colour) {
    fprintf(page,
            "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"%s\" stroke=\"#fff\" stroke-width=\"2\"/>",
            centre_of(square % SIDE * CELL), centre_of(square / SIDE * CELL), MARK_RADIUS, colour);
}

void ff_draw_position(FILE *page, const ff_game *game, int played, int best) {
    begin_whole_board(page);
    draw_rows(page, game->colour == FF_BLACK ? game->board : ff_board_pass(game->board), SIDE, 0);
    draw_mark(page, played, "#e0304f");
    draw_mark(page, best, "#2f6fe0");
    fputs("</svg>", page);
}

static void draw_edge(FILE *page, const edge *shown, int top) {
    draw_rows(page, shown->discs, 1, top);
    fprintf(page, "<text class=\"edge\" x=\"%d\" y=\"%d\">%+.1f</text>", EDGE_WIDTH,
            centre_of(top) + TEXT_DROP, shown->value);
}

static void draw_edges(FILE *page, const ff_weights *weights) {
    edge_list lists[] = {{.caption = "Best, corners open", .sign = 1, .open_corners = true},
                         {.caption = "Worst, corners open", .sign = -1, .open_corners = true},
                         {.caption = "Best, a corner taken", .sign = 1},
                         {.caption = "Worst, a corner taken", .sign = -1}};
    rank_edges(weights, lists, FF_COUNT(lists));
    for (const edge_list *list = lists; list < lists + FF_COUNT(lists); list++) {
        fprintf(page, "<figure><figcaption>%s</figcaption>", list->caption);
        begin_board(page, 0, EDGE_WIDTH, EDGE_PITCH * LISTED_EDGES, "1");
        for (int i = 0; i < list->count; i++) draw_edge(page, &list->edges[i], EDGE_PITCH * i);
        fputs("</svg></figure>\n", page);
    }
}

void ff_draw_boards(FILE *page, const ff_weights *weights) {
    ff_page_wide_card(page, "Square values by phase",
                      "Discs gained when a square holds the mover's disc and not the opponent's, "
                      "averaged over random positions.");
    fputs("<div class=\"pictures\">", page);
    for (int empties = FIRST_PICTURE_EMPTIES; empties > 0; empties -= EMPTIES_BETWEEN_PICTURES)
        draw_squares(page, weights, empties);
    fputs("</div>", page);
    ff_page_card_end(page);
    ff_page_wide_card(page, "Best and worst edges",
                      "Discs gained over an empty edge in the midgame, with Black to move.");
    fputs("<div class=\"pictures\">", page);
    draw_edges(page, weights);
    fputs("</div>", page);
    ff_page_card_end(page);
}
