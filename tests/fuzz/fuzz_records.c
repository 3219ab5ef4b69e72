/* Every format of game records, and the line reader below them: gzip, UTF-16 and line ends. */
#include "datasets/records/reader.h"
#include "fuzz.h"
#include <math.h>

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

static bool read_all(const char *data, size_t size, bool skip_bad, ff_record_counts *counts) {
    ff_records *records = NULL;
    if (!succeeds(ff_records_open_memory("input", data, size, skip_bad, &records))) return false;
    const ff_record *record = NULL;
    bool sound = true;
    while ((sound = succeeds(ff_records_next(records, &record))) && record) check_record(record);
    *counts = ff_records_counts(records);
    ff_records_close(records);
    return sound;
}

bool fuzz_input(const char *data, size_t size) {
    ff_record_counts strict = {0}, lenient = {0};
    const bool sound = read_all(data, size, false, &strict);
    const bool passable = read_all(data, size, true, &lenient);
    REQUIRE(lenient.records >= strict.records);
    if (sound) REQUIRE(passable && lenient.records == strict.records && lenient.bad == 0);
    return sound && strict.records > 0;
}
