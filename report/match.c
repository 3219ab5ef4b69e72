/* The part of a report that shows a match. */
#include "arena/stats/tally.h"
#include "base/memory.h"
#include "report/results.h"
#include "report/values.h"

enum { LABEL_SIZE = 128, PERCENT = 100, MS_PER_SECOND = 1000 };

static void draw_estimate(FILE *page, const json_t *object, const char *key, const char *name,
                          const char *format, double scale) {
    const ff_point value = ff_json_estimate(object, key);
    char label[LABEL_SIZE];
    snprintf(label, sizeof label, "%s, %s to %s", name,
             ff_figure_of(format, scale * value.low).text,
             ff_figure_of(format, scale * value.high).text);
    ff_page_tile(page, label, "%s", ff_figure_of(format, scale * value.y).text);
}

static void draw_tiles(FILE *page, const json_t *result, const json_t *pairing) {
    fputs("<p>", page);
    ff_page_element(page, "b", ff_json_text(pairing, "first"));
    fputs(" against ", page);
    ff_page_element(page, "b", ff_json_text(pairing, "second"));
    fputs(", seen from the first, with 95% intervals.</p><div class=\"tiles\">", page);
    draw_estimate(page, pairing, "elo", "Elo", "%+.0f", 1);
    draw_estimate(page, pairing, "score", "score", "%.1f%%", PERCENT);
    draw_estimate(page, pairing, "discs", "discs", "%+.2f", 1);
    ff_page_tile(page, "likelihood of superiority", "%s",
                 ff_figure_of("%.1f%%", PERCENT * ff_json_number(pairing, "los")).text);
    ff_page_tile(page, "games", "%s", ff_figure_of("%.0f", ff_json_number(pairing, "games")).text);
    const json_t *sprt = json_object_get(result, "sprt");
    if (json_is_object(sprt)) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "SPRT of %g against %g; LLR %.2f",
                 ff_json_number(sprt, "elo0"), ff_json_number(sprt, "elo1"),
                 ff_json_number(sprt, "llr"));
        ff_page_tile(page, label, "%s", ff_json_text(sprt, "verdict"));
    }
    fputs("</div>\n", page);
}

static void draw_outcomes(FILE *page, const json_t *pairing) {
    const ff_share games[] = {
        {.name = "wins", .amount = ff_json_number(pairing, "wins"), .colour = FF_GREEN},
        {.name = "draws", .amount = ff_json_number(pairing, "draws"), .colour = FF_GREY},
        {.name = "losses", .amount = ff_json_number(pairing, "losses"), .colour = FF_RED}};
    ff_page_card(page, "Games", "The first player's results.");
    ff_chart_shares(page, games, FF_COUNT(games));
    ff_chart_bars(page, games, FF_COUNT(games));
    ff_page_card_end(page);
    ff_share pairs[FF_PAIR_RESULTS] = {{.name = "2 points", .colour = FF_GREEN},
                                       {.name = "1½ points", .colour = FF_GREEN},
                                       {.name = "1 point", .colour = FF_GREY},
                                       {.name = "½ point", .colour = FF_RED},
                                       {.name = "0 points", .colour = FF_RED}};
    const json_t *worst_first = json_object_get(pairing, "pentanomial");
    for (size_t i = 0; i < FF_PAIR_RESULTS; i++)
        pairs[i].amount = json_number_value(json_array_get(worst_first, FF_PAIR_RESULTS - 1 - i));
    ff_page_card(page, "Pairs", "Each opening is played with both colours.");
    ff_chart_bars(page, pairs, FF_PAIR_RESULTS);
    ff_page_card_end(page);
}

static const ff_table_column player_columns[] = {
    {.heading = "name", .key = "name"},
    {.heading = "source", .key = "source"},
    {.heading = "depth", .key = "depth", .format = "%.0f"},
    {.heading = "node limit", .key = "nodes", .format = "%.0f"},
    {.heading = "nodes a move", .key = "nodes_per_move", .format = "%.0f"},
    {.heading = "move time", .key = "movetime", .format = "%g ms"},
    {.heading = "time a move",
     .key = "seconds_per_move",
     .format = "%.3f ms",
     .scale = MS_PER_SECOND},
    {.heading = "longest",
     .key = "longest_move_seconds",
     .format = "%.1f ms",
     .scale = MS_PER_SECOND},
    {.heading = "clock", .key = "clock", .format = "%g s"},
    {.heading = "increment", .key = "increment", .format = "%g s"},
    {.heading = "time a game", .key = "seconds_per_game", .format = "%.3f s"},
    {.heading = "score", .key = "score", .format = "%.1f%%", .scale = PERCENT},
    {0}};

static const ff_table_column pairing_columns[] = {
    {.heading = "first", .key = "first"},
    {.heading = "second", .key = "second"},
    {.heading = "wins", .key = "wins", .format = "%.0f"},
    {.heading = "draws", .key = "draws", .format = "%.0f"},
    {.heading = "losses", .key = "losses", .format = "%.0f"},
    {.heading = "Elo", .key = "elo", .format = "%+.0f"},
    {.heading = "from", .key = "elo_low", .format = "%+.0f"},
    {.heading = "to", .key = "elo_high", .format = "%+.0f"},
    {.heading = "discs", .key = "discs", .format = "%+.2f"},
    {0}};

static const ff_table_column forfeit_columns[] = {
    {.heading = "game", .key = "game", .format = "%.0f"},
    {.heading = "player", .key = "player"},
    {.heading = "cause", .key = "cause"},
    {.heading = "detail", .key = "detail"},
    {0}};

void ff_draw_match(FILE *page, const json_t *result) {
    const json_t *players = json_object_get(result, "players");
    const json_t *pairings = json_object_get(result, "pairings");
    const json_t *duel = json_array_size(pairings) == 1 ? json_array_get(pairings, 0) : NULL;
    const bool void_result = json_is_true(json_object_get(result, "too_many_faults"));
    if (void_result)
        ff_page_element(page, "p", "The match has no result, since a player failed too often.");
    else if (json_is_false(json_object_get(result, "finished")))
        ff_page_element(page, "p", "The match is not finished.");
    if (duel && !void_result) draw_tiles(page, result, duel);
    fputs("<div class=\"cards\">", page);
    if (duel && !void_result) draw_outcomes(page, duel);
    if (!duel && !void_result) {
        ff_draw_ratings(page, "Ratings", "Elo with 95% intervals; the last player stands at 0.",
                        players);
        ff_draw_table_card(page, "Pairings", pairings, pairing_columns);
    }
    ff_draw_table_card(page, "Players", players, player_columns);
    ff_draw_table_card(page, "First forfeits", json_object_get(result, "forfeits"),
                       forfeit_columns);
    fputs("</div>\n", page);
}
