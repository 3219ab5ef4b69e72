#include "cli/analyze_input.h"
#include "datasets/dataset.h"
#include <stdio.h>

static void print_note(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

ff_error *ff_each_record(const char *path, const ff_reading *reading, ff_record_visit *visit,
                         void *context) {
    /* Each result is printed at once, so Ctrl-C may simply end the program. */
    const ff_progress notes = {.note = print_note};
    ff_dataset_options options = {.reading = *reading, .progress = &notes, .live = true};
    options.reading.label_column = FF_NO_COLUMN;
    ff_dataset *dataset = NULL;
    FF_TRY(ff_dataset_open((const char *[]){path ? path : "-"}, 1, &options, &dataset));
    ff_error *error = NULL;
    bool any = false;
    for (const ff_record *record = NULL; !error;) {
        error = ff_dataset_next_record(dataset, &record);
        if (error || !record) break;
        any = true;
        error = visit(context, record);
    }
    ff_dataset_close(dataset);
    return error || any ? error
                        : FF_FAIL("%s holds no position or game", path ? path : "standard input");
}

typedef struct {
    ff_game_visit *visit;
    void *context;
} game_visitor;

static ff_error *visit_game(void *context, const ff_record *record) {
    const game_visitor *visitor = context;
    return visitor->visit(visitor->context, &record->game);
}

ff_error *ff_each_game(const char *path, const ff_reading *reading, ff_game_visit *visit,
                       void *context) {
    return ff_each_record(path, reading, visit_game,
                          &(game_visitor){.visit = visit, .context = context});
}
