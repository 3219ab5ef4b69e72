#include "report/table.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/values.h"

enum { MOST_COLUMNS = 20, MOST_COLUMNS_ON_A_PHONE = 3 };

typedef struct {
    const ff_table_column *column;
    double least, most; /* of a strip */
} shown_column;

static bool has_values(const json_t *list, const char *key) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *value = json_object_get(json_array_get(list, i), key);
        if (json_is_number(value) || json_is_true(value) || json_string_length(value)) return true;
    }
    return false;
}

static shown_column with_scale(const json_t *list, const ff_table_column *column) {
    shown_column shown = {.column = column, .least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; column->kind == FF_STRIP_CELL && i < json_array_size(list); i++) {
        const ff_estimate elo = ff_json_estimate(json_array_get(list, i), column->key);
        const double figures[] = {elo.value, elo.low, elo.high};
        for (size_t j = 0; j < FF_COUNT(figures); j++) {
            shown.least = fmin(shown.least, figures[j]);
            shown.most = fmax(shown.most, figures[j]);
        }
    }
    return shown;
}

static void draw_plain(FILE *page, const json_t *row, const ff_table_column *column, double scale) {
    if (column->format)
        fputs(ff_figure_of(column->format, scale * ff_json_number(row, column->key)).text, page);
    else if (json_is_true(json_object_get(row, column->key)))
        fputs("yes", page);
    else
        ff_page_text(page, ff_json_text(row, column->key));
}

static void draw_contents(FILE *page, const json_t *row, size_t number, const shown_column *shown) {
    const ff_table_column *column = shown->column;
    const double scale = column->scale ? column->scale : 1;
    const ff_estimate estimate = ff_json_estimate(row, column->key);
    const ff_estimate open = ff_open_ends(estimate);
    switch (column->kind) {
    case FF_RANKED_CELL:
        fprintf(page, "%zu. ", number);
        ff_page_element(page, "span", ff_json_text(row, column->key));
        break;
    case FF_PLAIN_CELL:
    case FF_FIGURE_CELL:
        draw_plain(page, row, column, scale);
        break;
    case FF_INTERVAL_CELL:
        fputs(ff_interval_of(estimate, column->format, scale).text, page);
        break;
    case FF_ELO_CELL:
        fputs(ff_elo_value_text(estimate.value, 0).text, page);
        break;
    case FF_ELO_INTERVAL_CELL:
        fputs(ff_rating_interval(estimate).text, page);
        break;
    case FF_STRIP_CELL:
        ff_chart_strip(page, (ff_point){.y = open.value, .low = open.low, .high = open.high},
                       shown->least, shown->most);
        break;
    }
}

static const char *class_of(const ff_table_column *column) {
    if (column->kind == FF_STRIP_CELL) return "bar";
    const bool is_text =
        column->kind == FF_RANKED_CELL || (column->kind == FF_PLAIN_CELL && !column->format);
    return is_text ? "text" : "figure";
}

/* Where the rows are stacked, each cell shows its heading itself, unless it is plain without. */
static void draw_cell(FILE *page, const json_t *row, size_t number, const shown_column *shown) {
    const ff_table_column *column = shown->column;
    fprintf(page, "<td class=\"%s\"", class_of(column));
    if (column->kind != FF_RANKED_CELL && column->kind != FF_STRIP_CELL)
        fprintf(page, " data-heading=\"%s\"", column->heading);
    fputc('>', page);
    draw_contents(page, row, number, shown);
    fputs("</td>", page);
}

void ff_draw_table(FILE *page, const json_t *list, const ff_table_column *columns) {
    shown_column shown[MOST_COLUMNS];
    int count = 0;
    for (const ff_table_column *column = columns; column->key && count < MOST_COLUMNS; column++)
        if (has_values(list, column->key)) shown[count++] = with_scale(list, column);
    fputs(count > MOST_COLUMNS_ON_A_PHONE ? "<table class=\"stacked\"><tr>" : "<table><tr>", page);
    for (int i = 0; i < count; i++) ff_page_element(page, "th", shown[i].column->heading);
    for (size_t row = 0; row < json_array_size(list); row++) {
        fputs("</tr>\n<tr>", page);
        for (int i = 0; i < count; i++)
            draw_cell(page, json_array_get(list, row), row + 1, &shown[i]);
    }
    fputs("</tr></table>", page);
}

void ff_draw_table_card(FILE *page, const char *title, const char *note, const json_t *list,
                        const ff_table_column *columns) {
    if (!json_array_size(list)) return;
    ff_page_wide_card(page, title, note);
    ff_draw_table(page, list, columns);
    ff_page_card_end(page);
}
