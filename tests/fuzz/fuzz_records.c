/* Every format of game records, and the input below them: archives, UTF-16 and line ends. */
#include "base/memory.h"
#include "datasets/records/reader.h"
#include "fuzz.h"
#include <math.h>

enum { UNPACK_LIMIT = 1 << 18 }; /* so that a small archive cannot take long */

static void check_record(const ff_record *record) {
    const ff_game *game = &record->game;
    REQUIRE(!(game->start.mover & game->start.opponent));
    ff_board board = game->start;
    for (int i = 0; i < game->count; i++) {
        REQUIRE(ff_board_is_legal(board, game->moves[i]));
        board = ff_board_play(board, game->moves[i]);
    }
    REQUIRE(ff_board_equal(board, game->board));
    ff_position rows[FF_RECORD_ROWS];
    const size_t count = ff_record_rows(record, rows);
    for (size_t i = 0; i < count; i++) REQUIRE(isnan(rows[i].label) || fabsf(rows[i].label) <= 64);
}

static void take_note(void *context, const char *line) {
    (void)context;
    REQUIRE(*line);
}

static bool read_member(ff_input *input, const ff_reading *reading, ff_record_counts *total) {
    const ff_progress notes = {.note = take_note};
    ff_records *records = NULL;
    if (!succeeds(ff_records_open(input, reading, &notes, false, &records))) return false;
    const ff_record *record = NULL;
    bool sound = true;
    while ((sound = succeeds(ff_records_next(records, &record))) && record) {
        REQUIRE(ff_records_format(records));
        check_record(record);
    }
    total->records += ff_records_counts(records).records;
    total->bad += ff_records_counts(records).bad;
    ff_records_close(records);
    return sound;
}

static bool read_all(const char *data, size_t size, const ff_reading *reading,
                     ff_record_counts *total) {
    ff_input *input = NULL;
    if (!succeeds(ff_input_open_memory("input", data, size, &input))) return false;
    ff_input_limit(input, UNPACK_LIMIT);
    bool sound = true;
    for (bool found = true; sound && found;)
        sound = succeeds(ff_input_next(input, &found)) &&
                (!found || read_member(input, reading, total));
    ff_input_close(input);
    return sound;
}

bool fuzz_input(const char *data, size_t size) {
    static const ff_reading settled[] = {{.skip_bad = true,
                                          .to_move = FF_TO_MOVE_PARITY,
                                          .black_is = "1",
                                          .score_for = FF_SCORE_FOR_BLACK},
                                         {.skip_bad = true,
                                          .record_column = "1",
                                          .side_column = "2",
                                          .label_column = "3",
                                          .black_is = "O"},
                                         {.skip_bad = true,
                                          .record_column = "board",
                                          .label_column = FF_NO_COLUMN,
                                          .encoding = "CP932"}};
    ff_record_counts strict = {0}, lenient = {0}, flagged = {0};
    const bool sound = read_all(data, size, &(ff_reading){0}, &strict);
    const bool passable = read_all(data, size, &(ff_reading){.skip_bad = true}, &lenient);
    REQUIRE(lenient.records >= strict.records);
    if (sound) REQUIRE(passable && lenient.records == strict.records && lenient.bad == 0);
    read_all(data, size, &settled[size % FF_COUNT(settled)], &flagged);
    return sound && strict.records > 0;
}
