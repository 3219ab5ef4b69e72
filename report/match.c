#include "report/match.h"
#include "arena/saved/result.h"
#include "base/memory.h"
#include "report/chart.h"
#include <math.h>
#include <string.h>

/* A table's column. Without a format it is text. */
typedef struct {
    const char *heading, *key, *format;
    double scale;
} column;

static double number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

/* The figure `key`, with the ends of its 95% interval. */
static ff_point estimate(const json_t *object, const char *key) {
    char low[32], high[32];
    snprintf(low, sizeof low, "%s_low", key);
    snprintf(high, sizeof high, "%s_high", key);
    return (ff_point){0, number(object, key), number(object, low), number(object, high)};
}

ff_error *ff_check_match_result(const json_t *result) {
    if (strcmp(text(result, "format"), FF_RESULT_FORMAT) != 0 ||
        !json_array_size(json_object_get(result, "pairings")))
        return FF_FAIL("it is not the result of a match; name a run's or a match's folder");
    if (number(result, "version") <= FF_RESULT_VERSION) return NULL;
    return FF_FAIL("its version is newer than %d; upgrade flipforge", FF_RESULT_VERSION);
}

static void draw_estimate(FILE *page, const json_t *object, const char *key, const char *name,
                          const char *format, double scale) {
    const ff_point value = estimate(object, key);
    char label[128];
    snprintf(label, sizeof label, "%s, %s to %s", name,
             ff_figure_of(format, scale * value.low).text,
             ff_figure_of(format, scale * value.high).text);
    ff_page_tile(page, label, "%s", ff_figure_of(format, scale * value.y).text);
}

static void draw_tiles(FILE *page, const json_t *result, const json_t *pairing) {
    fputs("<p>", page);
    ff_page_element(page, "b", text(pairing, "first"));
    fputs(" against ", page);
    ff_page_element(page, "b", text(pairing, "second"));
    fputs(", seen from the first, with 95% intervals.</p><div class=\"tiles\">", page);
    draw_estimate(page, pairing, "elo", "Elo", "%+.0f", 1);
    draw_estimate(page, pairing, "score", "score", "%.1f%%", 100);
    draw_estimate(page, pairing, "discs", "discs", "%+.2f", 1);
    ff_page_tile(page, "likelihood of superiority", "%s",
                 ff_figure_of("%.1f%%", 100 * number(pairing, "los")).text);
    ff_page_tile(page, "games", "%s", ff_figure_of("%.0f", number(pairing, "games")).text);
    const json_t *sprt = json_object_get(result, "sprt");
    if (json_is_object(sprt)) {
        char label[128];
        snprintf(label, sizeof label, "SPRT of %g against %g; LLR %.2f", number(sprt, "elo0"),
                 number(sprt, "elo1"), number(sprt, "llr"));
        ff_page_tile(page, label, "%s", text(sprt, "verdict"));
    }
    fputs("</div>\n", page);
}

static void draw_outcomes(FILE *page, const json_t *pairing) {
    const ff_share games[] = {{"wins", number(pairing, "wins"), 0},
                              {"draws", number(pairing, "draws"), 5},
                              {"losses", number(pairing, "losses"), 3}};
    ff_page_card(page, "Games", "The first player's results.");
    ff_chart_shares(page, games, FF_COUNT(games));
    ff_chart_bars(page, games, FF_COUNT(games));
    ff_page_card_end(page);
    ff_share pairs[] = {{"2 points", 0, 0},
                        {"1½ points", 0, 0},
                        {"1 point", 0, 5},
                        {"½ point", 0, 3},
                        {"0 points", 0, 3}};
    for (size_t i = 0; i < FF_COUNT(pairs); i++)
        pairs[i].amount =
            json_number_value(json_array_get(json_object_get(pairing, "pentanomial"), 4 - i));
    ff_page_card(page, "Pairs", "Each opening is played with both colours.");
    ff_chart_bars(page, pairs, FF_COUNT(pairs));
    ff_page_card_end(page);
}

static void draw_ratings(FILE *page, const json_t *players) {
    ff_series ratings = {0};
    const char *names[FF_CHART_POINTS + 1];
    for (size_t i = 0; i < json_array_size(players); i++) {
        names[ratings.count] = text(json_array_get(players, i), "name");
        ff_series_add(&ratings, estimate(json_array_get(players, i), "rating"));
    }
    ff_page_wide_card(page, "Ratings", "Elo with 95% intervals; the last player stands at 0.");
    ff_chart_intervals(page, names, &ratings);
    ff_page_card_end(page);
}

/* `columns` ends with an empty one. An empty list draws nothing. */
static void draw_table(FILE *page, const char *title, const json_t *list, const column *columns) {
    if (!json_array_size(list)) return;
    ff_page_wide_card(page, title, NULL);
    fputs("<table><tr>", page);
    for (const column *c = columns; c->key; c++) ff_page_element(page, "th", c->heading);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        fputs("</tr>\n<tr>", page);
        for (const column *c = columns; c->key; c++)
            if (c->format)
                fprintf(page, "<td class=\"figure\">%s</td>",
                        ff_figure_of(c->format, c->scale * number(row, c->key)).text);
            else
                ff_page_element(page, "td", text(row, c->key));
    }
    fputs("</tr></table>", page);
    ff_page_card_end(page);
}

static const column player_columns[] = {{"name", "name", NULL, 0},
                                        {"source", "source", NULL, 0},
                                        {"depth", "depth", "%.0f", 1},
                                        {"node limit", "nodes", "%.0f", 1},
                                        {"move time", "movetime", "%g ms", 1},
                                        {"clock", "clock", "%g s", 1},
                                        {"increment", "increment", "%g s", 1},
                                        {"score", "score", "%.1f%%", 100},
                                        {"time a move", "seconds_per_move", "%.3f ms", 1000},
                                        {"nodes a move", "nodes_per_move", "%.0f", 1},
                                        {0}};

static const column pairing_columns[] = {
    {"first", "first", NULL, 0},     {"second", "second", NULL, 0},
    {"wins", "wins", "%.0f", 1},     {"draws", "draws", "%.0f", 1},
    {"losses", "losses", "%.0f", 1}, {"Elo", "elo", "%+.0f", 1},
    {"from", "elo_low", "%+.0f", 1}, {"to", "elo_high", "%+.0f", 1},
    {"discs", "discs", "%+.2f", 1},  {0}};

static const column forfeit_columns[] = {{"game", "game", "%.0f", 1},
                                         {"player", "player", NULL, 0},
                                         {"cause", "cause", NULL, 0},
                                         {"detail", "detail", NULL, 0},
                                         {0}};

void ff_draw_match(FILE *page, const json_t *result) {
    const json_t *players = json_object_get(result, "players");
    const json_t *pairings = json_object_get(result, "pairings");
    const json_t *duel = json_array_size(pairings) == 1 ? json_array_get(pairings, 0) : NULL;
    if (json_is_false(json_object_get(result, "finished")))
        ff_page_element(page, "p", "The match is not finished.");
    if (duel) draw_tiles(page, result, duel);
    fputs("<div class=\"cards\">", page);
    if (duel) {
        draw_outcomes(page, duel);
    } else {
        draw_ratings(page, players);
        draw_table(page, "Pairings", pairings, pairing_columns);
    }
    draw_table(page, "Players", players, player_columns);
    draw_table(page, "First forfeits", json_object_get(result, "forfeits"), forfeit_columns);
    fputs("</div>\n", page);
}
