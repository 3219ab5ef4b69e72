/* The part of a report that shows a match. */
#include "arena/rating/crosstable.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/list.h"
#include "report/results.h"
#include "report/table.h"
#include "report/values.h"
#include "report/verdict.h"
#include <string.h>

enum { PERCENT = 100, MS_PER_SECOND = 1000 };

static void draw_estimate(FILE *page, const json_t *object, const char *key, const char *name,
                          const char *format, double scale) {
    const ff_estimate estimate = ff_json_estimate(object, key);
    ff_sentence label = {0};
    ff_sentence_add(&label, "%s; 95%% interval %s", name,
                    ff_interval_of(estimate, format, scale).text);
    ff_page_tile(page, label.text, "%s", ff_figure_of(format, scale * estimate.value).text);
}

static void draw_tiles(FILE *page, const json_t *sprt, const json_t *pairing) {
    fputs("<p>The figures below are those of ", page);
    ff_page_element(page, "b", ff_json_text(pairing, "first"));
    fputs(" against ", page);
    ff_page_element(page, "b", ff_json_text(pairing, "second"));
    fputs(".</p><div class=\"tiles\">", page);
    ff_draw_elo_tile(page, "Elo", ff_json_estimate(pairing, "elo"));
    draw_estimate(page, pairing, "score", "of the points", "%.1f%%", PERCENT);
    draw_estimate(page, pairing, "discs", "discs a game", "%+.2f", 1);
    ff_page_tile(page, "likelihood of superiority", "%s",
                 ff_likelihood_figure(ff_json_number(pairing, "los")).text);
    ff_page_tile(page, "games", "%s", ff_figure_of("%.0f", ff_json_number(pairing, "games")).text);
    if (json_is_object(sprt)) {
        ff_sentence label = {0};
        ff_sentence_add(&label, "the SPRT's verdict; log-likelihood ratio %s",
                        ff_figure_of("%.2f", ff_json_number(sprt, "llr")).text);
        ff_page_tile(page, label.text, "%s", ff_json_text(sprt, "verdict"));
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
    ff_page_card(page, "Pairs",
                 "The first player's points from each opening, played with both colours.");
    ff_chart_bars(page, pairs, FF_PAIR_RESULTS);
    ff_page_card_end(page);
}

static const ff_table_column player_columns[] = {
    {.heading = "player", .key = "name"},
    {.heading = "weights or command", .key = "source"},
    {.heading = "opening book", .key = "book"},
    {.heading = "plays no more", .key = "absent", .kind = FF_FIGURE_CELL},
    {.heading = "depth limit", .key = "depth", .format = "%.0f"},
    {.heading = "node limit", .key = "nodes", .format = "%.0f"},
    {.heading = "time limit a move", .key = "movetime", .format = "%g ms"},
    {.heading = "clock a game", .key = "clock", .format = "%g s"},
    {.heading = "increment a move", .key = "increment", .format = "%g s"},
    {.heading = "mean nodes a move", .key = "nodes_per_move", .format = "%.0f"},
    {.heading = "mean time a move",
     .key = "seconds_per_move",
     .format = "%.3f ms",
     .scale = MS_PER_SECOND},
    {.heading = "longest move",
     .key = "longest_move_seconds",
     .format = "%.1f ms",
     .scale = MS_PER_SECOND},
    {.heading = "mean time a game", .key = "seconds_per_game", .format = "%.3f s"},
    {0}};

static const ff_table_column pairing_columns[] = {
    {.heading = "player", .key = "first"},
    {.heading = "opponent", .key = "second"},
    {.heading = "won", .key = "wins", .format = "%.0f"},
    {.heading = "drawn", .key = "draws", .format = "%.0f"},
    {.heading = "lost", .key = "losses", .format = "%.0f"},
    {.heading = "Elo difference", .key = "elo", .kind = FF_ELO_CELL},
    {.heading = "95% interval", .key = "elo", .kind = FF_ELO_INTERVAL_CELL},
    {.heading = "mean margin in discs", .key = "discs", .format = "%+.2f"},
    {0}};

static const ff_table_column forfeit_columns[] = {
    {.heading = "game number", .key = "game", .format = "%.0f"},
    {.heading = "forfeited by", .key = "player"},
    {.heading = "cause", .key = "cause"},
    {.heading = "what happened", .key = "detail"},
    {0}};

static void draw_duel(FILE *page, const json_t *result, const json_t *pairing) {
    const json_t *sprt = json_object_get(result, "sprt");
    if (json_is_object(sprt))
        ff_page_verdict(page, ff_describe_sprt(sprt, ff_json_text(pairing, "first")).text);
    ff_page_verdict(page, ff_describe_pairing(pairing).text);
    draw_tiles(page, sprt, pairing);
    fputs("<div class=\"cards\">", page);
    draw_outcomes(page, pairing);
    fputs("</div>\n", page);
}

static bool takes_part(const json_t *player, const json_t *pairing) {
    const char *name = ff_json_text(player, "name");
    return strcmp(name, ff_json_text(pairing, "first")) == 0 ||
           strcmp(name, ff_json_text(pairing, "second")) == 0;
}

/* The intervals of a list are against its anchor, so the games between the first two may settle
 * what those do not. */
static void draw_leaders(FILE *page, const json_t *ranked, const json_t *pairings) {
    ff_sentence sentence = ff_describe_leader(ranked);
    for (size_t i = 0; i < json_array_size(pairings); i++) {
        const json_t *pairing = json_array_get(pairings, i);
        if (takes_part(json_array_get(ranked, 0), pairing) &&
            takes_part(json_array_get(ranked, 1), pairing))
            ff_sentence_add(&sentence, " Head to head: %s", ff_describe_pairing(pairing).text);
    }
    ff_page_verdict(page, sentence.text);
}

/* A match gives its anchor a rating of 0 and no interval. The caller owns the copy. */
static json_t *with_anchor(const json_t *players) {
    json_t *copy = json_deep_copy(players);
    for (size_t left = json_array_size(copy); left > 0; left--) {
        json_t *player = json_array_get(copy, left - 1);
        const ff_estimate rating = ff_json_estimate(player, "rating");
        if (rating.value != 0 || !isnan(rating.low) || !isnan(rating.high)) continue;
        json_object_set_new(player, "rating_low", json_real(0));
        json_object_set_new(player, "rating_high", json_real(0));
        break;
    }
    return copy;
}

static void draw_tournament(FILE *page, const json_t *given, const json_t *pairings) {
    json_auto_t *players = with_anchor(given);
    json_auto_t *ranked = ff_ranked_group(players, 1);
    draw_leaders(page, ranked, pairings);
    fputs("<div class=\"cards\">", page);
    ff_draw_ratings(page, "Ratings", "Ratings and their intervals are against the anchor.", ranked);
    ff_draw_versions(page, players);
    ff_draw_crosstable(page, ranked, pairings);
    ff_draw_table_card(page, "Pairings", "Each from its own games alone.", pairings,
                       pairing_columns);
    fputs("</div>\n", page);
}

void ff_draw_match(FILE *page, const json_t *result) {
    const json_t *players = json_object_get(result, "players");
    const json_t *pairings = json_object_get(result, "pairings");
    if (json_is_true(json_object_get(result, "too_many_faults"))) {
        ff_page_verdict(page, "The match has no result, since a player failed too often.");
    } else {
        if (json_is_false(json_object_get(result, "finished")))
            ff_page_verdict(page, "The match is not finished.");
        if (json_array_size(players) == 2)
            draw_duel(page, result, json_array_get(pairings, 0));
        else
            draw_tournament(page, players, pairings);
    }
    fputs("<div class=\"cards\">", page);
    ff_draw_table_card(page, "Players", NULL, players, player_columns);
    ff_draw_table_card(page, "First forfeits", NULL, json_object_get(result, "forfeits"),
                       forfeit_columns);
    fputs("</div>\n", page);
}
