#include "arena/rating/crosstable.h"
#include "arena/rating/list.h"
#include "arena/rating/paths.h"
#include "base/destination.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "report/list.h"
#include "report/report.h"
#include "report/values.h"
#include <limits.h>

enum { PERCENT = 100 };

static const ff_usage usage = {
    .usage = "rate SOURCE...",
    .about =
        "Makes one rating list, with 95% intervals and a crosstable. Each SOURCE is a folder of\n"
        "match --out, a file of GGF or PGN games, or a folder of those. A game that is given\n"
        "twice counts once, and groups of players that never met are listed apart.",
    .example = "flipforge rate matches/ server.ggf --anchor v1=1500 --out list.html",
    .min_arguments = 1,
    .max_arguments = INT_MAX};

/* In characters, which printf's widths are not. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++) width += ff_begins_character(*text);
    return width;
}

static void print_name(const char *name, int width) {
    printf("%s%*s", name, width - width_of(name), "");
}

static int widest_name(const json_t *ranked) {
    int width = width_of("Player");
    for (size_t i = 0; i < json_array_size(ranked); i++)
        width = (int)fmax(width, width_of(ff_json_text(json_array_get(ranked, i), "name")));
    return width;
}

static void print_ratings(const json_t *ranked, int width) {
    printf("%4s  %-*s %7s  %-16s %8s %7s\n", "Rank", width, "Player", "Elo", "95% interval",
           "Games", "Score");
    for (size_t i = 0; i < json_array_size(ranked); i++) {
        const json_t *player = json_array_get(ranked, i);
        const char *limits = ff_json_text(player, "limits");
        printf("%4zu  ", i + 1);
        print_name(ff_json_text(player, "name"), width);
        printf(" %+7ld  %-16s %8.0f %6.1f%%%s%s\n", lround(ff_json_number(player, "rating")),
               ff_rating_interval(ff_json_estimate(player, "rating")).text,
               ff_json_number(player, "games"), PERCENT * ff_json_number(player, "score"),
               *limits ? "  " : "", limits);
    }
}

static void print_crosstable(const json_t *ranked, const json_t *pairings, int width) {
    ff_crosstable table;
    ff_crosstable_fill(&table, ranked, pairings);
    printf("\nCrosstable%s: the row's score against each rank, in percent\n%4s  %*s",
           (size_t)table.count < json_array_size(ranked) ? " of those with the most games" : "", "",
           width, "");
    for (int column = 0; column < table.count; column++) printf(" %4d", table.ranks[column]);
    for (int row = 0; row < table.count; row++) {
        printf("\n%4d  ", table.ranks[row]);
        print_name(table.names[row], width);
        for (int column = 0; column < table.count; column++) {
            const double score = ff_crosstable_score(&table.cells[row][column]);
            printf(" %4s", isnan(score) ? "." : ff_figure_of("%.0f", PERCENT * score).text);
        }
    }
    puts("\n");
}

static void print_group(const json_t *list, int number) {
    const json_t *groups = json_object_get(list, "groups");
    const json_t *group = json_array_get(groups, (size_t)number - 1);
    if (json_array_size(groups) > 1) printf("Group %d. ", number);
    printf("%s\n\n", ff_describe_group(group).text);
    json_auto_t *ranked = ff_ranked_group(json_object_get(list, "players"), number);
    print_ratings(ranked, widest_name(ranked));
    print_crosstable(ranked, json_object_get(list, "pairings"), widest_name(ranked));
}

static void print_list(const json_t *list) {
    const int groups = (int)json_array_size(json_object_get(list, "groups"));
    if (groups > 1) printf("%d " FF_GROUPS_NEVER_MET "\n\n", groups);
    for (int number = 1; number <= groups; number++) print_group(list, number);
    if (ff_has_open_interval(json_object_get(list, "players"))) puts(FF_OPEN_INTERVAL_NOTE);
    const ff_sentence left_out = ff_describe_left_out(list);
    if (*left_out.text) puts(left_out.text);
}

/* The inputs are all that the sources stand for, such as the match beside a games.ggf. */
static ff_error *check_page(const char *out, bool force, const ff_texts *sources) {
    ff_rated_paths paths = {0};
    ff_error *error = NULL;
    for (int i = 0; i < sources->count && !error; i++)
        error = ff_rated_paths_add(&paths, sources->items[i]);
    for (size_t i = 0; i < paths.count && !error; i++) {
        const char *const inputs[] = {paths.items[i].file, paths.items[i].match};
        error = ff_destination_check(
            out, (ff_overwrite){.force = true, .inputs = inputs, .input_count = FF_COUNT(inputs)});
    }
    ff_rated_paths_free(&paths);
    return error ? error : ff_destination_check(out, (ff_overwrite){.force = force});
}

ff_error *ff_cli_rate(int argc, const char **argv) {
    ff_list_request request = {0};
    ff_texts sources, anchors = {0};
    const char *out = NULL;
    bool json = false, force = false;
    const ff_option options[] = {
        {.name = "anchor",
         .type = FF_TEXTS,
         .value = &anchors,
         .argument = "NAME[=ELO]",
         .help = "fix this player at ELO, or at 0; one for each group (default: the mean is 0)"},
        {.name = "out",
         .type = FF_TEXT,
         .value = &out,
         .argument = "FILE",
         .help = "also draw the list as a web page, with ratings by version"},
        FF_JSON_OPTION(&json),
        FF_FORCE_OPTION(&force),
        FF_FILE_OPTIONS(&request.reading),
        {0}};
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &sources));
    if (out) FF_TRY(check_page(out, force, &sources));
    request.sources = sources.items;
    request.source_count = sources.count;
    request.anchors = anchors.items;
    request.anchor_count = anchors.count;

    json_auto_t *list = NULL;
    ff_error *error = ff_list_make(&request, ff_terminal_progress(), &list);
    ff_terminal_clear();
    if (error) return error;
    if (json)
        ff_print_json(json_incref(list));
    else
        print_list(list);
    return out ? ff_report_result(list, "Rating list", out) : NULL;
}
