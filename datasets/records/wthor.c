/* WTHOR game files (.wtb): a 16-byte header, then 68 bytes a game. */
#include "datasets/records/format.h"
#include <string.h>

typedef struct {
    uint8_t century, year, month, day;
    uint32_t games; /* numbers are little-endian, as every processor that we run on is */
    uint16_t names, year_played;
    uint8_t board_size, puzzles, solved_empties, reserved;
} wthor_header;

enum { MAX_MOVES = 60 };

typedef struct {
    uint16_t tournament, players[2];
    uint8_t black_discs, solved_black_discs;
    uint8_t moves[MAX_MOVES]; /* 10 * row + column, each from 1 */
} wthor_game;

_Static_assert(sizeof(wthor_header) == 16 && sizeof(wthor_game) == 68, "as they lie in the file");

enum {
    EDAX_PADDING = 92,          /* after a short game, where others write 0 */
    DEFAULT_SOLVED_EMPTIES = 22 /* what a 0 in the header stands for */
};

enum { BLOCK_GAMES = 1024 };

typedef struct {
    bool begun;
    int solved_empties;
    uint64_t promised, games_read;
    size_t held, given; /* bytes of `block` */
    uint8_t block[BLOCK_GAMES * sizeof(wthor_game)];
} wthor_file;

static bool peek_header(const ff_input *input, wthor_header *header) {
    size_t size = 0;
    const uint8_t *head = ff_input_head(input, &size);
    if (size >= sizeof *header) memcpy(header, head, sizeof *header);
    return size >= sizeof *header;
}

/* There is no signature, but no text begins with a binary date and has these zeros. */
bool ff_wthor_recognise(const ff_input *input) {
    wthor_header header;
    if (!peek_header(input, &header)) return false;
    const bool century = header.century == 0 || (header.century >= 19 && header.century <= 21);
    return century && header.month <= 12 && header.day <= 31 && header.board_size <= 10 &&
           header.puzzles <= 1 && header.solved_empties <= MAX_MOVES;
}

bool ff_wthor_is_name_list(const ff_input *input) {
    wthor_header header;
    return ff_wthor_recognise(input) && peek_header(input, &header) && !header.games &&
           header.names;
}

/* Fewer than `wanted` bytes come only at the end of the file. */
static ff_error *read_bytes(ff_input *input, wthor_file *file, void *into, size_t wanted,
                            size_t *size) {
    for (*size = 0; *size < wanted;) {
        if (file->given == file->held) {
            file->given = 0;
            FF_TRY(ff_input_read(input, file->block, sizeof file->block, &file->held));
            if (!file->held) break;
        }
        const size_t left = file->held - file->given;
        const size_t part = left < wanted - *size ? left : wanted - *size;
        memcpy((char *)into + *size, file->block + file->given, part);
        file->given += part;
        *size += part;
    }
    return NULL;
}

static ff_error *read_header(ff_input *input, wthor_file *file) {
    const char *path = ff_input_name(input);
    wthor_header header = {0};
    size_t size = 0;
    FF_TRY(read_bytes(input, file, &header, sizeof header, &size));
    file->begun = true;
    file->promised = header.games;
    file->solved_empties = header.solved_empties;
    if (header.board_size != 0 && header.board_size != 8)
        return FF_FAIL("'%s' is a WTHOR file for a board of size %d, not 8", path,
                       header.board_size);
    return header.puzzles ? FF_FAIL("'%s' is a WTHOR file of puzzles, not of games", path) : NULL;
}

static ff_error *play_moves(const uint8_t codes[MAX_MOVES], ff_game *game) {
    uint8_t squares[MAX_MOVES];
    int count = 0;
    for (int i = 0; i < MAX_MOVES; i++) {
        if (codes[i] == 0 || codes[i] == EDAX_PADDING) continue;
        const unsigned row = codes[i] / 10 - 1U, column = codes[i] % 10 - 1U;
        if (count != i) return FF_FAIL("move %d is missing", count + 1);
        if ((row | column) >= 8) return FF_FAIL("move %d (code %d) is no square", i + 1, codes[i]);
        squares[count++] = (uint8_t)(8 * row + column);
    }
    if (!count) return FF_FAIL("it has no moves");
    return ff_play_all(game, squares, count);
}

static int black_margin(int black_discs) {
    return 2 * black_discs - FF_SQUARES;
}

static ff_error *read_solved_score(ff_lines *lines, int empties, const wthor_game *game,
                                   ff_record *record) {
    if (!empties) {
        empties = DEFAULT_SOLVED_EMPTIES;
        ff_lines_say(
            lines, FF_SAID_LABEL,
            "the header gives no depth, so the solved scores are taken to be at %d empties",
            empties);
        /* A program that solves nothing leaves this byte unfilled too. */
        const bool blank = !game->solved_black_discs && game->black_discs;
        if (blank || game->solved_black_discs > FF_SQUARES) return NULL;
    }
    if (game->solved_black_discs > FF_SQUARES) return FF_FAIL("its score is above 64");
    record->known.score = (float)black_margin(game->solved_black_discs);
    record->known.exact = true;
    if (ff_board_empties(record->game.board) < empties) record->known.empties = empties;
    return NULL;
}

static ff_error *parse(const wthor_game *game, ff_record *record) {
    FF_TRY(play_moves(game->moves, &record->game));
    if (game->black_discs > FF_SQUARES) return FF_FAIL("its score is above 64");
    record->result = black_margin(game->black_discs);
    const int replayed = ff_game_black_margin(&record->game);
    if (replayed != record->result && ff_board_is_over(record->game.board))
        return FF_FAIL("it gives Black %d discs, but its moves give %d", game->black_discs,
                       (FF_SQUARES + replayed) / 2);
    return NULL;
}

static ff_error *next(ff_lines *lines, void *state, ff_record *record, ff_found *found) {
    wthor_file *file = state;
    wthor_game game;
    size_t size = 0;
    ff_error *error = file->begun ? NULL : read_header(lines->input, file);
    if (!error) error = read_bytes(lines->input, file, &game, sizeof game, &size);
    lines->input_failed = error != NULL;
    FF_TRY(ff_lines_fatal(lines, error));
    const uint64_t promised = file->promised;
    if (!size && file->games_read >= promised) return NULL;
    record->line = ++file->games_read;
    if (size < sizeof game) {
        file->promised = 0; /* so that it is said once */
        return FF_FAIL("the file is cut short; its header promises %llu games",
                       (unsigned long long)promised);
    }
    *found = FF_FOUND_RECORD;
    FF_TRY(parse(&game, record));
    return read_solved_score(lines, file->solved_empties, &game, record);
}

static const char *name(const void *state) {
    (void)state;
    return "WTHOR";
}

const ff_record_format ff_wthor_format = {
    .state_bytes = sizeof(wthor_file), .next = next, .name = name};
