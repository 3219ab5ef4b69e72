/* The part of a report that shows a tuning. */
#include "report/chart.h"
#include "report/results.h"
#include "report/table.h"
#include "report/values.h"

static const ff_table_column parameter_columns[] = {
    {.heading = "parameter", .key = "name"},
    {.heading = "starting value", .key = "start", .format = "%g"},
    {.heading = "tuned value", .key = "value", .format = "%g"},
    {.heading = "least allowed", .key = "min", .format = "%g"},
    {.heading = "most allowed", .key = "max", .format = "%g"},
    {0}};

static void draw_trace(FILE *page, const json_t *parameter) {
    ff_series series = {0};
    const json_t *trace = json_object_get(parameter, "trace");
    for (size_t i = 0; i < json_array_size(trace); i++) {
        const json_t *step = json_array_get(trace, i);
        const double pairs = json_number_value(json_array_get(step, 0));
        const double value = json_number_value(json_array_get(step, 1));
        ff_series_add(&series, (ff_point){.x = pairs, .y = value, .low = value, .high = value});
    }
    const ff_chart chart = {.title = ff_json_text(parameter, "name"), .x_label = "pairs of games"};
    ff_page_card(page, chart.title, "The best guess so far; it stands still during the survey.");
    ff_chart_lines(page, &chart, &series, 1);
    ff_page_card_end(page);
}

static const char *conclusion(const json_t *result) {
    if (!json_is_true(json_object_get(result, "finished"))) return "The tuning is not finished.";
    if (json_is_true(json_object_get(result, "confirmed")))
        return "A match on fresh openings confirms the gain.";
    return "No gain is confirmed.";
}

void ff_draw_tuning(FILE *page, const json_t *result) {
    const json_t *parameters = json_object_get(result, "parameters");
    ff_page_verdict(page, conclusion(result));
    fputs("<div class=\"cards\">", page);
    ff_draw_table_card(page, "Parameters", NULL, parameters, parameter_columns);
    for (size_t i = 0; i < json_array_size(parameters); i++)
        draw_trace(page, json_array_get(parameters, i));
    fputs("</div>\n", page);
    const json_t *match = json_object_get(result, "match");
    if (!json_is_object(match)) return;
    ff_page_element(page, "h2", "The confirming match");
    ff_draw_match(page, match);
}
