#include "report/chart.h"
#include "base/memory.h"
#include <math.h>

/* In pixels: the picture, and the edges of the plot within it. */
enum { WIDTH = 520, HEIGHT = 250, LEFT = 46, RIGHT = 506, TOP = 10, BOTTOM = 212 };
/* In pixels, from an axis to the text of its ticks. */
enum { Y_LABEL_GAP = 7, X_LABEL_DROP = 17, TEXT_HALF_HEIGHT = 4 };
enum { MOST_DOTS = 40, WANTED_STEPS = 6, MOST_TICKS = 12, LABEL_SIZE = 80 };
#define MOST_PLOTTED 1e30 /* sums and differences of such values are still finite */
#define LEAST_ON_LOG_AXIS 1e-6
#define LEAST_RELATIVE_SPAN 1e-6 /* of an axis; a narrower one has no ticks that differ */
#define LEAST_MAGNITUDE 1e-3

/* Maps the values low .. high, or their logarithms, to the pixels from .. to. */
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
    if (!is_plottable(point.low) || !is_plottable(point.high)) point.low = point.high = point.y;
    series->points[series->count++] = point;
}

static double scaled(const axis *a, double value) {
    return a->logarithmic ? log10(fmax(value, LEAST_ON_LOG_AXIS)) : value;
}

static void include(axis *a, double value) {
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

static double pixel(const axis *a, double value) {
    return a->from + (scaled(a, value) - a->low) / (a->high - a->low) * (a->to - a->from);
}

/* The value at a tick, or NaN past the last. */
static double tick(const axis *a, int index) {
    const double at = (round(a->low / a->step) + index) * a->step;
    if (index > MOST_TICKS || at > a->high + a->step / 2) return NAN;
    return a->logarithmic ? pow(10, at) : at;
}

static void draw_axes(FILE *page, const axis *x, const axis *y, const char *x_label) {
    for (int i = 0; !isnan(tick(y, i)); i++) {
        const double at = pixel(y, tick(y, i));
        fprintf(page,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
                LEFT, at, RIGHT, LEFT - Y_LABEL_GAP, at + TEXT_HALF_HEIGHT,
                ff_figure_count(tick(y, i)).text);
    }
    for (int i = 0; !isnan(tick(x, i)); i++) {
        const double at = pixel(x, tick(x, i));
        fprintf(page,
                "<path class=\"grid\" d=\"M%.1f %dv4\"/>"
                "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                at, BOTTOM, at, BOTTOM + X_LABEL_DROP, ff_figure_count(tick(x, i)).text);
    }
    fprintf(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">", (LEFT + RIGHT) / 2,
            HEIGHT - TEXT_HALF_HEIGHT);
    ff_page_text(page, x_label);
    fputs("</text>\n", page);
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
        fprintf(page, "%.1f,%.1f ", pixel(x, banded[i]->x), pixel(y, banded[i]->high));
    for (int i = count - 1; i >= 0; i--)
        fprintf(page, "%.1f,%.1f ", pixel(x, banded[i]->x), pixel(y, banded[i]->low));
    fputs("\"/>", page);
}

static void draw_series(FILE *page, const axis *x, const axis *y, const ff_series *series) {
    const ff_point *end = series->points + series->count;
    draw_band(page, x, y, series);
    fputs("<polyline class=\"line\" points=\"", page);
    for (const ff_point *point = series->points; point < end; point++)
        fprintf(page, "%.1f,%.1f ", pixel(x, point->x), pixel(y, point->y));
    fputs("\"/>", page);
    const ff_point *first_dot = series->count > MOST_DOTS ? end - 1 : series->points;
    for (const ff_point *point = first_dot; point < end; point++)
        fprintf(page,
                "<circle class=\"dot\" cx=\"%.1f\" cy=\"%.1f\" r=\"2.6\"><title>%s at %s</title>"
                "</circle>",
                pixel(x, point->x), pixel(y, point->y), ff_figure_count(point->y).text,
                ff_figure_count(point->x).text);
}

static void draw_plot(FILE *page, const ff_chart *chart, axis x, axis y, const ff_series *series,
                      int count) {
    if (!x.logarithmic) include(&x, 0);
    if (chart->from_zero) include(&y, 0);
    round_off(&x);
    round_off(&y);
    fprintf(page, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", WIDTH, HEIGHT);
    ff_page_text(page, chart->title);
    fputs("\">", page);
    draw_axes(page, &x, &y, chart->x_label);
    for (int i = 0; i < count; i++) {
        fprintf(page, "<g class=\"c%d\">", i % FF_PAGE_COLOURS);
        draw_series(page, &x, &y, &series[i]);
        fputs("</g>\n", page);
    }
    fputs("</svg>", page);
    for (int i = 0; count > 1 && i < count; i++) ff_page_key(page, i, series[i].name);
}

void ff_chart_lines(FILE *page, const ff_chart *chart, const ff_series *series, int count) {
    axis x = {.low = INFINITY,
              .high = -INFINITY,
              .from = LEFT,
              .to = RIGHT,
              .logarithmic = chart->logarithmic};
    axis y = {.low = INFINITY, .high = -INFINITY, .from = BOTTOM, .to = TOP};
    for (const ff_series *line = series; line < series + count; line++)
        for (int i = 0; i < line->count; i++) {
            include(&x, line->points[i].x);
            include(&y, line->points[i].low);
            include(&y, line->points[i].high);
        }
    ff_page_card(page, chart->title, chart->note);
    if (x.low > x.high)
        ff_page_element(page, "p", "Nothing measured yet.");
    else
        draw_plot(page, chart, x, y, series, count);
    ff_page_card_end(page);
}

static double percent(double amount, double whole) {
    return amount > 0 && is_plottable(whole) ? 100 * amount / whole : 0;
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
    fputs("<table class=\"figures\">", page);
    for (int i = 0; i < count; i++) {
        fputs("<tr>", page);
        ff_page_element(page, "td", bars[i].name);
        ff_page_element(page, "td", ff_figure_of("%.0f", bars[i].amount).text);
        fprintf(page, "<td class=\"bar c%d\"><i style=\"width:%.2f%%\"></i></td></tr>\n",
                bars[i].colour, percent(bars[i].amount, longest));
    }
    fputs("</table>", page);
}

void ff_chart_intervals(FILE *page, const char *const *names, const ff_series *series) {
    axis across = {.from = 1, .to = 99}; /* in percent */
    for (int i = 0; i < series->count; i++) {
        include(&across, series->points[i].low);
        include(&across, series->points[i].high);
    }
    round_off(&across);
    fputs("<table class=\"figures\">", page);
    for (int i = 0; i < series->count; i++) {
        const ff_point *point = &series->points[i];
        const double low = pixel(&across, point->low);
        fputs("<tr>", page);
        ff_page_element(page, "td", names[i]);
        fprintf(page,
                "<td>%+.0f</td><td>%+.0f to %+.0f</td><td class=\"bar c%d\"><svg class=\"strip\">"
                "<rect class=\"band\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"14\" rx=\"7\"/>"
                "<circle class=\"dot\" cx=\"%.2f%%\" cy=\"7\" r=\"5\"/></svg></td></tr>\n",
                point->y, point->low, point->high, i % FF_PAGE_COLOURS, low,
                fmax(0, pixel(&across, point->high) - low), pixel(&across, point->y));
    }
    fputs("</table>", page);
}
