#include "arena/review/review.h"
#include "arena/match.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output.h"
#include "exchange/weights_file.h"
#include "report/report.h"
#include "report/values.h"

enum { DEFAULT_EXACT = 16, DEFAULT_PAIRS = 100, DEFAULT_WORST = 8 };
enum { MAX_EXACT = 30 };

typedef struct {
    int pairs;
    bool json;
    ff_match_review review;
} request;

static ff_error *parse_arguments(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        .usage = "review DIR",
        .about = "Finds where the players of a saved match lost their discs: a stronger search\n"
                 "judges every move that they chose. Draws the worst ones in DIR/report.html.",
        .example = "flipforge review matches/new-vs-old --obf worst.obf",
        .min_arguments = 1,
        .max_arguments = 1};
    ff_match_review *review = &self->review;
    const ff_option options[] = {
        {.name = "weights",
         .type = FF_TEXT,
         .value = &review->weights_name,
         .argument = "W",
         .help = "the judge's evaluator (default: the shipped one)"},
        {.name = "depth",
         .type = FF_INT,
         .value = &review->depth,
         .argument = "D",
         .help = "the judge's depth (default: 10, or 2 beyond the players')",
         .low = 1,
         .high = FF_MAX_DEPTH},
        {.name = "pairs",
         .type = FF_INT,
         .value = &self->pairs,
         .argument = "N",
         .help = "review the match's first N pairs (default: 100)",
         .low = 1,
         .high = FF_MAX_PAIRS},
        {.name = "worst",
         .type = FF_INT,
         .value = &review->worst,
         .argument = "N",
         .help = "moves to keep of each player (default: 8)",
         .high = FF_MAX_WORST_MOVES},
        {.name = "obf",
         .type = FF_TEXT,
         .value = &review->obf_path,
         .argument = "FILE",
         .help = "write the positions of those moves, as OBF"},
        FF_THREADS_OPTION(&review->threads),
        FF_JSON_OPTION(&self->json),
        FF_MORE_OPTIONS,
        {.name = "exact",
         .type = FF_INT,
         .value = &review->exact_empties,
         .argument = "EMPTIES",
         .help = "it solves with this many empties or fewer (default: 16)",
         .high = MAX_EXACT},
        {.name = "opening-moves",
         .type = FF_INT,
         .value = &review->opening_moves,
         .argument = "N",
         .help = "judge none of a game's first N moves (default: its opening)",
         .high = FF_SQUARES},
        FF_FORCE_OPTION(&review->force),
        {0}};
    ff_texts folders;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &folders));
    review->folder = folders.items[0];
    review->pairs = self->pairs;
    return NULL;
}

static void print_player(const json_t *player) {
    printf("%s, in %.0f games\n", ff_json_text(player, "name"), ff_json_number(player, "games"));
    printf("  %-8s %8s %9s %12s  %s\n", "Empties", "Moves", "Mistakes", "Lost a game",
           "More than its opponent");
    size_t i = 0;
    const json_t *phase = NULL;
    json_array_foreach(json_object_get(player, "phases"), i, phase) {
        printf("  %-8s %8.0f %9.0f %12.2f  %s\n", ff_json_text(phase, "empties"),
               ff_json_number(phase, "moves"), ff_json_number(phase, "mistakes"),
               ff_json_number(phase, "lost"), ff_json_interval(phase, "excess", "%+.2f").text);
    }
    const char *weakest = ff_json_text(player, "weakest_phase");
    if (*weakest) printf("  It loses most with %s empties.\n", weakest);
    putchar('\n');
}

static void print_result(const json_t *result) {
    size_t i = 0;
    const json_t *player = NULL;
    json_array_foreach(json_object_get(result, "players"), i, player) {
        print_player(player);
    }
    puts("Losses are in discs, and ranges are 95% intervals.");
}

ff_error *ff_cli_review(int argc, const char **argv) {
    request self = {.pairs = DEFAULT_PAIRS,
                    .review = {.exact_empties = DEFAULT_EXACT,
                               .worst = DEFAULT_WORST,
                               .threads = ff_cpu_count()}};
    FF_TRY(parse_arguments(argc, argv, &self));
    FF_TRY(ff_report_check(self.review.folder));
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(self.review.weights_name, &weights));
    self.review.weights = weights;
    json_auto_t *result = NULL;
    ff_error *error = ff_match_review_run(&self.review, ff_terminal_progress(), &result);
    ff_weights_free(weights);
    ff_terminal_clear();
    if (error) return error;
    if (self.json)
        ff_print_json(json_incref(result));
    else
        print_result(result);
    return ff_report_refresh(self.review.folder);
}
