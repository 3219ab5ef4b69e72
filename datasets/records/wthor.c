/* WTHOR game files (.wtb): a 16-byte header, then 68 bytes a game. */
#include "datasets/records/format.h"
#include "datasets/records/replay.h"

enum { HEADER = 16, RECORD = 68, REAL_SCORE = 6, THEORETICAL_SCORE = 7, FIRST_MOVE = 8 };

/* There is no signature, but no text begins with a binary date and has these zeros. */
static bool is_header(const uint8_t *bytes) {
    const bool date = (bytes[0] == 0 || (bytes[0] >= 19 && bytes[0] <= 21)) && bytes[2] <= 12;
    return date && bytes[3] <= 31 && bytes[12] <= 10 && bytes[13] <= 1 && bytes[14] <= 60;
}

ff_error *ff_wthor_recognise(ff_source *source, bool *recognised) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    bytes = ff_input_head(source->input, &size);
    *recognised = size >= HEADER && is_header(bytes);
    if (!*recognised) return NULL;
    const char *name = ff_text_name(source->text);
    for (int i = 0; i < 4; i++) source->wthor.games |= (uint64_t)bytes[4 + i] << 8 * i;
    source->wthor.solved_empties = bytes[14];
    if (!source->wthor.games && (bytes[8] || bytes[9])) {
        *recognised = false;
        return FF_FAIL("'%s' is a WTHOR file of names, and holds no games", name);
    }
    if (bytes[12] != 0 && bytes[12] != 8)
        return FF_FAIL("'%s' is a WTHOR file for a board of size %d, not 8", name, bytes[12]);
    if (bytes[13]) return FF_FAIL("'%s' is a WTHOR file of puzzles, not of games", name);
    uint8_t header[HEADER];
    return ff_input_read(source->input, header, HEADER, &size);
}

static ff_error *play_moves(const uint8_t *codes, ff_game *game) {
    uint8_t squares[RECORD - FIRST_MOVE];
    int count = 0;
    for (int i = 0; i < RECORD - FIRST_MOVE; i++) {
        if (!codes[i]) continue;
        const unsigned row = codes[i] / 10 - 1U, column = codes[i] % 10 - 1U;
        if (count != i) return FF_FAIL("move %d is missing", count + 1);
        if ((row | column) > 7) return FF_FAIL("move %d (code %d) is no square", i + 1, codes[i]);
        squares[count++] = (uint8_t)(8 * row + column);
    }
    if (!count) return FF_FAIL("it has no moves");
    const int played = FF_KERNEL_PICK(ff_replay)->play(game, squares, count);
    return played < count ? ff_game_play(game, squares[played]) : NULL; /* names the fault */
}

/* Whether the side whose turn comes at so many empties has a move to play there. */
static bool moves_at(const ff_game *game, int empties) {
    int ply = 0;
    for (int left = 60; ply < game->count && left > empties; ply++)
        left -= game->moves[ply] != FF_PASS;
    return ply < game->count && game->moves[ply] != FF_PASS;
}

static ff_error *parse(const uint8_t *bytes, int solved_empties, ff_record *record) {
    FF_TRY(play_moves(bytes + FIRST_MOVE, &record->game));
    if (bytes[REAL_SCORE] > 64 || (solved_empties && bytes[THEORETICAL_SCORE] > 64))
        return FF_FAIL("its score is above 64");
    record->result = 2 * bytes[REAL_SCORE] - 64;
    const int replayed = ff_game_black_margin(&record->game);
    if (replayed != record->result && ff_board_is_over(record->game.board))
        return FF_FAIL("it gives Black %d discs, but its moves give %d", bytes[REAL_SCORE],
                       32 + replayed / 2);
    if (!solved_empties) return NULL;
    record->known.empties = moves_at(&record->game, solved_empties) ? solved_empties : -1;
    record->known.score = (float)(2 * bytes[THEORETICAL_SCORE] - 64);
    record->known.exact = true;
    return NULL;
}

ff_error *ff_wthor_next(ff_source *source, ff_record *record, ff_found *found) {
    uint8_t bytes[RECORD];
    size_t size = 0;
    ff_error *error = NULL;
    for (size_t got = 1; !error && got && size < RECORD; size += got)
        error = ff_input_read(source->input, bytes + size, RECORD - size, &got);
    source->broken = error != NULL;
    if (error) return error;
    const uint64_t promised = source->wthor.games;
    if (!size && source->wthor.read >= promised) return NULL;
    record->line = ++source->wthor.read;
    if (size < RECORD) {
        source->wthor.games = 0;
        return FF_FAIL("the file is cut short; its header promises %llu games",
                       (unsigned long long)promised);
    }
    *found = FF_FOUND_RECORD;
    return parse(bytes, source->wthor.solved_empties, record);
}
