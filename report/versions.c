/* The chart of ratings by version. */
#include "base/memory.h"
#include "datasets/files.h"
#include "report/chart.h"
#include "report/list.h"
#include "report/values.h"
#include <string.h>

#define DIGITS "0123456789"

typedef struct {
    const json_t *player;
    const char *name; /* as its match gave it, without what tells it from a namesake */
    double number;
    bool is_ours;
} version;

static version version_of(const json_t *player, size_t index) {
    const json_t *settings = json_object_get(player, "settings");
    const json_t *described = json_is_object(settings) ? settings : player;
    const double number = ff_json_number(player, "number");
    return (version){.player = player,
                     .name = ff_json_text(described, "name"),
                     .number = isnan(number) ? (double)index : number,
                     .is_ours = *ff_json_text(described, "kind") != '\0'};
}

static int by_version(const void *a, const void *b) {
    const version *x = a, *y = b;
    const int order = ff_compare_names(x->name, y->name);
    return order ? order : (x->number > y->number) - (x->number < y->number);
}

/* Whether the names differ only in their numbers. */
static bool are_of_one_family(const version *first, const version *second) {
    for (const char *a = first->name, *b = second->name;; a++, b++) {
        a += strspn(a, DIGITS ".");
        b += strspn(b, DIGITS ".");
        if (*a != *b) return false;
        if (!*a) return true;
    }
}

void ff_draw_versions(FILE *page, const json_t *players) {
    const size_t count = json_array_size(players);
    FF_SCOPED version *versions = FF_OWN(calloc(count + 1, sizeof *versions));
    if (!versions) return;
    for (size_t i = 0; i < count; i++) versions[i] = version_of(json_array_get(players, i), i);
    qsort(versions, count, sizeof *versions, by_version);

    ff_series series = {0};
    const char *names[FF_CHART_POINTS + 1];
    int family = 0;
    for (size_t i = 0; i < count; i++) {
        const bool follows = i > 0 && are_of_one_family(&versions[i - 1], &versions[i]);
        const bool leads = i + 1 < count && are_of_one_family(&versions[i], &versions[i + 1]);
        family += !follows;
        if (!follows && !leads && !versions[i].is_ours) continue;
        const ff_estimate elo = ff_open_ends(ff_json_estimate(versions[i].player, "rating"));
        names[series.count] = ff_json_text(versions[i].player, "name");
        ff_series_add(&series,
                      (ff_point){.x = family, .y = elo.value, .low = elo.low, .high = elo.high});
    }
    if (series.count < 2) return;
    const ff_chart chart = {.title = "Ratings by version"};
    ff_sentence note = {"Elo with 95% intervals, in the order of the names. A line joins names "
                        "that differ only in their numbers."};
    if (series.count == FF_CHART_POINTS)
        ff_sentence_add(&note, " These are the first %d.", series.count);
    ff_page_wide_card(page, chart.title, note.text);
    ff_chart_named(page, &chart, names, &series);
    ff_page_card_end(page);
}
