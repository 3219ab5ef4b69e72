/* The part of a report that shows a sweep. */
#include "report/results.h"
#include "report/values.h"

static const ff_table_column run_columns[] = {
    {.heading = "run", .key = "name"},
    {.heading = "Elo", .key = "rating", .format = "%+.0f"},
    {.heading = "processor time", .key = "cpu_seconds", .format = "%.1f s"},
    {.heading = "games learnt from", .key = "games", .format = "%.0f"},
    {0}};

void ff_draw_sweep(FILE *page, const json_t *result) {
    fputs("<div class=\"cards\">", page);
    ff_draw_ratings(page, "Settings",
                    "Elo against the mean of all runs, with 95% intervals from the spread between "
                    "seeds.",
                    json_object_get(result, "settings"));
    ff_draw_table_card(page, "Runs", json_object_get(result, "runs"), run_columns);
    fputs("</div>\n", page);
    ff_page_element(page, "h2", "The tournament");
    ff_draw_match(page, json_object_get(result, "match"));
}
