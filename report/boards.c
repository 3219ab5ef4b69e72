#include "report/boards.h"
#include "base/memory.h"
#include "base/random.h"
#include "report/page.h"
#include <math.h>

enum { SQUARE_SAMPLES = 32, EDGE_SAMPLES = 8, EDGE_EMPTIES = 30, LISTED_EDGES = 6, CELL = 30 };
enum { EDGE = 0xff, EDGE_CORNERS = 0x81 };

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

static void measure_squares(const ff_weights *weights, int empties, double values[64]) {
    for (int number = 0; number < SQUARE_SAMPLES; number++) {
        const ff_board board = sample(number, empties);
        for (int square = 0; square < 64; square++) {
            const uint64_t disc = (uint64_t)1 << square;
            values[square] += (score_with(weights, board, disc, (ff_board){disc, 0}) -
                               score_with(weights, board, disc, (ff_board){0, disc})) /
                              SQUARE_SAMPLES;
        }
    }
}

static void draw_square(FILE *page, int square, double value) {
    const int x = square % 8 * CELL, y = square / 8 * CELL;
    const double strength = sqrt(fmin(1, fabs(value) / 24));
    fprintf(page,
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" "
            "fill=\"hsl(%d,55%%,%.0f%%)\"/>"
            "<text class=\"value\" x=\"%d\" y=\"%d\">%.1f</text>",
            x, y, CELL - 1, CELL - 1, value < 0 ? 12 : 155, 97 - 50 * strength, x + CELL / 2,
            y + CELL / 2 + 3, fabs(value) < 0.05 ? 0 : value);
}

static void draw_squares(FILE *page, const ff_weights *weights, int empties) {
    double values[64] = {0};
    measure_squares(weights, empties, values);
    fprintf(page, "<figure><figcaption>%d empties</figcaption><svg viewBox=\"0 0 %d %d\">", empties,
            8 * CELL, 8 * CELL);
    for (int square = 0; square < 64; square++) {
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
    for (int i = 0; i < EDGE_SAMPLES; i++) /* each with its mirror image, and from either side */
        samples[i] = i % 2   ? ff_board_transform(samples[i - 1], 1)
                     : i % 4 ? ff_board_pass(samples[i - 2])
                             : sample(i, EDGE_EMPTIES);
    const double empty = edge_score(weights, samples, (ff_board){0, 0});
    for (uint64_t both = 1; both < 1 << 16; both++) {
        const ff_board discs = {both >> 8, both & EDGE};
        if (discs.mover & discs.opponent) continue;
        const ff_board mirror = ff_board_transform(discs, 1);
        if ((mirror.mover << 8 | mirror.opponent) < both) continue;
        const edge candidate = {discs, edge_score(weights, samples, discs) - empty};
        for (size_t i = 0; i < count; i++) offer(&lists[i], candidate);
    }
}

static void draw_edge(FILE *page, const edge *shown, int y) {
    for (int square = 0; square < 8; square++) {
        fprintf(page, "<rect x=\"%d\" y=\"%d\" width=\"23\" height=\"23\" fill=\"#2f8f63\"/>",
                24 * square, y);
        if ((shown->discs.mover | shown->discs.opponent) >> square & 1)
            fprintf(page, "<circle cx=\"%d.5\" cy=\"%d.5\" r=\"9\" fill=\"%s\"/>", 24 * square + 11,
                    y + 11, shown->discs.mover >> square & 1 ? "#111" : "#fafafa");
    }
    fprintf(page, "<text class=\"edge\" x=\"236\" y=\"%d\">%+.1f</text>", y + 16, shown->value);
}

static void draw_edges(FILE *page, const ff_weights *weights) {
    edge_list lists[] = {{.caption = "Best, corners open", .sign = 1, .open_corners = true},
                         {.caption = "Worst, corners open", .sign = -1, .open_corners = true},
                         {.caption = "Best, a corner taken", .sign = 1},
                         {.caption = "Worst, a corner taken", .sign = -1}};
    rank_edges(weights, lists, FF_COUNT(lists));
    for (const edge_list *list = lists; list < lists + FF_COUNT(lists); list++) {
        fprintf(page, "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 240 %d\">",
                list->caption, CELL * LISTED_EDGES);
        for (int i = 0; i < list->count; i++) draw_edge(page, &list->edges[i], CELL * i);
        fputs("</svg></figure>\n", page);
    }
}

void ff_draw_boards(FILE *page, const ff_weights *weights) {
    ff_page_wide_card(page, "Square values by phase",
                      "Discs gained when a square holds the mover's disc and not the opponent's, "
                      "averaged over random positions.");
    fputs("<div class=\"pictures\">", page);
    for (int empties = 44; empties > 0; empties -= 12) draw_squares(page, weights, empties);
    fputs("</div>", page);
    ff_page_card_end(page);
    ff_page_wide_card(page, "Best and worst edges",
                      "Discs gained over an empty edge in the midgame, with Black to move.");
    fputs("<div class=\"pictures\">", page);
    draw_edges(page, weights);
    fputs("</div>", page);
    ff_page_card_end(page);
}
