/* The part of a report that shows a rating list. */
#include "report/list.h"
#include "arena/rating/crosstable.h"
#include "base/memory.h"
#include "report/results.h"
#include "report/table.h"
#include "report/values.h"

enum { PERCENT = 100, MOST_OPACITY_PERCENT = 55 };

ff_sentence ff_describe_group(const json_t *group) {
    const char *anchor = ff_json_text(group, "anchor");
    ff_sentence sentence = {0};
    const double games = ff_json_number(group, "games");
    ff_sentence_add(&sentence, "%s players, %s game%s. ",
                    ff_figure_of("%.0f", ff_json_number(group, "players")).text,
                    ff_figure_of("%.0f", games).text, games == 1 ? "" : "s");
    if (*anchor)
        ff_sentence_add(&sentence, "Ratings and their intervals are against %s.", anchor);
    else
        ff_sentence_add(&sentence, "Their mean is 0, perfect scores aside.");
    return sentence;
}

ff_sentence ff_describe_left_out(const json_t *list) {
    static const struct {
        const char *key, *words;
    } causes[] = {{"repeated", "given more than once"},
                  {"without_result", "without a result"},
                  {"without_names", "without both names"},
                  {"against_itself", "of a player against itself"}};
    ff_sentence sentence = {0};
    for (size_t i = 0; i < FF_COUNT(causes); i++) {
        const double count = ff_json_number(json_object_get(list, "left_out"), causes[i].key);
        if (count > 0)
            ff_sentence_add(&sentence, "%s %.0f %s",
                            *sentence.text ? "," : "Games left out:", count, causes[i].words);
    }
    if (*sentence.text) ff_sentence_add(&sentence, ".");
    return sentence;
}

bool ff_has_open_interval(const json_t *players) {
    for (size_t i = 0; i < json_array_size(players); i++) {
        const ff_estimate rating = ff_json_estimate(json_array_get(players, i), "rating");
        if (isnan(rating.low) != isnan(rating.high)) return true;
    }
    return false;
}

ff_sentence ff_describe_leader(const json_t *ranked) {
    const json_t *first = json_array_get(ranked, 0), *second = json_array_get(ranked, 1);
    ff_sentence sentence = {0};
    if (isnan(ff_json_number(second, "rating"))) return sentence;
    const double least = ff_json_number(first, "rating_low");
    size_t rival = 1;
    while (least > ff_json_number(json_array_get(ranked, rival), "rating_high")) rival++;
    ff_sentence_add(&sentence, "%s ", ff_json_text(first, "name"));
    if (rival == json_array_size(ranked))
        ff_sentence_add(&sentence,
                        "is the strongest: its 95%% interval lies above all the others.");
    else
        ff_sentence_add(&sentence, "leads, but the 95%% intervals do not set it apart from %s.",
                        ff_json_text(json_array_get(ranked, rival), "name"));
    return sentence;
}

static const ff_table_column rating_columns[] = {
    {.heading = "rank and name", .key = "name", .kind = FF_RANKED_CELL},
    {.heading = "limits", .key = "limits", .kind = FF_FIGURE_CELL},
    {.heading = "Elo", .key = "rating", .kind = FF_ELO_CELL},
    {.heading = "95% interval", .key = "rating", .kind = FF_ELO_INTERVAL_CELL},
    {.heading = "games", .key = "games", .format = "%.0f"},
    {.heading = "share of points", .key = "score", .format = "%.1f%%", .scale = PERCENT},
    {.heading = "Elo within its interval", .key = "rating", .kind = FF_STRIP_CELL},
    {0}};

void ff_draw_ratings(FILE *page, const char *title, const char *note, const json_t *ranked) {
    ff_sentence whole = {0};
    ff_sentence_add(&whole, "%s%s", note,
                    ff_has_open_interval(ranked) ? " " FF_OPEN_INTERVAL_NOTE : "");
    ff_draw_table_card(page, title, whole.text, ranked, rating_columns);
}

static void draw_crosstable_cell(FILE *page, const ff_crosstable_cell *cell) {
    const double score = ff_crosstable_score(cell);
    if (!isfinite(score)) {
        fputs("<td></td>", page);
        return;
    }
    fprintf(page,
            "<td class=\"c%d\" style=\"background:color-mix(in srgb,var(--c) %.0f%%,transparent)\" "
            "title=\"won %.0f, drew %.0f, lost %.0f\">%.0f</td>",
            score < 0.5 ? FF_RED : FF_GREEN, MOST_OPACITY_PERCENT * fabs(2 * score - 1), cell->wins,
            cell->draws, cell->losses, PERCENT * score);
}

void ff_draw_crosstable(FILE *page, const json_t *ranked, const json_t *pairings) {
    ff_crosstable table;
    ff_crosstable_fill(&table, ranked, pairings);
    ff_sentence note = {"The row's share of the points against each rank, in percent."};
    if ((size_t)table.count < json_array_size(ranked))
        ff_sentence_add(&note, " These are the %d players with the most games.", table.count);
    ff_page_wide_card(page, "Crosstable", note.text);
    fputs("<table class=\"cross\"><tr><th>against rank</th>", page);
    for (int column = 0; column < table.count; column++)
        fprintf(page, "<th>%d</th>", table.ranks[column]);
    for (int row = 0; row < table.count; row++) {
        fprintf(page, "</tr>\n<tr><th>%d. ", table.ranks[row]);
        ff_page_text(page, table.names[row]);
        fputs("</th>", page);
        for (int column = 0; column < table.count; column++)
            draw_crosstable_cell(page, &table.cells[row][column]);
    }
    fputs("</tr></table>", page);
    ff_page_card_end(page);
}

static void draw_group(FILE *page, const json_t *list, int number) {
    const json_t *groups = json_object_get(list, "groups");
    json_auto_t *ranked = ff_ranked_group(json_object_get(list, "players"), number);
    if (json_array_size(groups) > 1) fprintf(page, "<h2>Group %d</h2>", number);
    ff_page_verdict(page, ff_describe_leader(ranked).text);
    fputs("<div class=\"cards\">", page);
    ff_draw_versions(page, ranked);
    ff_draw_ratings(page, "Ratings",
                    ff_describe_group(json_array_get(groups, (size_t)number - 1)).text, ranked);
    ff_draw_crosstable(page, ranked, json_object_get(list, "pairings"));
    fputs("</div>\n", page);
}

void ff_draw_list(FILE *page, const json_t *result) {
    const int groups = (int)json_array_size(json_object_get(result, "groups"));
    if (groups > 1) fprintf(page, "<p class=\"verdict\">%d %s</p>", groups, FF_GROUPS_NEVER_MET);
    for (int number = 1; number <= groups; number++) draw_group(page, result, number);
    ff_page_element(page, "p", ff_describe_left_out(result).text);
}
