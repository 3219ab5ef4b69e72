#include "train/game_keys.h"
#include "base/random.h"
#include <string.h>

enum {
    /* Copies of a game may begin and end at different moves, so its key is that of one position:
     * the first with no more empties than this, or else its last. By then games have parted. */
    KEY_EMPTIES = 20,
    LONGEST_GAME = 128 /* rows, passes included; a longer run under one number is cut */
};

static uint64_t hash_of(ff_board board) {
    const ff_board canonical = ff_board_canonical(board);
    return ff_mix(ff_mix(canonical.mover) ^ canonical.opponent);
}

static uint64_t key_of(const ff_position *rows, size_t count) {
    size_t i = 0;
    while (i + 1 < count && ff_board_empties(rows[i].board) > KEY_EMPTIES) i++;
    /* One copy may hold a forced pass that another leaves out, so the side to move is ignored. */
    return hash_of(rows[i].board) + hash_of(ff_board_pass(rows[i].board));
}

/* A file of lone positions does not number its games, and its reader may cut one at a pass. */
static bool continues(const ff_position *row, const ff_position *next) {
    const bool passes =
        next->board.mover == row->board.opponent && next->board.opponent == row->board.mover;
    return next->game == row->game || passes || ff_position_follows(row->board, next->board);
}

static void key_games(ff_keyed_reader *reader, bool data_has_ended) {
    while (reader->keyed < reader->filled) {
        ff_position *game = reader->rows + reader->keyed;
        const size_t left = reader->filled - reader->keyed;
        size_t count = 1;
        while (count < left && count < LONGEST_GAME && continues(&game[count - 1], &game[count]))
            count++;
        if (count == left && !data_has_ended) return;
        const uint64_t key = key_of(game, count);
        for (size_t i = 0; i < count; i++) game[i].game = key;
        reader->keyed += count;
    }
}

static ff_error *refill(ff_keyed_reader *reader) {
    reader->filled -= reader->keyed;
    memmove(reader->rows, reader->rows + reader->keyed, reader->filled * sizeof *reader->rows);
    reader->given = reader->keyed = 0;
    for (size_t count = 1; count && !reader->keyed;) {
        FF_TRY(ff_dataset_read(reader->dataset, reader->rows + reader->filled,
                               FF_KEYED_ROWS - reader->filled, &count));
        reader->filled += count;
        if (reader->keep_numbers) reader->keyed = reader->filled;
        key_games(reader, !count);
    }
    return NULL;
}

ff_error *ff_keyed_read(ff_keyed_reader *reader, size_t most, const ff_position **rows,
                        size_t *count) {
    if (reader->given == reader->keyed) FF_TRY(refill(reader));
    const size_t ready = reader->keyed - reader->given;
    *rows = reader->rows + reader->given;
    *count = ready < most ? ready : most;
    reader->given += *count;
    return NULL;
}

ff_error *ff_keyed_rewind(ff_keyed_reader *reader) {
    reader->given = reader->keyed = reader->filled = 0;
    return ff_dataset_rewind(reader->dataset);
}
