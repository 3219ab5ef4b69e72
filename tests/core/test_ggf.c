#include "core/ggf.h"
#include "core/notation.h"
#include "support/support.h"
#include <string.h>

static ff_ggf_game written_and_read(const ff_ggf_details *details) {
    ff_game game;
    assert_null(ff_game_parse("d3c3b3b2f5a3a1c1e3", &game));
    char text[FF_GGF_TEXT];
    ff_ggf_game read;
    assert_null(ff_ggf_parse(ff_ggf_format(&game, details, text), &read));
    assert_int_equal(read.game.count, game.count);
    assert_memory_equal(read.game.moves, game.moves, game.count);
    return read;
}

static void every_ending_is_read_as_written(void **state) {
    (void)state;
    for (ff_ggf_ending ending = FF_GGF_NO_RESULT; ending <= FF_GGF_AGREED; ending++) {
        const ff_ggf_game read =
            written_and_read(&(ff_ggf_details){.ending = ending, .margin = -6});
        assert_int_equal(read.tags.ending, ending);
        assert_true(read.tags.margin == (ff_tags_have_result(&read.tags) ? -6 : 0));
    }
}

static void names_cause_and_opening_are_read_as_written(void **state) {
    (void)state;
    const ff_ggf_details details = {.names = {"new (2)", "old[1]"},
                                    .ending = FF_GGF_FORFEITED,
                                    .forfeit = "said 'a1];)'\n",
                                    .opening_plies = 8};
    const ff_game_tags tags = written_and_read(&details).tags;
    assert_string_equal(tags.names[FF_BLACK], "new (2)");
    assert_string_equal(tags.names[FF_WHITE], "old_1_");
    assert_string_equal(tags.forfeit, "said 'a1__)'_");
    assert_int_equal(tags.opening_plies, 8);
}

static void a_long_name_keeps_whole_characters(void **state) {
    (void)state;
    char name[2 * FF_TAG_TEXT] = "";
    while (strlen(name) < FF_TAG_TEXT) strcat(name, "黒");
    const ff_ggf_game read = written_and_read(&(ff_ggf_details){.names = {name}});
    assert_int_equal(strlen(read.tags.names[FF_BLACK]), 255);
}

static void a_players_clock_outranks_the_common_one(void **state) {
    (void)state;
    ff_ggf_game read;
    assert_null(ff_ggf_parse("(;TW[1:00:05/2]TI[05:00//02:00]B[f5//1.5]W[D6/-0.25];)", &read));
    assert_true(read.clocks[FF_BLACK].seconds == 300 && read.clocks[FF_BLACK].grace == 120);
    assert_true(read.clocks[FF_WHITE].seconds == 3605 && read.clocks[FF_WHITE].increment == 2);
    assert_true(read.seconds[0] == 1.5 && read.seconds[1] == 0);
}

static void damage_and_other_games_are_refused(void **state) {
    (void)state;
    const char *const texts[] = {"(;B[f5]",    "(;B[f5",          "(;W[f5];)",
                                 "(;B[f55];)", "(;B[f5] d6 ;)",   "(;TY[8a];)",
                                 "(;TY[10];)", "(;GM[Amazons];)", "(;BO[8 --- *];)"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        ff_ggf_game read;
        ff_error *error = ff_ggf_parse(texts[i], &read);
        if (!error) fail_msg("accepted %s", texts[i]);
        ff_error_free(error);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_ending_is_read_as_written),
        cmocka_unit_test(names_cause_and_opening_are_read_as_written),
        cmocka_unit_test(a_long_name_keeps_whole_characters),
        cmocka_unit_test(a_players_clock_outranks_the_common_one),
        cmocka_unit_test(damage_and_other_games_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
