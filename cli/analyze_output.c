#include "cli/analyze_output.h"
#include "cli/output.h"
#include "core/notation.h"
#include "engine/analysis.h"
#include <inttypes.h>

typedef struct {
    int number, move;
    ff_colour colour;
    ff_move_review review;
} reviewed_move;

typedef struct {
    ff_ranking ranking;
    int reviewed;
    reviewed_move moves[64];
} findings;

static const char *const colour_names[] = {"black", "white"};

static double loss_of(const reviewed_move *move) {
    return ff_discs(move->review.best_score - move->review.played_score);
}

static void review_game(const ff_analysis *analysis, ff_search *search, const ff_game *game,
                        findings *found) {
    for (int i = 0; i < game->count; i++) {
        if (game->moves[i] == FF_PASS) continue;
        const ff_game before = ff_game_prefix(game, i);
        ff_search_clear(search);
        const ff_move_review review =
            ff_review_move(search, before.board, game->moves[i], &analysis->limits);
        found->moves[found->reviewed] =
            (reviewed_move){found->reviewed + 1, game->moves[i], before.colour, review};
        found->reviewed++;
        found->ranking.nodes += review.nodes, found->ranking.seconds += review.seconds;
    }
}

static json_t *move_json(const ff_search_result *result) {
    json_t *line = json_array();
    for (int i = 0; i < result->line_length; i++)
        json_array_append_new(line, json_string(ff_move_name(result->line[i])));
    return json_pack("{s:s?,s:f,s:i,s:b,s:o}", "move",
                     result->move == FF_NO_MOVE ? NULL : ff_move_name(result->move), "score",
                     ff_discs(result->score), "depth", result->depth, "exact", result->exact,
                     "line", line);
}

static json_t *review_json(const reviewed_move *move) {
    return json_pack("{s:i,s:s,s:s,s:f,s:s,s:f,s:f,s:b}", "number", move->number, "colour",
                     colour_names[move->colour], "move", ff_move_name(move->move), "score",
                     ff_discs(move->review.played_score), "best",
                     ff_move_name(move->review.best_move), "best_score",
                     ff_discs(move->review.best_score), "loss", loss_of(move), "exact",
                     move->review.exact);
}

static void print_json(const ff_analysis *analysis, const ff_game *game, const findings *found) {
    const ff_ranking *ranking = &found->ranking;
    char board[FF_BOARD_TEXT];
    json_t *object = move_json(&ranking->moves[0]);
    json_object_update_new(object, json_pack("{s:I,s:f,s:s}", "nodes", (json_int_t)ranking->nodes,
                                             "seconds", ranking->seconds, "board",
                                             ff_board_format(game->board, game->colour, board)));
    if (analysis->all) {
        json_t *moves = json_array();
        for (int i = 0; i < ranking->count && ranking->moves[i].move != FF_NO_MOVE; i++)
            json_array_append_new(moves, move_json(&ranking->moves[i]));
        json_object_set_new(object, "moves", moves);
    }
    if (analysis->review) {
        json_t *review = json_array();
        for (int i = 0; i < found->reviewed; i++)
            json_array_append_new(review, review_json(&found->moves[i]));
        json_object_set_new(object, "review", review);
    }
    ff_print_json(object);
}

static void print_review(const findings *found) {
    double lost[2] = {0};
    printf("\n%12s %-6s %-4s %7s  %-4s %7s %6s\n", "number", "colour", "move", "score", "best",
           "score", "loss");
    for (const reviewed_move *move = found->moves; move < found->moves + found->reviewed; move++) {
        printf("%12d %-6s %-4s %+7.2f  %-4s %+7.2f %6.2f%s\n", move->number,
               colour_names[move->colour], ff_move_name(move->move),
               ff_discs(move->review.played_score), ff_move_name(move->review.best_move),
               ff_discs(move->review.best_score), loss_of(move),
               move->review.exact ? "  exact" : "");
        lost[move->colour] += loss_of(move);
    }
    printf("      Discs lost: Black %.2f, White %.2f\n\n", lost[FF_BLACK], lost[FF_WHITE]);
}

static void print_rows(const ff_analysis *analysis, const findings *found) {
    const ff_ranking *ranking = &found->ranking;
    if (analysis->positions == 1)
        printf("%5s %-4s %7s %5s %13s %9s  %s\n", "#", "move", "score", "depth", "nodes", "seconds",
               "line");
    for (int i = 0; i < ranking->count; i++) {
        const ff_search_result *result = &ranking->moves[i];
        printf("%5" PRIu64 " %-4s %+7.2f ", analysis->positions, ff_move_name(result->move),
               ff_discs(result->score));
        printf(result->exact ? "exact" : "%5d", result->depth);
        printf(i ? "%24s " : "", "");
        if (!i) printf(" %13" PRIu64 " %9.3f ", ranking->nodes, ranking->seconds);
        for (int ply = 0; ply < result->line_length; ply++)
            printf(" %s", ff_move_name(result->line[ply]));
        putchar('\n');
    }
    if (found->reviewed) print_review(found);
    fflush(stdout);
}

void ff_analysis_print(ff_analysis *analysis, ff_search *search, const ff_game *game) {
    findings found;
    ff_ranking *ranking = &found.ranking;
    found.reviewed = 0;
    ff_search_clear(search);
    if (analysis->all) {
        ff_rank_moves(search, game->board, &analysis->limits, 64, NULL, ranking);
    } else {
        ranking->moves[0] = ff_search_run(search, game->board, &analysis->limits);
        ranking->count = 1;
        ranking->nodes = ranking->moves[0].nodes, ranking->seconds = ranking->moves[0].seconds;
    }
    if (analysis->review) review_game(analysis, search, game, &found);
    analysis->positions++;
    analysis->nodes += ranking->nodes, analysis->seconds += ranking->seconds;
    if (analysis->json)
        print_json(analysis, game, &found);
    else
        print_rows(analysis, &found);
}

void ff_analysis_print_totals(const ff_analysis *analysis) {
    if (!analysis->json && analysis->positions > 1)
        printf("%-24s %13" PRIu64 " %9.3f\n", "total", analysis->nodes, analysis->seconds);
}
