#include "report/runs.h"
#include "base/memory.h"
#include "report/chart.h"
#include "train/assess.h"
#include <math.h>
#include <stddef.h>

#define REFERENCE_ELO "Elo against " FF_REFERENCE_NAME
#define FIELD(name) offsetof(ff_round_metrics, name)

enum {
    MINUTE = 60, /* seconds */
    HOUR = 60 * MINUTE,
    LONGEST_IN_SECONDS = 10 * MINUTE,
    LONGEST_IN_MINUTES = 4 * HOUR,
    LOGARITHMIC_RATIO = 8, /* of the longest run to the shortest */
    PHASE_PLIES = 10
};

typedef struct {
    FILE *page;
    const ff_reported_run *runs;
    int count;
    double time_unit; /* in seconds */
    ff_chart by_time; /* the axis that the curves share */
    ff_series series[FF_MAX_REPORT_RUNS];
} drawing;

/* Where a curve's values are in ff_round_metrics. */
typedef struct {
    size_t value, low, high;
} fields;

static double field(const ff_round_metrics *round, size_t offset) {
    return *(const double *)((const char *)round + offset);
}

/* The rounds that have the value, averaged in groups if they are too many to draw. */
static void trace(ff_series *series, const ff_history *history, fields at, double time_unit) {
    int left = 0, grouped = 0;
    for (int i = 1; i <= history->count; i++) left += !isnan(field(&history->rounds[i], at.value));
    const int group = (left + FF_CHART_POINTS - 1) / FF_CHART_POINTS;
    ff_point sum = {0};
    series->count = 0;
    for (const ff_round_metrics *round = history->rounds + 1; left; round++) {
        if (isnan(field(round, at.value))) continue;
        sum.y += field(round, at.value);
        sum.low += field(round, at.low);
        sum.high += field(round, at.high);
        left--;
        if (++grouped < group && left) continue;
        ff_series_add(series, (ff_point){.x = round->cpu_seconds / time_unit,
                                         .y = sum.y / grouped,
                                         .low = sum.low / grouped,
                                         .high = sum.high / grouped});
        sum = (ff_point){0};
        grouped = 0;
    }
}

static void choose_time_axis(drawing *d) {
    double longest = 0, shortest = INFINITY;
    for (int i = 0; i < d->count; i++) {
        const double seconds = ff_history_last(&d->runs[i].history)->cpu_seconds;
        longest = fmax(longest, seconds);
        if (seconds > 0) shortest = fmin(shortest, seconds);
    }
    d->time_unit = 1;
    d->by_time.x_label = "CPU seconds";
    if (longest > LONGEST_IN_MINUTES) {
        d->time_unit = HOUR;
        d->by_time.x_label = "CPU hours";
    } else if (longest > LONGEST_IN_SECONDS) {
        d->time_unit = MINUTE;
        d->by_time.x_label = "CPU minutes";
    }
    d->by_time.logarithmic = longest > LOGARITHMIC_RATIO * shortest;
}

static void draw_curves(drawing *d, const char *title, const char *note, fields at,
                        bool from_zero) {
    for (int i = 0; i < d->count; i++) {
        d->series[i].name = d->runs[i].name;
        trace(&d->series[i], &d->runs[i].history, at, d->time_unit);
    }
    const ff_chart chart = {.title = title,
                            .note = note,
                            .x_label = d->by_time.x_label,
                            .from_zero = from_zero,
                            .logarithmic = d->by_time.logarithmic};
    ff_chart_lines(d->page, &chart, d->series, d->count);
}

static fields plain(size_t offset) {
    return (fields){.value = offset, .low = offset, .high = offset};
}

static void draw_phases_over_time(drawing *d) {
    for (int phase = 0; phase < FF_PHASES; phase++) {
        d->series[phase].name = ff_phase_name(phase);
        trace(&d->series[phase], &d->runs->history,
              plain(FIELD(error_by_phase) + phase * sizeof(double)), d->time_unit);
    }
    const ff_chart chart = {.title = "Error by phase",
                            .note = "MAE in discs on each round's new games, by empty squares.",
                            .x_label = d->by_time.x_label,
                            .from_zero = true};
    ff_chart_lines(d->page, &chart, d->series, FF_PHASES);
}

static void draw_latest_phases(drawing *d) {
    for (int i = 0; i < d->count; i++) {
        const ff_history *history = &d->runs[i].history;
        d->series[i] = (ff_series){.name = d->runs[i].name};
        for (int phase = 0; history->count && phase < FF_PHASES; phase++) {
            const double error = ff_history_last(history)->error_by_phase[phase];
            ff_series_add(&d->series[i], (ff_point){.x = PHASE_PLIES * (phase + 0.5),
                                                    .y = error,
                                                    .low = error,
                                                    .high = error});
        }
    }
    const ff_chart chart = {.title = "Error by phase",
                            .note = "MAE in discs on the latest round's new games.",
                            .x_label = "moves played",
                            .from_zero = true};
    ff_chart_lines(d->page, &chart, d->series, d->count);
}

static void draw_time_spent(const drawing *d) {
    ff_page_card(d->page, "Where the time went", "In wall-clock seconds.");
    for (const ff_reported_run *run = d->runs; run < d->runs + d->count; run++) {
        ff_share shares[] = {{.name = "self-play", .colour = FF_GREEN},
                             {.name = "training", .colour = FF_BLUE},
                             {.name = "checks", .colour = FF_ORANGE},
                             {.name = "other", .colour = FF_GREY}};
        for (int i = 1; i <= run->history.count; i++) {
            const ff_round_metrics *round = &run->history.rounds[i];
            shares[0].amount += round->time.selfplay;
            shares[1].amount += round->time.train;
            shares[2].amount += round->time.check;
            shares[3].amount += round->time.other;
        }
        if (d->count > 1) ff_page_element(d->page, "div", run->name);
        ff_chart_shares(d->page, shares, FF_COUNT(shares));
        if (d->count == 1) ff_chart_bars(d->page, shares, FF_COUNT(shares));
    }
    ff_page_card_end(d->page);
}

static const ff_measured_elo *elo_at(const ff_round_metrics *round, size_t offset) {
    return (const ff_measured_elo *)((const char *)round + offset);
}

/* The newest measurement of one kind; it has no pairs if there was none. */
static const ff_measured_elo *latest_elo(const ff_history *history, size_t offset) {
    const ff_round_metrics *round = ff_history_last(history);
    while (round > history->rounds && !elo_at(round, offset)->pairs) round--;
    return elo_at(round, offset);
}

static ff_figure elo_figure(const ff_measured_elo *measured) {
    const ff_estimate elo = measured->elo;
    ff_figure figure = ff_figure_of("%+.0f", measured->pairs ? elo.value : NAN);
    const double margin = (elo.high - elo.low) / 2;
    if (measured->pairs && isfinite(elo.value + margin))
        snprintf(figure.text, sizeof figure.text, "%+.0f ±%.0f", elo.value, margin);
    return figure;
}

static void draw_elo(drawing *d, const char *title, const char *note, size_t offset) {
    const size_t estimate = offset + offsetof(ff_measured_elo, elo);
    const fields at = {.value = estimate + offsetof(ff_estimate, value),
                       .low = estimate + offsetof(ff_estimate, low),
                       .high = estimate + offsetof(ff_estimate, high)};
    draw_curves(d, title, note, at, false);
}

static void draw_elos(drawing *d) {
    bool has_reference = false;
    for (int i = 0; i < d->count; i++)
        has_reference |= latest_elo(&d->runs[i].history, FIELD(over_reference))->pairs > 0;
    if (has_reference)
        draw_elo(d, REFERENCE_ELO,
                 "At depth 2, with the 95% band. It means the same in every run and version.",
                 FIELD(over_reference));
    draw_elo(d, "Elo gained",
             "Over the run's own first weights, with the 95% band. It does not compare runs.",
             FIELD(over_start));
}

enum { TOTALS = 8 };
static const char *const total_names[TOTALS] = {(REFERENCE_ELO), "Elo gained", "loss, discs",
                                                "rounds",        "games",      "positions",
                                                "CPU time",      "wall clock"};

static void find_totals(const ff_history *history, ff_figure totals[TOTALS]) {
    const ff_round_metrics *last = ff_history_last(history);
    *totals++ = elo_figure(latest_elo(history, FIELD(over_reference)));
    *totals++ = elo_figure(latest_elo(history, FIELD(over_start)));
    *totals++ = ff_figure_of("%.2f", history->count ? last->loss : NAN);
    *totals++ = ff_figure_of("%.0f", history->count);
    *totals++ = ff_figure_count((double)last->games);
    *totals++ = ff_figure_count((double)last->positions);
    *totals++ = ff_figure_duration(last->cpu_seconds);
    *totals = ff_figure_duration(last->seconds);
}

static void draw_tiles(FILE *page, const ff_reported_run *run) {
    ff_figure totals[TOTALS];
    find_totals(&run->history, totals);
    fputs("<div class=\"tiles\">", page);
    for (int i = 0; i < TOTALS; i++) ff_page_tile(page, total_names[i], "%s", totals[i].text);
    fputs("</div>\n", page);
}

static void draw_totals(const drawing *d) {
    ff_page_wide_card(d->page, "Runs", "Compare them by the " REFERENCE_ELO ", a fixed evaluator.");
    fputs("<table class=\"figures\"><tr><th>run</th>", d->page);
    for (int i = 0; i < TOTALS; i++) ff_page_element(d->page, "th", total_names[i]);
    for (int run = 0; run < d->count; run++) {
        ff_figure totals[TOTALS];
        find_totals(&d->runs[run].history, totals);
        fputs("</tr>\n<tr><td>", d->page);
        ff_page_key(d->page, run, d->runs[run].name);
        fputs("</td>", d->page);
        for (int i = 0; i < TOTALS; i++) ff_page_element(d->page, "td", totals[i].text);
    }
    fputs("</tr></table>", d->page);
    ff_page_card_end(d->page);
}

void ff_draw_runs(FILE *page, const ff_reported_run *runs, int count) {
    drawing d = {.page = page, .runs = runs, .count = count};
    choose_time_axis(&d);
    if (count == 1) draw_tiles(page, runs);
    fputs("<div class=\"cards\">", page);
    if (count > 1) draw_totals(&d);
    draw_elos(&d);
    draw_curves(&d, "Loss",
                "RMSE in discs against the run's own labels, which change as it learns.",
                plain(FIELD(loss)), false);
    if (count == 1)
        draw_phases_over_time(&d);
    else
        draw_latest_phases(&d);
    draw_curves(&d, "Self-play speed", "Games a second.", plain(FIELD(games_per_second)), true);
    draw_curves(&d, "Training speed", "Positions a second.", plain(FIELD(positions_per_second)),
                true);
    draw_time_spent(&d);
    fputs("</div>\n", page);
}

void ff_draw_settings(FILE *page, const ff_reported_run *runs, int count) {
    json_auto_t *names = json_object();
    for (int i = 0; i < count; i++) json_object_update(names, runs[i].settings);
    fputs("<div class=\"cards\">", page);
    ff_page_wide_card(page, "Settings", "What is not listed follows the schedule.");
    fputs("<table>", page);
    if (count > 1) {
        fputs("<tr><th></th>", page);
        for (int i = 0; i < count; i++) ff_page_element(page, "th", runs[i].name);
        fputs("</tr>\n", page);
    }
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach(names, name, unused) {
        fputs("<tr>", page);
        ff_page_element(page, "th", name);
        for (int i = 0; i < count; i++)
            ff_page_element(page, "td", json_string_value(json_object_get(runs[i].settings, name)));
        fputs("</tr>\n", page);
    }
    fputs("</table>", page);
    ff_page_card_end(page);
    fputs("</div>\n", page);
}
