#include "cli/analyze_input.h"
#include "datasets/records/reader.h"
#include <stdio.h>

static void print_note(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

ff_error *ff_each_game(const char *path, ff_error *(*visit)(void *context, const ff_game *game),
                       void *context) {
    /* Each result is printed at once, so there is nothing to save and Ctrl-C may end the program.
     */
    const ff_progress notes = {.note = print_note};
    ff_records *records = NULL;
    FF_TRY(ff_records_open(path, false, &notes, &records));
    ff_error *error = NULL;
    const ff_record *record = NULL;
    while (!error && !(error = ff_records_next(records, &record)) && record)
        error = visit(context, &record->game);
    if (!error && !ff_records_counts(records).records)
        error = FF_FAIL("%s holds no position or game", path ? path : "standard input");
    ff_records_close(records);
    return error;
}
