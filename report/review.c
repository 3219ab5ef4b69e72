/* The part of a report that shows where a match's players lost their discs. */
#include "core/notation.h"
#include "report/boards.h"
#include "report/results.h"
#include "report/table.h"
#include "report/values.h"

enum { MOST_BOARDS = 24, NOTE_SIZE = 256 };

static const ff_table_column phase_columns[] = {
    {.heading = "empty squares", .key = "empties"},
    {.heading = "mistakes in all", .key = "mistakes", .format = "%.0f"},
    {.heading = "discs lost a game", .key = "lost", .format = "%.2f"},
    {.heading = "beyond its opponent's loss", .key = "excess", .format = "%+.2f"},
    {.heading = "95% interval of that",
     .key = "excess",
     .kind = FF_INTERVAL_CELL,
     .format = "%+.2f"},
    {0}};

static void draw_phases(FILE *page, const json_t *player) {
    const char *weakest = ff_json_text(player, "weakest_phase");
    char note[NOTE_SIZE] = "In no phase does it clearly lose more than its opponent.";
    if (*weakest) snprintf(note, sizeof note, "It loses most with %s empties.", weakest);
    ff_page_card(page, ff_json_text(player, "name"), note);
    ff_draw_table(page, json_object_get(player, "phases"), phase_columns);
    ff_page_card_end(page);
}

static void draw_move(FILE *page, const json_t *move) {
    ff_game position;
    ff_error *error = ff_game_parse(ff_json_text(move, "board"), &position);
    int played = FF_NO_MOVE, best = FF_NO_MOVE;
    const bool sound = !error && ff_move_scan(ff_json_text(move, "move"), &played) &&
                       ff_move_scan(ff_json_text(move, "best_move"), &best);
    ff_error_free(error);
    if (!sound) return;
    fprintf(page, "<figure><figcaption>Game %s, %s to move: %s loses %s discs against %s",
            ff_figure_of("%.0f", ff_json_number(move, "game")).text,
            position.colour == FF_BLACK ? "Black" : "White", ff_move_name(played),
            ff_figure_of("%.1f", ff_json_number(move, "loss")).text, ff_move_name(best));
    fputs("</figcaption>", page);
    ff_draw_position(page, &position, played, best);
    fputs("</figure>\n", page);
}

static void draw_worst_moves(FILE *page, const json_t *player) {
    const json_t *moves = json_object_get(player, "worst");
    if (!json_array_size(moves)) return;
    char title[NOTE_SIZE];
    snprintf(title, sizeof title, "Worst moves of %s", ff_json_text(player, "name"));
    ff_page_wide_card(page, title, "The move played is red, and the best one is blue.");
    fputs("<div class=\"pictures positions\">", page);
    for (size_t i = 0; i < json_array_size(moves) && i < MOST_BOARDS; i++)
        draw_move(page, json_array_get(moves, i));
    fputs("</div>", page);
    ff_page_card_end(page);
}

void ff_draw_review(FILE *page, const json_t *result) {
    const json_t *players = json_object_get(result, "players");
    ff_page_element(page, "h2", "Where the discs were lost");
    fprintf(page,
            "<p>Discs a game, with 95%% intervals, in the first %s games. The judge searches to "
            "depth %s, and solves from %s empties.</p><div class=\"cards\">",
            ff_figure_of("%.0f", ff_json_number(result, "games")).text,
            ff_figure_of("%.0f", ff_json_number(result, "depth")).text,
            ff_figure_of("%.0f", ff_json_number(result, "exact")).text);
    for (size_t i = 0; i < json_array_size(players); i++)
        draw_phases(page, json_array_get(players, i));
    for (size_t i = 0; i < json_array_size(players); i++)
        draw_worst_moves(page, json_array_get(players, i));
    fputs("</div>\n", page);
}
