/* The part of a report that shows a sweep. */
#include "arena/rating/crosstable.h"
#include "report/list.h"
#include "report/results.h"
#include "report/table.h"

static const ff_table_column run_columns[] = {
    {.heading = "run", .key = "name"},
    {.heading = "Elo against the mean", .key = "rating", .format = "%+.0f"},
    {.heading = "processor time", .key = "cpu_seconds", .format = "%.1f s"},
    {.heading = "games learnt from", .key = "games", .format = "%.0f"},
    {0}};

void ff_draw_sweep(FILE *page, const json_t *result) {
    json_auto_t *ranked = ff_ranked_group(json_object_get(result, "settings"), 1);
    ff_page_verdict(page, ff_describe_leader(ranked).text);
    fputs("<div class=\"cards\">", page);
    ff_draw_ratings(
        page, "Settings",
        "Elo against the mean of all runs, with intervals from the spread between seeds.", ranked);
    ff_draw_table_card(page, "Runs", NULL, json_object_get(result, "runs"), run_columns);
    fputs("</div>\n", page);
    ff_page_element(page, "h2", "The tournament");
    ff_draw_match(page, json_object_get(result, "match"));
}
