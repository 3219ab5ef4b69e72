#include "report/runs.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/table.h"
#include "report/trend.h"
#include "report/values.h"
#include "train/assess.h"
#include <math.h>
#include <stddef.h>

#define REFERENCE_ELO "Elo against " FF_REFERENCE_NAME
#define START_ELO "Elo against its first weights"
#define FIELD(name) (int)offsetof(ff_round_metrics, name)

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

/* A curve's value in one round; NAN for none. `detail` says which, for a family of curves. */
typedef ff_estimate curve(const ff_round_metrics *round, int detail);

static ff_estimate exactly(double value) {
    return (ff_estimate){.value = value, .low = value, .high = value};
}

static ff_estimate field(const ff_round_metrics *round, int offset) {
    return exactly(*(const double *)((const char *)round + offset));
}

/* A clamp is no measurement, so it is not drawn as one. */
static ff_estimate measured_elo(const ff_round_metrics *round, int opponent) {
    const ff_measured_elo *measured = ff_round_elo(round, opponent);
    if (!measured->pairs || ff_elo_is_clamped(measured->elo.value)) return FF_NO_ESTIMATE;
    return ff_open_ends(measured->elo);
}

/* The rounds that have the value, averaged in groups if they are too many to draw. */
static void trace(ff_series *series, const ff_history *history, curve *of, int detail,
                  double time_unit) {
    int left = 0, grouped = 0;
    for (int i = 1; i <= history->count; i++) left += !isnan(of(&history->rounds[i], detail).value);
    const int group = (left + FF_CHART_POINTS - 1) / FF_CHART_POINTS;
    ff_point sum = {0};
    series->count = 0;
    for (const ff_round_metrics *round = history->rounds + 1; left; round++) {
        const ff_estimate estimate = of(round, detail);
        if (isnan(estimate.value)) continue;
        sum.y += estimate.value;
        sum.low += estimate.low;
        sum.high += estimate.high;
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

static void plot_runs(drawing *d, const char *title, curve *of, int detail, bool from_zero) {
    for (int i = 0; i < d->count; i++) {
        d->series[i].name = d->runs[i].name;
        trace(&d->series[i], &d->runs[i].history, of, detail, d->time_unit);
    }
    const ff_chart chart = {.title = title,
                            .x_label = d->by_time.x_label,
                            .from_zero = from_zero,
                            .logarithmic = d->by_time.logarithmic};
    ff_chart_lines(d->page, &chart, d->series, d->count);
}

static void draw_curves(drawing *d, const char *title, const char *note, int offset,
                        bool from_zero) {
    ff_page_card(d->page, title, note);
    plot_runs(d, title, field, offset, from_zero);
    ff_page_card_end(d->page);
}

static void draw_phases(const drawing *d, const char *note, const char *x_label, int count) {
    const ff_chart chart = {.title = "Error by phase", .x_label = x_label, .from_zero = true};
    ff_page_card(d->page, chart.title, note);
    ff_chart_lines(d->page, &chart, d->series, count);
    ff_page_card_end(d->page);
}

static void draw_phases_over_time(drawing *d) {
    for (int phase = 0; phase < FF_PHASES; phase++) {
        d->series[phase].name = ff_phase_name(phase);
        trace(&d->series[phase], &d->runs->history, field,
              FIELD(error_by_phase) + phase * (int)sizeof(double), d->time_unit);
    }
    draw_phases(d, "Mean absolute error in discs on each round's new games, by empty squares.",
                d->by_time.x_label, FF_PHASES);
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
    draw_phases(d, "Mean absolute error in discs on the latest round's new games.", "moves played",
                d->count);
}

static void draw_time_spent(const drawing *d) {
    ff_page_wide_card(d->page, "Where the time went", "In wall-clock seconds.");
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

/* The newest measurement against that opponent; NAN if there was none. */
static ff_estimate latest_elo(const ff_history *history, ff_run_opponent opponent) {
    for (int i = history->count; i > 0; i--) {
        const ff_measured_elo *measured = ff_round_elo(&history->rounds[i], opponent);
        if (measured->pairs) return measured->elo;
    }
    return FF_NO_ESTIMATE;
}

/* Only a fixed reference compares runs, but not every run has met it. */
static ff_run_opponent best_yardstick(const drawing *d) {
    bool has_met_start = false;
    for (int i = 0; i < d->count; i++) {
        if (!isnan(latest_elo(&d->runs[i].history, FF_REFERENCE).value)) return FF_REFERENCE;
        has_met_start |= !isnan(latest_elo(&d->runs[i].history, FF_FIRST_WEIGHTS).value);
    }
    return has_met_start ? FF_FIRST_WEIGHTS : FF_REFERENCE;
}

static bool has_clamped_elo(const drawing *d, ff_run_opponent opponent) {
    for (const ff_reported_run *run = d->runs; run < d->runs + d->count; run++)
        for (int i = 1; i <= run->history.count; i++) {
            const ff_measured_elo *measured = ff_round_elo(&run->history.rounds[i], opponent);
            if (measured->pairs && ff_elo_is_clamped(measured->elo.value)) return true;
        }
    return false;
}

static void draw_elo(drawing *d) {
    const ff_run_opponent opponent = best_yardstick(d);
    ff_sentence note = {0};
    ff_sentence_add(&note,
                    "%s The band is the 95%% interval, and is open where it leaves the grid.",
                    opponent == FF_REFERENCE
                        ? "The reference is the evaluator that flipforge " FF_REFERENCE_NAME
                          " shipped, with both sides at depth 2. It stands at 0, and is the same "
                          "for every run and version."
                        : "The reference is the weights that the run began with, which stand at 0. "
                          "It does not compare one run with another.");
    if (has_clamped_elo(d, opponent))
        ff_sentence_add(&note, " Matches that one side won outright have no finite Elo, and are "
                               "not drawn.");
    const char *title = opponent == FF_REFERENCE ? REFERENCE_ELO : START_ELO;
    ff_page_wide_card(d->page, title, note.text);
    plot_runs(d, title, measured_elo, (int)opponent, false);
    ff_page_card_end(d->page);
}

static void draw_trends(const drawing *d) {
    for (const ff_reported_run *run = d->runs; run < d->runs + d->count; run++) {
        ff_sentence sentence = {0};
        if (d->count > 1) ff_sentence_add(&sentence, "%s: ", run->name);
        ff_sentence_add(&sentence, "%s", ff_describe_trend(&run->history, best_yardstick(d)).text);
        ff_page_verdict(d->page, sentence.text);
    }
}

static void draw_tiles(FILE *page, const ff_history *history) {
    const ff_round_metrics *last = ff_history_last(history);
    const ff_estimate over_reference = latest_elo(history, FF_REFERENCE);
    const ff_estimate over_start = latest_elo(history, FF_FIRST_WEIGHTS);
    fputs("<div class=\"tiles\">", page);
    if (!isnan(over_reference.value)) ff_draw_elo_tile(page, REFERENCE_ELO, over_reference);
    if (!isnan(over_start.value)) ff_draw_elo_tile(page, START_ELO, over_start);
    ff_page_tile(page, "rounds", "%d", history->count);
    ff_page_tile(page, "games", "%s", ff_figure_count((double)last->games).text);
    ff_page_tile(page, "positions", "%s", ff_figure_count((double)last->positions).text);
    ff_page_tile(page, "CPU time", "%s", ff_figure_duration(last->cpu_seconds).text);
    ff_page_tile(page, "wall clock", "%s", ff_figure_duration(last->seconds).text);
    fputs("</div>\n", page);
}

static const ff_table_column total_columns[] = {
    {.heading = "run", .key = "name"},
    {.heading = REFERENCE_ELO " (95% interval)", .key = "elo"},
    {.heading = "rounds", .key = "rounds", .format = "%.0f"},
    {.heading = "games", .key = "games", .kind = FF_FIGURE_CELL},
    {.heading = "positions", .key = "positions", .kind = FF_FIGURE_CELL},
    {.heading = "CPU time", .key = "cpu", .kind = FF_FIGURE_CELL},
    {.heading = "wall clock", .key = "wall", .kind = FF_FIGURE_CELL},
    {0}};

static void draw_totals(const drawing *d) {
    json_auto_t *rows = json_array();
    for (const ff_reported_run *run = d->runs; run < d->runs + d->count; run++) {
        const ff_round_metrics *last = ff_history_last(&run->history);
        // clang-format off
        json_array_append_new(rows, json_pack(
            "{so ss si ss ss ss ss}",
            "name", json_string_nocheck(run->name),
            "elo", ff_elo_text(latest_elo(&run->history, FF_REFERENCE), 0).text,
            "rounds", run->history.count,
            "games", ff_figure_count((double)last->games).text,
            "positions", ff_figure_count((double)last->positions).text,
            "cpu", ff_figure_duration(last->cpu_seconds).text,
            "wall", ff_figure_duration(last->seconds).text));
        // clang-format on
    }
    ff_draw_table_card(d->page, "Runs", "Between close runs, play a match.", rows, total_columns);
}

void ff_draw_runs(FILE *page, const ff_reported_run *runs, int count) {
    drawing d = {.page = page, .runs = runs, .count = count};
    choose_time_axis(&d);
    draw_trends(&d);
    if (count == 1) draw_tiles(page, &runs->history);
    fputs("<div class=\"cards\">", page);
    if (count > 1) draw_totals(&d);
    draw_elo(&d);
    draw_curves(&d, "Loss",
                "Root mean square error in discs against the run's own labels. It can rise while "
                "play improves, since those labels spread as the run learns.",
                FIELD(loss), false);
    if (count == 1)
        draw_phases_over_time(&d);
    else
        draw_latest_phases(&d);
    draw_curves(&d, "Self-play speed", "Games a second.", FIELD(games_per_second), true);
    draw_curves(&d, "Training speed", "Positions a second.", FIELD(positions_per_second), true);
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
        fputs("<tr><th>setting</th>", page);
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
