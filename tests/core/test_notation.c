#include "base/memory.h"
#include "base/random.h"
#include "core/notation.h"
#include "support/support.h"

#define START_SQUARES "---------------------------OX------XO---------------------------"

static ff_game parsed(const char *text) {
    ff_game game;
    assert_ok(ff_game_parse(text, &game));
    return game;
}

static void games_and_boards_survive_being_written(void **state) {
    (void)state;
    int passes = 0;
    for (unsigned seed = 0; seed < 200; seed++) {
        ff_random random = ff_random_stream(seed, 0);
        ff_game game = ff_game_from(seed % 4 ? FF_START : FF_REVERSI_START, FF_BLACK);
        char text[FF_TRANSCRIPT_TEXT];
        while (!ff_board_is_over(game.board)) {
            const uint64_t moves = ff_board_moves(game.board);
            passes += !moves;
            assert_ok(ff_game_play(&game, moves ? ff_random_bit(&random, moves) : FF_PASS));
            const ff_game copy = parsed(ff_board_format(game.board, game.colour, text));
            if (!ff_board_equal(copy.board, game.board) || copy.colour != game.colour)
                fail_msg("%s", text);
        }
        const ff_game copy = parsed(ff_game_format(&game, text));
        assert_int_equal(copy.count, game.count);
        assert_memory_equal(copy.moves, game.moves, (size_t)game.count);
    }
    assert_true(passes > 0);
}

static void moves_are_read_as_people_write_them(void **state) {
    (void)state;
    static const char *const spellings[] = {"F5D6C3",         " f5 d6 c3\r\n",
                                            "1. f5 d6 2. c3", "f5,d6,c3",
                                            "f5-d6-c3",       (START_SQUARES " Black f5d6c3")};
    for (size_t i = 0; i < FF_COUNT(spellings); i++)
        assert_true(ff_board_equal(parsed(spellings[i]).board, parsed("f5d6c3").board));
    assert_true(ff_board_equal(parsed(START_SQUARES " X; D3:+0;").board, FF_START));
}

static void a_pass_may_be_written_or_implied(void **state) {
    (void)state;
    ff_game implied = ff_game_from((ff_board){0x0202, 0x0101}, FF_BLACK), written = implied;
    assert_ok(ff_game_play_text(&implied, "c1"));
    assert_ok(ff_game_play_text(&written, "pass c1"));
    assert_int_equal(implied.count, 2);
    assert_int_equal(implied.moves[0], FF_PASS);
    assert_true(ff_board_equal(implied.board, written.board));
}

static void the_shortest_game_is_a_wipe_out(void **state) {
    (void)state;
    ff_game game = parsed("e6f4e3f6g5d6e7f5c5");
    assert_true(ff_board_is_over(game.board));
    assert_int_equal(ff_game_black_margin(&game), 64);
    assert_fails(ff_game_play(&game, 0), "the game is over");
}

static void faults_are_named(void **state) {
    (void)state;
    static const char *const faults[][2] = {{"f5f5", "move 2 (f5) is illegal"},
                                            {"f5 pass", "has a legal move"},
                                            {"f5z9", "is not a move"},
                                            {"---XO--- X", "too short"},
                                            {START_SQUARES, "side to move"}};
    ff_game game;
    for (size_t i = 0; i < FF_COUNT(faults); i++)
        assert_fails(ff_game_parse(faults[i][0], &game), faults[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_and_boards_survive_being_written),
        cmocka_unit_test(moves_are_read_as_people_write_them),
        cmocka_unit_test(a_pass_may_be_written_or_implied),
        cmocka_unit_test(the_shortest_game_is_a_wipe_out),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
