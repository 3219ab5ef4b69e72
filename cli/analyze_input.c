#include "cli/analyze_input.h"
#include "datasets/dataset.h"
#include <stdio.h>

static void print_note(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

ff_error *ff_each_game(const char *path, const ff_reading *reading, ff_game_visit *visit,
                       void *context) {
    /* Each result is printed at once, so there is nothing to save and Ctrl-C may end the program.
     */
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
        error = visit(context, &record->game);
    }
    ff_dataset_close(dataset);
    return error || any ? error
                        : FF_FAIL("%s holds no position or game", path ? path : "standard input");
}
