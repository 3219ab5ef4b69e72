#include "arena/player.h"
#include "base/file.h"
#include "base/memory.h"
#include "support/support.h"

static ff_error *settle(const char *text, ff_budget common_limits, ff_player *player) {
    ff_player common = FF_UNSET_PLAYER;
    common.budget = common_limits;
    FF_TRY(ff_player_parse(text, player));
    return ff_player_settle(player, &common);
}

static void commands_are_split_without_a_shell(void **state) {
    (void)state;
    ff_player player;
    assert_ok(settle("nboard:'my bin/edax' a\\ b \"x,depth=1\" 1,2 $HOME;*,name=Ed, Jr,dir=a b",
                     (ff_budget){0}, &player));
    static const char *const words[] = {"my bin/edax", "a b", "x,depth=1", "1,2", "$HOME;*"};
    for (size_t i = 0; i < FF_COUNT(words); i++)
        assert_string_equal(player.program.words[i], words[i]);
    assert_null(player.program.words[FF_COUNT(words)]);
    assert_string_equal(player.name, "Ed, Jr");
    assert_string_equal(player.folder, "a b");
    ff_player_free(&player);
}

static void quotes_and_backslashes_keep_words_together(void **state) {
    (void)state;
    ff_player player;
    assert_ok(settle("gtp:x 'it'\"'\"'s' \"c\\d\\\"\" e''f a=1,max_depth=2 g\\,name=h",
                     (ff_budget){0}, &player));
    static const char *const words[] = {"x", "it's", "c\\d\"", "ef", "a=1,max_depth=2", "g,name=h"};
    for (size_t i = 0; i < FF_COUNT(words); i++)
        assert_string_equal(player.program.words[i], words[i]);
    ff_player_free(&player);
}

static void a_file_may_look_like_options(void **state) {
    (void)state;
    const char *path = scratch_file("bob's,rate=1.h5");
    assert_ok(ff_file_write(path, "x", 1));
    ff_player player;
    assert_ok(settle(scratch_file("bob's,rate=1.h5,depth=7"), (ff_budget){0}, &player));
    assert_string_equal(player.source, path);
    assert_int_equal(player.budget.depth, 7);
    ff_player_free(&player);
}

static void own_limits_replace_common_ones_and_choose_probcut(void **state) {
    (void)state;
    static const struct {
        const char *text;
        ff_budget common, expected;
        int probcut;
    } cases[] = {{"w", {0}, {.depth = 4}, 0},
                 {"w", {.nodes = 9}, {.nodes = 9}, 1},
                 {"w,movetime=20", {.depth = 10}, {.movetime = 0.02}, 1},
                 {"w,depth=6", {.movetime = 1}, {.depth = 6}, 0},
                 {"w,probcut=on", {.depth = 8}, {.depth = 8}, 1},
                 {"w,clock=60+0.5,probcut=off", {0}, {.clock = 60, .increment = 0.5}, 0},
                 {"gtp:x,clock=5", {.depth = 8}, {.clock = 5}, 0},
                 {"gtp:x", {0}, {0}, 0}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_player player;
        assert_ok(settle(cases[i].text, cases[i].common, &player));
        const ff_budget *got = &player.budget, *expected = &cases[i].expected;
        if (got->depth != expected->depth || got->nodes != expected->nodes ||
            got->movetime != expected->movetime || got->clock != expected->clock ||
            got->increment != expected->increment || player.probcut != cases[i].probcut)
            fail_msg("%s", cases[i].text);
        ff_player_free(&player);
    }
}

static void bad_players_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"w,dpeth=4", "unknown option 'dpeth'"},
                                           {"w,name=a,move-time=50", "unknown option 'move-time'"},
                                           {"w,name=a, depth=5", "unknown option ' depth'"},
                                           {"gtp:x -y,Move_Time=50", "unknown option 'Move_Time'"},
                                           {"w,option.absent=1", "no parameter 'absent'"},
                                           {"w,option.probcut_margin=-1", "probcut_margin"},
                                           {"w,init=hello", "for nboard: and gtp:"},
                                           {"gtp:x,option.a=1\nquit", "one line"},
                                           {"w,depth=0", "depth"},
                                           {"w,name=", "needs a value"},
                                           {"w,clock=1+x", "increment"},
                                           {"w,probcut=maybe", "on or off"},
                                           {"w,clock=1,movetime=1", "not both"},
                                           {"", "name weights"},
                                           {"gtp: ", "empty"},
                                           {"gtp:x,book=b", "for weights"},
                                           {"w,book-loss=2", "needs a book"},
                                           {"gtp:'x", "not closed"},
                                           {"gtp:x,depth=3", "GTP has no depth"},
                                           {"nboard:x,nodes=3", "no node limit"},
                                           {"nboard:x,exact=3", "for weights"}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_player player;
        assert_fails(settle(cases[i][0], (ff_budget){0}, &player), cases[i][1]);
        ff_player_free(&player);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_are_split_without_a_shell),
        cmocka_unit_test(quotes_and_backslashes_keep_words_together),
        cmocka_unit_test(a_file_may_look_like_options),
        cmocka_unit_test(own_limits_replace_common_ones_and_choose_probcut),
        cmocka_unit_test(bad_players_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
