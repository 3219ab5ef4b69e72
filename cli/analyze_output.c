#include "cli/analyze_output.h"
#include "cli/output.h"
#include "core/notation.h"
#include <inttypes.h>

static const char *const colour_names[] = {[FF_BLACK] = "black", [FF_WHITE] = "white"};
static const char *const mark_names[] = {[FF_MISTAKE] = "mistake", [FF_BLUNDER] = "blunder"};

static bool is_from_book(const ff_analysis *found, const ff_search_result *result) {
    return result->move < FF_PASS && found->book_moves >> result->move & 1;
}

static json_t *move_json(const ff_analysis *found, const ff_search_result *result) {
    json_t *line = json_array();
    for (int i = 0; i < result->line_length; i++)
        json_array_append_new(line, json_string(ff_move_name(result->line[i])));
    return json_pack("{s:s?,s:f,s:i,s:b,s:b,s:o}", "move",
                     result->move == FF_NO_MOVE ? NULL : ff_move_name(result->move), "score",
                     ff_discs(result->score), "depth", result->depth, "exact", result->exact,
                     "book", is_from_book(found, result), "line", line);
}

static json_t *ranking_json(const ff_analysis *found) {
    const ff_ranking *ranking = &found->ranking;
    json_t *moves = json_array();
    for (int i = 0; i < ranking->count && ranking->moves[i].move != FF_NO_MOVE; i++)
        json_array_append_new(moves, move_json(found, &ranking->moves[i]));
    return moves;
}

static json_t *review_json(const ff_game_review *review) {
    json_t *moves = json_array();
    for (const ff_move_review *move = review->moves; move < review->moves + review->count; move++)
        json_array_append_new(
            moves,
            json_pack("{s:i,s:s,s:s,s:f,s:s,s:f,s:f,s:b,s:b,s:s?}", "number", move->number,
                      "colour", colour_names[move->colour], "move", ff_move_name(move->move),
                      "score", ff_discs(move->played_score), "best", ff_move_name(move->best_move),
                      "best_score", ff_discs(move->best_score), "loss",
                      ff_discs(ff_review_loss(move)), "exact", move->exact, "book", move->from_book,
                      "mark", mark_names[ff_review_mark(move)]));
    return moves;
}

static void print_json(const ff_analysis_printer *printer, const ff_game *game,
                       const ff_analysis *found) {
    char board[FF_BOARD_TEXT];
    json_t *object = move_json(found, &found->ranking.moves[0]);
    json_object_update_new(object, json_pack("{s:I,s:f,s:s}", "nodes", (json_int_t)found->nodes,
                                             "seconds", found->seconds, "board",
                                             ff_board_format(game->board, game->colour, board)));
    if (printer->without_scores) json_object_set_new(object, "score", json_null());
    if (printer->all_moves) json_object_set_new(object, "moves", ranking_json(found));
    if (found->reviewed) json_object_set_new(object, "review", review_json(&found->review));
    ff_print_json(object);
}

static void print_review(const ff_game_review *review) {
    double lost[2] = {0};
    printf("\n%12s %-6s %-4s %7s  %-4s %7s %6s\n", "number", "colour", "move", "score", "best",
           "score", "loss");
    for (const ff_move_review *move = review->moves; move < review->moves + review->count; move++) {
        const double loss = ff_discs(ff_review_loss(move));
        const char *mark = mark_names[ff_review_mark(move)];
        printf("%12d %-6s %-4s %+7.2f  %-4s %+7.2f %6.2f", move->number, colour_names[move->colour],
               ff_move_name(move->move), ff_discs(move->played_score),
               ff_move_name(move->best_move), ff_discs(move->best_score), loss);
        if (move->exact) fputs("  exact", stdout);
        if (move->from_book) fputs("  book", stdout);
        if (mark) printf("  %s", mark);
        putchar('\n');
        lost[move->colour] += loss;
    }
    printf("      Discs lost: Black %.2f, White %.2f\n\n", lost[FF_BLACK], lost[FF_WHITE]);
}

static void print_rows(const ff_analysis_printer *printer, const ff_analysis *found) {
    if (printer->positions == 1)
        printf("%5s %-4s %7s %5s %13s %9s  %s\n", "#", "move", "score", "depth", "nodes", "seconds",
               "line");
    for (int i = 0; i < found->ranking.count; i++) {
        const ff_search_result *result = &found->ranking.moves[i];
        printf("%5" PRIu64 " %-4s ", printer->positions, ff_move_name(result->move));
        if (printer->without_scores)
            printf("%7s ", "n/a");
        else
            printf("%+7.2f ", ff_discs(result->score));
        if (result->exact)
            fputs("exact", stdout);
        else if (is_from_book(found, result))
            fputs(" book", stdout);
        else
            printf("%5d", result->depth);
        if (i == 0)
            printf(" %13" PRIu64 " %9.3f ", found->nodes, found->seconds);
        else
            printf(" %13s %9s ", "", "");
        for (int ply = 0; ply < result->line_length; ply++)
            printf(" %s", ff_move_name(result->line[ply]));
        putchar('\n');
    }
    if (found->review.count) print_review(&found->review);
    fflush(stdout);
}

void ff_analysis_print(ff_analysis_printer *printer, const ff_game *game,
                       const ff_analysis *found) {
    printer->positions++;
    printer->nodes += found->nodes;
    printer->seconds += found->seconds;
    if (printer->json)
        print_json(printer, game, found);
    else
        print_rows(printer, found);
}

void ff_analysis_print_totals(const ff_analysis_printer *printer) {
    if (!printer->json && printer->positions > 1)
        printf("%-24s %13" PRIu64 " %9.3f\n", "total", printer->nodes, printer->seconds);
}
