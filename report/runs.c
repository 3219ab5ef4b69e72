#include "report/runs.h"
#include "base/memory.h"
#include "report/chart.h"
#include "train/assess.h"
#include <math.h>
#include <stddef.h>

#define FIELD(name) offsetof(ff_round_metrics, name)
_Static_assert((int)FF_ERROR_PHASES == FF_PHASES, "the phases take their names from train/");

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
static void trace(ff_series *series, const ff_journal *journal, fields at, double time_unit) {
    int left = 0, grouped = 0;
    for (int i = 1; i <= journal->count; i++) left += !isnan(field(&journal->rounds[i], at.value));
    const int group = (left + FF_CHART_POINTS - 1) / FF_CHART_POINTS;
    ff_point sum = {0};
    series->count = 0;
    for (const ff_round_metrics *round = journal->rounds + 1; left; round++) {
        if (isnan(field(round, at.value))) continue;
        sum = (ff_point){round->cpu_seconds / time_unit, sum.y + field(round, at.value),
                         sum.low + field(round, at.low), sum.high + field(round, at.high)};
        left--;
        if (++grouped < group && left) continue;
        ff_series_add(series,
                      (ff_point){sum.x, sum.y / grouped, sum.low / grouped, sum.high / grouped});
        sum = (ff_point){0};
        grouped = 0;
    }
}

static void choose_time_axis(drawing *d) {
    double longest = 0, shortest = INFINITY;
    for (int i = 0; i < d->count; i++) {
        const double seconds = ff_journal_last(&d->runs[i].journal)->cpu_seconds;
        longest = fmax(longest, seconds);
        if (seconds > 0) shortest = fmin(shortest, seconds);
    }
    const bool hours = longest > 4 * 3600, minutes = longest > 600;
    d->time_unit = hours ? 3600 : minutes ? 60 : 1;
    d->by_time.x_label = hours ? "CPU hours" : minutes ? "CPU minutes" : "CPU seconds";
    d->by_time.logarithmic = longest > 8 * shortest;
}

static void draw_curves(drawing *d, const char *title, const char *note, fields at,
                        bool from_zero) {
    for (int i = 0; i < d->count; i++) {
        d->series[i].name = d->runs[i].name;
        trace(&d->series[i], &d->runs[i].journal, at, d->time_unit);
    }
    const ff_chart chart = {title, note, d->by_time.x_label, from_zero, d->by_time.logarithmic};
    ff_chart_lines(d->page, &chart, d->series, d->count);
}

static fields plain(size_t offset) {
    return (fields){offset, offset, offset};
}

static void draw_phases_over_time(drawing *d) {
    for (int phase = 0; phase < FF_PHASES; phase++) {
        d->series[phase].name = ff_phase_name(phase);
        trace(&d->series[phase], &d->runs->journal,
              plain(FIELD(error_by_phase) + phase * sizeof(double)), d->time_unit);
    }
    const ff_chart chart = {"Error by phase",
                            "MAE in discs on each round's new games, by empty squares.",
                            d->by_time.x_label, true, false};
    ff_chart_lines(d->page, &chart, d->series, FF_PHASES);
}

static void draw_latest_phases(drawing *d) {
    for (int i = 0; i < d->count; i++) {
        const ff_journal *journal = &d->runs[i].journal;
        d->series[i] = (ff_series){.name = d->runs[i].name};
        for (int phase = 0; journal->count && phase < FF_PHASES; phase++) {
            const double error = ff_journal_last(journal)->error_by_phase[phase];
            ff_series_add(&d->series[i], (ff_point){10 * phase + 5, error, error, error});
        }
    }
    const ff_chart chart = {"Error by phase", "MAE in discs on the latest round's new games.",
                            "moves played", true, false};
    ff_chart_lines(d->page, &chart, d->series, d->count);
}

static void draw_time_spent(const drawing *d) {
    ff_page_card(d->page, "Where the time went", "In wall-clock seconds.");
    for (const ff_reported_run *run = d->runs; run < d->runs + d->count; run++) {
        ff_share shares[] = {
            {"self-play", 0, 0}, {"training", 0, 1}, {"checks", 0, 2}, {"other", 0, 5}};
        for (int i = 1; i <= run->journal.count; i++) {
            const ff_round_metrics *round = &run->journal.rounds[i];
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

static ff_figure latest_elo(const ff_journal *journal) {
    const ff_round_metrics *round = ff_journal_last(journal);
    while (round > journal->rounds && !round->check_pairs) round--;
    ff_figure figure = ff_figure_of("%+.0f", round->check_pairs ? round->elo : NAN);
    const double margin = (round->elo_high - round->elo_low) / 2;
    if (round->check_pairs && isfinite(round->elo + margin))
        snprintf(figure.text, sizeof figure.text, "%+.0f ±%.0f", round->elo, margin);
    return figure;
}

enum { TOTALS = 7 };
static const char *const total_names[TOTALS] = {"Elo gained", "loss, discs", "rounds",    "games",
                                                "positions",  "CPU time",    "wall clock"};

static void find_totals(const ff_journal *journal, ff_figure totals[TOTALS]) {
    const ff_round_metrics *last = ff_journal_last(journal);
    *totals++ = latest_elo(journal);
    *totals++ = ff_figure_of("%.2f", journal->count ? last->loss : NAN);
    *totals++ = ff_figure_of("%.0f", journal->count);
    *totals++ = ff_figure_count((double)last->games);
    *totals++ = ff_figure_count((double)last->positions);
    *totals++ = ff_figure_duration(last->cpu_seconds);
    *totals = ff_figure_duration(last->seconds);
}

static void draw_tiles(FILE *page, const ff_reported_run *run) {
    ff_figure totals[TOTALS];
    find_totals(&run->journal, totals);
    fputs("<div class=\"tiles\">", page);
    for (int i = 0; i < TOTALS; i++) ff_page_tile(page, total_names[i], "%s", totals[i].text);
    fputs("</div>\n", page);
}

static void draw_totals(const drawing *d) {
    ff_page_wide_card(d->page, "Runs", "Each run's Elo is measured from its own first weights.");
    fputs("<table class=\"figures\"><tr><th>run</th>", d->page);
    for (int i = 0; i < TOTALS; i++) ff_page_element(d->page, "th", total_names[i]);
    for (int run = 0; run < d->count; run++) {
        ff_figure totals[TOTALS];
        find_totals(&d->runs[run].journal, totals);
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
    draw_curves(&d, "Elo", "Against the run's first weights, with the 95% band.",
                (fields){FIELD(elo), FIELD(elo_low), FIELD(elo_high)}, false);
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
