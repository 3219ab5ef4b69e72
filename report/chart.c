#include "report/chart.h"
#include "base/memory.h"
#include <math.h>
#include <string.h>

/* Places are in percent of the plot, so that it fits any width without scaling its text. */
enum { PERCENT = 100 };
/* In pixels, from an axis to its texts. */
enum { Y_LABEL_GAP = 7, X_LABEL_DROP = 19, X_TITLE_DROP = 38, TEXT_HALF_HEIGHT = 4 };
enum { MOST_DOTS = 40, WANTED_STEPS = 6, MOST_TICKS = 12, LABEL_SIZE = 80 };
enum { MOST_NAMES = 14, NAME_BYTES = 16 }; /* below a chart */
#define MOST_PLOTTED 1e30 /* sums and differences of such values are still finite */
#define LEAST_ON_LOG_AXIS 1e-6
#define LEAST_RELATIVE_SPAN 1e-6 /* of an axis; a narrower one has no ticks that differ */
#define LEAST_MAGNITUDE 1e-3
#define OVERSHOOT 0.035 /* of an axis */

/* Maps the values low .. high, or their logarithms, to the places from .. to. */
typedef struct {
    double low, high, step, from, to;
    bool logarithmic;
} axis;

static bool is_plottable(double value) {
    return fabs(value) < MOST_PLOTTED;
}

void ff_series_add(ff_series *series, ff_point point) {
    if (series->count == FF_CHART_POINTS || !is_plottable(point.x) || !is_plottable(point.y))
        return;
    if (isnan(point.low) || isnan(point.high)) point.low = point.high = point.y;
    series->points[series->count++] = point;
}

static double scaled(const axis *a, double value) {
    return a->logarithmic ? log10(fmax(value, LEAST_ON_LOG_AXIS)) : value;
}

static void include(axis *a, double value) {
    if (!is_plottable(value)) return;
    a->low = fmin(a->low, scaled(a, value));
    a->high = fmax(a->high, scaled(a, value));
}

/* The least of 1, 2 and 5 times a power of ten that is not below `rough`. */
static double round_step(double rough) {
    static const int multiples[] = {1, 2, 5};
    const double power = pow(10, floor(log10(rough)));
    for (size_t i = 0; i < FF_COUNT(multiples); i++)
        if (rough <= multiples[i] * power) return multiples[i] * power;
    return 10 * power;
}

/* Chooses a round step, and widens the axis to multiples of it. */
static void round_off(axis *a) {
    if (a->high - a->low <= LEAST_RELATIVE_SPAN * fmax(LEAST_MAGNITUDE, fabs(a->high)))
        a->high += fmax(1, fabs(a->high));
    a->step = round_step((a->high - a->low) / WANTED_STEPS);
    if (a->logarithmic) a->step = ceil(a->step);
    a->low = floor(a->low / a->step) * a->step;
    a->high = ceil(a->high / a->step) * a->step;
}

/* An open end runs past the grid, so that it is not taken for a bound. */
static double place(const axis *a, double value) {
    const double share = (scaled(a, value) - a->low) / (a->high - a->low);
    return a->from + fmin(fmax(share, -OVERSHOOT), 1 + OVERSHOOT) * (a->to - a->from);
}

/* The value at a tick, or NaN past the last. */
static double tick(const axis *a, int index) {
    const double at = (round(a->low / a->step) + index) * a->step;
    if (index > MOST_TICKS || at > a->high + a->step / 2) return NAN;
    return a->logarithmic ? pow(10, at) : at;
}

static axis y_axis(const ff_chart *chart, const ff_series *series, int count) {
    axis y = {.low = INFINITY, .high = -INFINITY, .from = PERCENT, .to = 0};
    for (const ff_series *line = series; line < series + count; line++)
        for (int i = 0; i < line->count; i++) {
            include(&y, line->points[i].y);
            include(&y, line->points[i].low);
            include(&y, line->points[i].high);
        }
    if (chart->from_zero) include(&y, 0);
    round_off(&y);
    return y;
}

/* Opens the picture, and draws its y axis. */
static void begin_plot(FILE *page, const char *classes, const ff_chart *chart, const axis *y) {
    fprintf(page, "<div class=\"%s\"><svg role=\"img\" aria-label=\"", classes);
    ff_page_text(page, chart->title);
    fputs("\">", page);
    for (int i = 0; !isnan(tick(y, i)); i++) {
        const double at = place(y, tick(y, i));
        fprintf(page,
                "<line class=\"grid\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
                "<text x=\"-%d\" y=\"%.2f%%\" dy=\"%d\" text-anchor=\"end\">%s</text>",
                at, at, Y_LABEL_GAP, at, TEXT_HALF_HEIGHT, ff_figure_count(tick(y, i)).text);
    }
}

static void draw_text_below(FILE *page, double at, int drop, const char *text) {
    fprintf(page, "<text x=\"%.2f%%\" y=\"100%%\" dy=\"%d\" text-anchor=\"middle\">", at, drop);
    ff_page_text(page, text);
    fputs("</text>", page);
}

static void draw_x_axis(FILE *page, const axis *x, const char *label) {
    for (int i = 0; !isnan(tick(x, i)); i++)
        draw_text_below(page, place(x, tick(x, i)), X_LABEL_DROP, ff_figure_count(tick(x, i)).text);
    draw_text_below(page, PERCENT / 2.0, X_TITLE_DROP, label);
    fputc('\n', page);
}

static void draw_segment(FILE *page, const char *class, double x1, double y1, double x2,
                         double y2) {
    fprintf(page, "<line class=\"%s\" x1=\"%.2f%%\" y1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%.2f%%\"/>",
            class, x1, y1, x2, y2);
}

static void draw_range(FILE *page, double x, const axis *y, const ff_point *point) {
    draw_segment(page, "range", x, place(y, point->low), x, place(y, point->high));
}

/* `where` is shown beside its value when the pointer rests on it. */
static void draw_dot(FILE *page, double x, const axis *y, const ff_point *point,
                     const char *where) {
    fprintf(page, "<circle class=\"dot\" cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3\"><title>%s at ", x,
            place(y, point->y), ff_figure_count(point->y).text);
    ff_page_text(page, where);
    fputs("</title></circle>", page);
}

/* Spans the points that have an interval; a lone one gets a bar. */
static void draw_band(FILE *page, const axis *x, const axis *y, const ff_series *series) {
    const ff_point *banded[FF_CHART_POINTS];
    int count = 0;
    for (const ff_point *point = series->points; point < series->points + series->count; point++)
        if (point->low < point->high) banded[count++] = point;
    if (!count) return;
    fprintf(page, "<polygon class=\"%s\" points=\"", count == 1 ? "line" : "band");
    for (int i = 0; i < count; i++)
        fprintf(page, "%.2f,%.2f ", place(x, banded[i]->x), place(y, banded[i]->high));
    for (int i = count - 1; i >= 0; i--)
        fprintf(page, "%.2f,%.2f ", place(x, banded[i]->x), place(y, banded[i]->low));
    fputs("\"/>", page);
}

static void draw_series(FILE *page, const axis *x, const axis *y, const ff_series *series) {
    const ff_point *end = series->points + series->count;
    /* A list of points cannot be in percent, so it gets a picture that is stretched. */
    fputs("<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">", page);
    draw_band(page, x, y, series);
    fputs("<polyline class=\"line\" points=\"", page);
    for (const ff_point *point = series->points; point < end; point++)
        fprintf(page, "%.2f,%.2f ", place(x, point->x), place(y, point->y));
    fputs("\"/></svg>", page);
    const ff_point *first_dot = series->count > MOST_DOTS ? end - 1 : series->points;
    for (const ff_point *point = first_dot; point < end; point++)
        draw_dot(page, place(x, point->x), y, point, ff_figure_count(point->x).text);
}

void ff_chart_lines(FILE *page, const ff_chart *chart, const ff_series *series, int count) {
    axis x = {.low = INFINITY, .high = -INFINITY, .to = PERCENT, .logarithmic = chart->logarithmic};
    for (const ff_series *line = series; line < series + count; line++)
        for (int i = 0; i < line->count; i++) include(&x, line->points[i].x);
    if (x.low > x.high) {
        ff_page_element(page, "p", "Nothing measured yet.");
        return;
    }
    if (!x.logarithmic) include(&x, 0);
    round_off(&x);
    const axis y = y_axis(chart, series, count);
    begin_plot(page, "plot", chart, &y);
    draw_x_axis(page, &x, chart->x_label);
    for (int i = 0; i < count; i++) {
        fprintf(page, "<g class=\"c%d\">", i % FF_PAGE_COLOURS);
        draw_series(page, &x, &y, &series[i]);
        fputs("</g>\n", page);
    }
    fputs("</svg></div>", page);
    for (int i = 0; count > 1 && i < count; i++) ff_page_key(page, i, series[i].name);
}

/* Of a long name it keeps the end, where versions differ. */
static void draw_name_below(FILE *page, double at, const char *name) {
    const size_t length = strlen(name);
    const char *end = length > NAME_BYTES ? name + length - (NAME_BYTES - 1) : name;
    while (!ff_begins_character(*end)) end++;
    fprintf(page,
            "<svg x=\"%.2f%%\" y=\"100%%\"><text transform=\"translate(4 10)rotate(-65)\" "
            "text-anchor=\"end\">%s",
            at, end > name ? "…" : "");
    ff_page_text(page, end);
    fputs("</text></svg>", page);
}

void ff_chart_named(FILE *page, const ff_chart *chart, const char *const *names,
                    const ff_series *series) {
    if (!series->count) return;
    const axis y = y_axis(chart, series, 1);
    const double pitch = (double)PERCENT / series->count;
    const int named_every = (series->count + MOST_NAMES - 1) / MOST_NAMES;
    begin_plot(page, "plot named c0", chart, &y);
    for (int i = 0; i < series->count; i++) {
        const ff_point *point = &series->points[i];
        const double x = pitch * (i + 0.5);
        if (i > 0 && point[-1].x == point->x)
            draw_segment(page, "line", x - pitch, place(&y, point[-1].y), x, place(&y, point->y));
        draw_range(page, x, &y, point);
        draw_dot(page, x, &y, point, names[i]);
        if ((series->count - 1 - i) % named_every == 0) draw_name_below(page, x, names[i]);
    }
    fputs("</svg></div>\n", page);
}

static double percent(double amount, double whole) {
    return amount > 0 && is_plottable(whole) ? PERCENT * amount / whole : 0;
}

void ff_chart_shares(FILE *page, const ff_share *shares, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) total += fmax(0, shares[i].amount);
    fputs("<div class=\"shares\">", page);
    for (int i = 0; i < count; i++)
        fprintf(page, "<i class=\"c%d\" style=\"width:%.2f%%\"></i>", shares[i].colour,
                percent(shares[i].amount, total));
    fputs("</div><p class=\"note\">", page);
    for (int i = 0; i < count; i++) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "%s %.0f%%", shares[i].name,
                 percent(shares[i].amount, total));
        ff_page_key(page, shares[i].colour, label);
    }
    fputs("</p>\n", page);
}

void ff_chart_bars(FILE *page, const ff_share *bars, int count) {
    double longest = 0;
    for (int i = 0; i < count; i++) longest = fmax(longest, bars[i].amount);
    fputs("<table>", page);
    for (int i = 0; i < count; i++) {
        fputs("<tr>", page);
        ff_page_element(page, "td", bars[i].name);
        fprintf(page, "<td class=\"figure\">%s</td>", ff_figure_of("%.0f", bars[i].amount).text);
        fprintf(page, "<td class=\"bar c%d\"><i style=\"width:%.2f%%\"></i></td></tr>\n",
                bars[i].colour, percent(bars[i].amount, longest));
    }
    fputs("</table>", page);
}

void ff_chart_strip(FILE *page, ff_point point, double least, double most) {
    if (!is_plottable(point.y)) return;
    const double margin = PERCENT * OVERSHOOT;
    const axis across = {.low = least, .high = most, .from = margin, .to = PERCENT - margin};
    fputs("<svg class=\"c0\">", page);
    if (point.low < point.high)
        draw_segment(page, "range", place(&across, point.low), PERCENT / 2.0,
                     place(&across, point.high), PERCENT / 2.0);
    fprintf(page, "<circle class=\"dot\" cx=\"%.2f%%\" cy=\"50%%\" r=\"5\"/></svg>",
            place(&across, point.y));
}
