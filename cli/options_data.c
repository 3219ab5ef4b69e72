#include "cli/options_data.h"
#include "selfplay/judge.h"

enum { MAX_MOVES = 60 };

static const char *const to_move_names[] = {[FF_TO_MOVE_UNSET] = "",
                                            [FF_TO_MOVE_BLACK] = "black",
                                            [FF_TO_MOVE_WHITE] = "white",
                                            [FF_TO_MOVE_PARITY] = "parity",
                                            NULL};
static const char *const score_for_names[] = {
    [FF_SCORE_FOR_UNSET] = "",      [FF_SCORE_FOR_BLACK] = "black",
    [FF_SCORE_FOR_WHITE] = "white", [FF_SCORE_FOR_OPPONENT] = "opponent",
    [FF_SCORE_FOR_MOVER] = "mover", NULL};

void ff_file_options(void *target, ff_option_list *list) {
    ff_reading *reading = target;
    const ff_option options[] = {FF_READING_HEADING,
                                 {.name = "skip-bad",
                                  .type = FF_FLAG,
                                  .value = &reading->skip_bad,
                                  .help = "count bad records and go on"},
                                 {.name = "encoding",
                                  .type = FF_TEXT,
                                  .value = &reading->encoding,
                                  .argument = "NAME",
                                  .help = "of text that is not UTF-8, such as CP932 or UTF-16LE"},
                                 {.name = "unpack-limit",
                                  .type = FF_BYTES,
                                  .value = &reading->unpack_limit,
                                  .argument = "SIZE",
                                  .help = "the most that an archive may unpack to",
                                  .low = FF_MEGABYTE,
                                  .high = 1024 * FF_TERABYTE},
                                 {0}};
    ff_option_list_add(list, options);
}

void ff_position_options(void *target, ff_option_list *list) {
    ff_reading *reading = target;
    const ff_option options[] = {
        FF_READING_HEADING,
        FF_FILE_OPTIONS(reading),
        {.name = "to-move",
         .type = FF_CHOICE,
         .value = &reading->to_move,
         .choices = to_move_names,
         .argument = "SIDE",
         .help = "who moves on boards that do not say: black, white or parity"},
        {.name = "record-column",
         .type = FF_TEXT,
         .value = &reading->record_column,
         .argument = "COLUMN",
         .help = "a table's column of boards or moves, by name or number"},
        {.name = "side-column",
         .type = FF_TEXT,
         .value = &reading->side_column,
         .argument = "COLUMN",
         .help = "its column of the side to move, or none"},
        {.name = "black-is",
         .type = FF_TEXT,
         .value = &reading->black_is,
         .argument = "VALUE",
         .help = "the number that means Black there, or on a board of numbers"},
        {0}};
    ff_option_list_add(list, options);
}

void ff_reading_options(void *target, ff_option_list *list) {
    ff_reading *reading = target;
    reading->judge = ff_shipped_judge;
    const ff_option options[] = {
        FF_READING_HEADING,
        FF_POSITION_OPTIONS(reading),
        {.name = "label-column",
         .type = FF_TEXT,
         .value = &reading->label_column,
         .argument = "COLUMN",
         .help = "a table's column of labels, or none"},
        {.name = "score-for",
         .type = FF_CHOICE,
         .value = &reading->score_for,
         .choices = score_for_names,
         .argument = "SIDE",
         .help = "whose margin the labels are: mover, black, white or opponent"},
        {0}};
    ff_option_list_add(list, options);
}

void ff_opening_file_options(void *target, ff_option_list *list) {
    ff_opening_file *file = target;
    const ff_option options[] = {{.name = "opening-moves",
                                  .type = FF_INT,
                                  .value = &file->moves,
                                  .argument = "N",
                                  .help = "take only the first N moves of each game in --openings",
                                  .low = 1,
                                  .high = MAX_MOVES},
                                 FF_POSITION_OPTIONS(&file->reading),
                                 {0}};
    ff_option_list_add(list, options);
}
