#include "book/grow.h"
#include "cli/book.h"
#include "cli/options_data.h"
#include "cli/output.h"
#include "exchange/weights_file.h"

enum { MAX_MINUTES = 1000000, MAX_PLIES = 60, MAX_DEPTH = 60, SECONDS_PER_MINUTE = 60 };

typedef struct {
    ff_grow_settings settings;
    const char *weights_name;
    double minutes;
    ff_texts games;
    ff_opening_file openings; /* its `reading` is for the games too */
    int threads;
    bool json;
} request;

static ff_error *parse(int argc, const char **argv, request *self) {
    static const ff_usage usage = {
        .usage = "book grow BOOK --minutes M [OPTIONS]",
        .about = "Makes a book, or adds to one, by searching where play is likeliest to leave it.\n"
                 "It saves as it goes: stop it at any time, and run it again to go on.\n"
                 "Under mpirun, all ranks search.",
        .example = "flipforge book grow book.h5 --weights run --minutes 30",
        .min_arguments = 1,
        .max_arguments = 1};
    ff_grow_settings *settings = &self->settings;
    const ff_option options[] = {
        {.name = "weights",
         .type = FF_TEXT,
         .value = &self->weights_name,
         .argument = "W",
         .help = "the evaluator (default: the shipped one)"},
        {.name = "minutes",
         .type = FF_REAL,
         .value = &self->minutes,
         .argument = "M",
         .help = "how long to grow",
         .low = 0.001,
         .high = MAX_MINUTES},
        {.name = "depth",
         .type = FF_INT,
         .value = &settings->depth,
         .argument = "D",
         .help = "of each search (default: the book's last, or 22)",
         .low = 1,
         .high = MAX_DEPTH},
        {.name = "games",
         .type = FF_TEXTS,
         .value = &self->games,
         .argument = "FILE",
         .help = "first add these games' positions, the most played first"},
        {.name = "openings",
         .type = FF_TEXT,
         .value = &self->openings.path,
         .argument = "FILE",
         .help = "grow from the ends of these, in place of the start"},
        FF_THREADS_OPTION(&self->threads),
        FF_JSON_OPTION(&self->json),
        FF_MORE_OPTIONS,
        {.name = "positions",
         .type = FF_U64,
         .value = &settings->positions,
         .argument = "N",
         .help = "add none once the book has so many",
         .low = 1,
         .high = FF_BOOK_MAX_POSITIONS},
        {.name = "plies",
         .type = FF_INT,
         .value = &settings->max_plies,
         .argument = "N",
         .help = "add no position after more moves than this (default: 36)",
         .high = MAX_PLIES},
        {.name = "spread",
         .type = FF_REAL,
         .value = &settings->spread,
         .argument = "DISCS",
         .help = "the size of an opponent's errors; more makes the book wider (default: 1)",
         .low = 0.1,
         .high = FF_SQUARES},
        {.name = "refresh",
         .type = FF_FLAG,
         .value = &settings->refresh,
         .help = "search the book's positions again, as for better weights"},
        FF_OPENING_FILE_OPTIONS(&self->openings),
        {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    if (self->minutes == 0 && !settings->positions)
        return FF_USAGE("say how long to grow, with --minutes M or --positions N");
    if (self->openings.moves && !self->openings.path)
        return FF_USAGE("--opening-moves needs --openings; --plies limits --games");
    settings->path = arguments.items[0];
    settings->seconds = self->minutes * SECONDS_PER_MINUTE;
    return NULL;
}

static void print_report(const request *self, const ff_grow_report *report) {
    const ff_book_history *history = &report->history;
    if (self->json) {
        ff_print_json(json_pack("{sI sI sI sb si sf}", "positions", (json_int_t)report->positions,
                                "added", (json_int_t)report->added, "outdated",
                                (json_int_t)report->outdated, "complete", report->complete, "depth",
                                history->depth, "processor_seconds", history->processor_seconds));
        return;
    }
    printf("%s has %zu positions, %zu of them new; depth %d, %.1f processor minutes in all\n",
           self->settings.path, report->positions, report->added, history->depth,
           history->processor_seconds / SECONDS_PER_MINUTE);
    if (report->outdated)
        printf("%zu positions are not yet searched to that depth\n", report->outdated);
    if (report->complete)
        printf("Nothing is left to add within %d plies; see --plies\n", self->settings.max_plies);
}

static ff_error *lead(const request *self, ff_cluster *cluster, const ff_progress *progress) {
    ff_grow_settings settings = self->settings;
    ff_weights *weights = NULL;
    ff_openings openings = {0};
    ff_dataset_options reading = {.reading = self->openings.reading, .progress = progress};
    reading.reading.label_column = FF_NO_COLUMN;
    ff_error *error = ff_weights_open(self->weights_name, &weights);
    if (!error && self->openings.path)
        error = ff_openings_read(&openings, &self->openings, false, progress);
    if (!error && self->games.count)
        error = ff_dataset_open(self->games.items, self->games.count, &reading, &settings.games);
    settings.weights = weights;
    settings.openings = &openings;
    ff_grow_report report = {0};
    if (!error) error = ff_book_grow(&settings, cluster, progress, &report);
    ff_terminal_clear();
    if (!error || (error->kind == FF_INTERRUPTED && report.positions)) print_report(self, &report);
    ff_dataset_close(settings.games);
    ff_openings_free(&openings);
    ff_weights_free(weights);
    return error;
}

ff_error *ff_cli_book_grow(int argc, const char **argv) {
    request self = {.settings = {.max_plies = FF_BOOK_USUAL_PLIES, .spread = FF_BOOK_USUAL_SPREAD}};
    FF_TRY(parse(argc, argv, &self));
    ff_cluster cluster;
    FF_TRY(ff_cluster_open(&cluster, self.threads));
    const ff_progress *progress = ff_terminal_progress();
    ff_error *error = ff_cluster_leads(&cluster) ? lead(&self, &cluster, progress)
                                                 : ff_book_serve(&cluster, progress);
    ff_cluster_close(&cluster);
    return error;
}
