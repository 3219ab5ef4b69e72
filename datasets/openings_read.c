/* Taking a user's data as openings. */
#include "datasets/dataset.h"
#include "datasets/openings.h"
#include <inttypes.h>

enum { START_EMPTIES = 60 };

static int moves_since_start(ff_board board) {
    return START_EMPTIES - ff_board_empties(board);
}

/* The game up to so many moves from its own start, once the centre is filled. */
static ff_game first_moves(const ff_game *game, int moves) {
    const int empties = ff_board_empties(game->start);
    int left = moves + (empties > START_EMPTIES ? empties - START_EMPTIES : 0), plies = 0;
    for (; plies < game->count && left; plies++) left -= game->moves[plies] != FF_PASS;
    return ff_game_prefix(game, plies);
}

static ff_error *add(ff_openings *openings, const ff_game *game, bool reversi) {
    if (reversi && ff_board_equal(game->start, FF_START))
        return FF_FAIL("with --start reversi, an opening begins with the four centre squares");
    if (game->count && ff_board_is_over(game->board))
        return FF_FAIL(
            "the game is already over; --opening-moves N takes the first N moves of each");
    return ff_openings_add(openings, game);
}

static ff_error *add_all(ff_openings *openings, ff_dataset *dataset, const ff_opening_file *file,
                         bool reversi, const ff_progress *progress) {
    for (uint64_t skipped = 0;;) {
        const ff_record *record = NULL;
        FF_TRY(ff_dataset_next_record(dataset, &record));
        if (!record) {
            if (skipped) ff_progress_notef(progress, "finished games skipped: %" PRIu64, skipped);
            return NULL;
        }
        const ff_game game = file->moves ? first_moves(&record->game, file->moves) : record->game;
        /* A shard has a row for every move, and the row after N moves stands for its game. */
        if (file->moves && ff_dataset_in_shard(dataset) &&
            moves_since_start(game.board) != file->moves)
            continue;
        if (file->reading.skip_bad && ff_board_is_over(game.board)) {
            skipped++;
            continue;
        }
        ff_error *error = add(openings, &game, reversi);
        if (error) return ff_dataset_blame(dataset, error);
    }
}

ff_error *ff_openings_read(ff_openings *openings, const ff_opening_file *file, bool reversi,
                           const ff_progress *progress) {
    ff_dataset_options options = {.reading = file->reading, .progress = progress};
    options.reading.label_column = FF_NO_COLUMN;
    ff_dataset *dataset = NULL;
    FF_TRY(ff_dataset_open(&file->path, 1, &options, &dataset));
    ff_error *error = add_all(openings, dataset, file, reversi, progress);
    ff_dataset_close(dataset);
    if (error || openings->count) return error;
    return FF_FAIL("%s has no openings; write one on each line, such as f5d6c3d3", file->path);
}
