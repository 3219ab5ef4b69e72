#include "report/values.h"
#include <math.h>

enum { KEY_SIZE = 32 };

double ff_json_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *ff_json_text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

ff_point ff_json_estimate(const json_t *object, const char *key) {
    char low[KEY_SIZE], high[KEY_SIZE];
    snprintf(low, sizeof low, "%s_low", key);
    snprintf(high, sizeof high, "%s_high", key);
    return (ff_point){.y = ff_json_number(object, key),
                      .low = ff_json_number(object, low),
                      .high = ff_json_number(object, high)};
}

ff_interval_text ff_json_interval(const json_t *object, const char *key, const char *format) {
    const ff_point point = ff_json_estimate(object, key);
    ff_interval_text out;
    snprintf(out.text, sizeof out.text, isnan(point.low) ? "%s (n/a)" : "%s (%s to %s)",
             ff_figure_of(format, point.y).text, ff_figure_of(format, point.low).text,
             ff_figure_of(format, point.high).text);
    return out;
}

static void draw_cell(FILE *page, const json_t *row, const ff_table_column *column) {
    if (!column->format) {
        ff_page_element(page, "td", ff_json_text(row, column->key));
        return;
    }
    const double value = ff_json_number(row, column->key) * (column->scale ? column->scale : 1);
    fprintf(page, "<td class=\"figure\">%s</td>", ff_figure_of(column->format, value).text);
}

void ff_draw_table(FILE *page, const json_t *list, const ff_table_column *columns) {
    fputs("<table><tr>", page);
    for (const ff_table_column *column = columns; column->key; column++)
        ff_page_element(page, "th", column->heading);
    for (size_t i = 0; i < json_array_size(list); i++) {
        fputs("</tr>\n<tr>", page);
        for (const ff_table_column *column = columns; column->key; column++)
            draw_cell(page, json_array_get(list, i), column);
    }
    fputs("</tr></table>", page);
}

void ff_draw_table_card(FILE *page, const char *title, const json_t *list,
                        const ff_table_column *columns) {
    if (!json_array_size(list)) return;
    ff_page_wide_card(page, title, NULL);
    ff_draw_table(page, list, columns);
    ff_page_card_end(page);
}

void ff_draw_ratings(FILE *page, const char *title, const char *note, const json_t *list) {
    ff_series ratings = {0};
    const char *names[FF_CHART_POINTS + 1];
    for (size_t i = 0; i < json_array_size(list); i++) {
        names[ratings.count] = ff_json_text(json_array_get(list, i), "name");
        ff_series_add(&ratings, ff_json_estimate(json_array_get(list, i), "rating"));
    }
    ff_page_wide_card(page, title, note);
    ff_chart_intervals(page, names, &ratings);
    ff_page_card_end(page);
}
