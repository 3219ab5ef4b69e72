/* What people type: moves and boards, lists of openings, players, and numbers. */
#include "arena/player.h"
#include "base/number.h"
#include "core/notation.h"
#include "datasets/openings.h"
#include "fuzz.h"

enum { UNPACK_LIMIT = 1 << 18 }; /* so that a small archive cannot take long */

/* A game that is read can be written, and read again. */
static bool read_game(const char *text) {
    ff_game game, again;
    if (!succeeds(ff_game_parse(text, &game))) return false;
    char board[FF_BOARD_TEXT], moves[FF_TRANSCRIPT_TEXT];
    REQUIRE(succeeds(ff_game_parse(ff_board_format(game.start, game.start_colour, board), &again)));
    REQUIRE(succeeds(ff_game_play_text(&again, ff_game_format(&game, moves))));
    REQUIRE(ff_board_equal(again.board, game.board) ||
            ff_board_equal(ff_board_pass(again.board), game.board)); /* a last pass is unwritten */
    return true;
}

static bool read_openings(const char *data, size_t size, bool reversi) {
    if (memmem(data, size, "HDF", strlen("HDF"))) return false; /* HDF5's parser is not ours */
    const ff_opening_file file = {.path = as_file(data, size),
                                  .moves = reversi ? 2 : 0,
                                  .reading.unpack_limit = UNPACK_LIMIT};
    ff_openings openings = {0};
    const bool sound = succeeds(ff_openings_read(&openings, &file, reversi, NULL));
    for (size_t i = 0; i < openings.count; i++) REQUIRE(!ff_board_is_over(openings.games[i].board));
    ff_openings_free(&openings);
    return sound;
}

/* Nothing is opened or started. Any text names some weights, so only programs count. */
static bool read_player(const char *text) {
    ff_player player = FF_UNSET_PLAYER;
    const bool sound = succeeds(ff_player_parse(text, &player)) &&
                       succeeds(ff_player_settle(&player, &FF_UNSET_PLAYER));
    const bool program = sound && player.kind != FF_PLAYER_WEIGHTS;
    if (program) REQUIRE(player.program.words[0] && player.name[0]);
    ff_player_free(&player);
    return program;
}

static bool read_number(const char *text) {
    uint64_t whole = 5, bytes = 5;
    int small = 5;
    double real = 5;
    int accepted = succeeds(ff_parse_u64("n", text, 1, 1ULL << 62, &whole));
    accepted += succeeds(ff_parse_bytes("n", text, 1, 1ULL << 40, &bytes));
    accepted += succeeds(ff_parse_int("n", text, -99, 99, &small));
    accepted += succeeds(ff_parse_real("n", text, -99, 99, &real));
    REQUIRE(whole >= 1 && whole <= 1ULL << 62 && bytes >= 1 && bytes <= 1ULL << 40);
    REQUIRE(small >= -99 && small <= 99 && real >= -99 && real <= 99);
    return accepted > 0;
}

bool fuzz_input(const char *data, size_t size) {
    int accepted = read_game(data);
    accepted += read_openings(data, size, false);
    accepted += read_openings(data, size, true);
    accepted += read_player(data);
    accepted += read_number(data);
    return accepted > 0;
}
