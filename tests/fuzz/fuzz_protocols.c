/* NBoard and GTP from both sides: the input as commands to our engine, and as what an outside
 * program answers to the arena. */
#include "arena/drivers/seat.h"
#include "engine/engine.h"
#include "fuzz.h"
#include <stdlib.h>
#include <string.h>

/* Whether the engine answered, and without complaint. */
static bool command_engine(const char *data, size_t size) {
    char *said = NULL;
    size_t length = 0;
    FILE *input = fmemopen((void *)data, size, "r"), *output = open_memstream(&said, &length);
    REQUIRE(input && output);
    const ff_engine_settings settings = {
        .player = {.budget = {.depth = 1, .nodes = 20}, .hash_bits = 10}};
    REQUIRE(succeeds(ff_engine_run(NULL, &settings, input, output)));
    fclose(input);
    fclose(output);
    const bool content = length && !strchr(said, '?') && !strstr(said, "ignored");
    free(said);
    return content;
}

/* Whether the arena got a legal move. No program runs: all its answers are in the buffer already,
 * and `stop` ends the wait for more. */
static bool answer_arena(const ff_driver *driver, const char *data, size_t size) {
    static const atomic_bool stop = true;
    static ff_process process;
    process = (ff_process){.input = fileno(nowhere()), .output = -1, .errors = -1, .stop = &stop};
    process.end = size < FF_MAX_ENGINE_LINE ? size : FF_MAX_ENGINE_LINE;
    memcpy(process.buffer, data, process.end);
    const ff_player player = {.name = "program", .budget = {.clock = 60, .increment = 1}};
    ff_seat seat = {.player = &player, .process = &process};
    ff_played_game record = {.game = ff_game_from(FF_START, FF_BLACK)};

    ff_fault fault = driver->greet(&seat);
    if (!fault) fault = driver->begin(&seat, &record);
    while (!fault && !ff_board_is_over(record.game.board)) {
        ff_turn turn = {.left = 60, .allowed = 60};
        fault = driver->choose(&seat, &record, &turn);
        if (fault) break;
        REQUIRE(turn.move >= 0 && turn.move <= FF_PASS && turn.nodes >= 0);
        record.scores[record.game.count] = turn.score;
        if (!succeeds(ff_game_play(&record.game, turn.move))) break;
    }
    if (fault) REQUIRE(process.detail[0] && !strpbrk(process.detail, "\n\r\x1b"));
    char ggf[FF_GGF_TEXT];
    record.result.fault = fault;
    memcpy(record.result.detail, process.detail, sizeof process.detail);
    const ff_entrant entrant = {.name = "program"};
    REQUIRE(strstr(ff_record_ggf(&record, &entrant, &entrant, ggf), ";)"));
    return record.game.count > 0;
}

bool fuzz_input(const char *data, size_t size) {
    if (!size) return false;
    int accepted = command_engine(data, size);
    accepted += answer_arena(&ff_nboard_driver, data, size);
    accepted += answer_arena(&ff_gtp_driver, data, size);
    return accepted > 0;
}
