#include "base/memory.h"
#include "base/random.h"
#include "engine/engine.h"
#include "engine/inbox.h"
#include "engine/nboard_game.h"
#include "support/support.h"
#include <string.h>

#define START "BO[8 ---------------------------O*------*O--------------------------- *]"
/* After these moves Black must pass. */
#define GGF_TO_PASS "(;GM[Othello]" START "B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1];)"
#define GTP_TO_PASS                                                                                \
    "play b d3\nplay w c3\nplay b b3\nplay w b2\nplay b f5\nplay w a3\nplay b a1\nplay w c1\n"
#define GTP_WIPE_OUT                                                                               \
    "play b e6\nplay w f4\nplay b e3\nplay w f6\nplay b g5\nplay w d6\nplay b e7\nplay w "         \
    "f5\nplay b c5\n"

/* The engine's whole output, for the caller to free. */
static char *talk(ff_engine_protocol protocol, const char *script) {
    char *answers = NULL;
    size_t size = 0;
    FILE *input = fmemopen((void *)script, strlen(script), "r");
    FILE *output = open_memstream(&answers, &size);
    const ff_engine_settings settings = {
        .protocol = protocol,
        .player = {.budget = {.depth = 2}, .exact_empties = FF_EXACT_BY_LEVEL, .hash_bits = 12}};
    assert_ok(ff_engine_run(NULL, &settings, input, output));
    fclose(input);
    fclose(output);
    return answers;
}

static void assert_says(const char *script, const char *expected) {
    char *answers = talk(FF_ENGINE_EITHER, script);
    if (!strstr(answers, expected)) fail_msg("%s\ngave\n%s\nnot\n%s", script, answers, expected);
    free(answers);
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text += strlen(part)) count++;
    return count;
}

static void gtp_frames_its_replies(void **state) {
    (void)state;
    char *answers = talk(FF_ENGINE_GTP, "\xef\xbb\xbf"
                                        "7 NAME # who\r\n\r\n# nothing\n\tkomi\t0\n"
                                        "8 fly\nboardsize 10\nknown_command undo\n9 quit\nname\n");
    assert_string_equal(answers, "=7 flipforge\n\n= \n\n?8 unknown command\n\n"
                                 "? unacceptable size\n\n= true\n\n=9 \n\n");
    free(answers);
}

static void gtp_keeps_to_the_turn(void **state) {
    (void)state;
    assert_says("play white e3\n", "? illegal move");
    assert_says("play black pass\n", "? illegal move");
    assert_says("play black z9\n", "? syntax error");
    assert_says("play black\n", "? syntax error");
    assert_says("genmove white\n", "? it is the other side's turn");
    assert_says("play B F5\nreg_genmove w\nshowboard\n", "White (O) 1: White to move");
    assert_says("genmove b\nundo\nundo\n", "= \n\n? cannot undo");
}

static void gtp_takes_passes_written_or_implied(void **state) {
    (void)state;
    assert_says(GTP_TO_PASS "1 genmove black\n", "=1 pass");
    assert_says(GTP_TO_PASS "play black PASS\n1 play white e3\n", "=1 \n");
    assert_says(GTP_TO_PASS "1 play white e3\n", "=1 \n");
    assert_says(GTP_TO_PASS "1 play white pass\n", "?1 illegal move");
    assert_says(GTP_TO_PASS "genmove white\nundo\nshowboard\n", "White (O) 4: Black to move");
}

static void gtp_scores_only_finished_games(void **state) {
    (void)state;
    assert_says("final_score\n", "? cannot score");
    assert_says("komi 64.5\n" GTP_WIPE_OUT "final_score\n", "= W+0.5\n");
    assert_says(GTP_WIPE_OUT "genmove w\ngenmove b\nfinal_score\n", "= pass\n\n= pass\n\n= B+64\n");
}

static void nboard_passes_explicitly(void **state) {
    (void)state;
    assert_says("nboard 2\nset game " GGF_TO_PASS "\ngo\n", "=== PA/");
    assert_says("set game " GGF_TO_PASS "\nhint 3\n", "search PA");
    assert_says("set game " GGF_TO_PASS "\nmove pa/0.5/1\nhint 2\n", "search E3");
    assert_says("set game " GGF_TO_PASS "\nanalyze\n", "analysis 8 ");
}

/* White's last move loses every disc, and Black's takes them. */
static void nboard_analysis_scores_are_blacks(void **state) {
    (void)state;
    assert_says("set game (;GM[Othello]" START
                "B[e6]W[f4]B[e3]W[f6]B[g5]W[d6]B[e7]W[f5]B[c5];)\nanalyze\n",
                "analysis 9 64.00\nanalysis 8 64.00\n");
}

static void both_protocols_set_search_parameters(void **state) {
    (void)state;
    assert_says("1 set_option probcut_margin 90\n", "=1 \n");
    assert_says("1 set_option probcut_margin -5\n", "?1 probcut_margin");
    assert_says("1 set_option speed 5\n", "?1 the search has no parameter 'speed'");
    assert_says("ping 1\nset probcut_margin 90\nset contempt 0\nping 2\n", "pong 1\npong 2\n");
    assert_says("set probcut_margin x\n", "status ignored 'set': probcut_margin");
}

static void the_engine_claims_nothing_that_it_does_not_do(void **state) {
    (void)state;
    char *answers = talk(FF_ENGINE_NBOARD, "learn\nset contempt 2\nping 42\n");
    assert_null(strstr(answers, "learned"));
    assert_int_equal(occurrences(answers, "status ignored"), 2);
    assert_non_null(strstr(answers, "pong 42\n"));
    free(answers);
}

static void both_protocols_set_pondering_and_variety(void **state) {
    (void)state;
    assert_says("1 set_option ponder on\n2 set_option vary 1.5\n3 genmove b\n",
                "=1 \n\n=2 \n\n=3 ");
    assert_says("1 set_option ponder maybe\n", "?1 ponder is on or off");
    assert_says("ping 1\nset ponder off\nset vary 0\nping 2\n", "pong 1\npong 2\n");
    assert_says("set vary -1\n", "status ignored 'set': vary must be");
}

static void nboard_hints_as_many_moves_as_asked(void **state) {
    (void)state;
    char *two = talk(FF_ENGINE_NBOARD, "set depth 1\nF5\nhint 2\n");
    char *all = talk(FF_ENGINE_NBOARD, "set depth 1\nF5\nhint 60\n");
    assert_int_equal(occurrences(two, "search "), 2);
    assert_int_equal(occurrences(all, "search "), 3);
    free(two);
    free(all);
}

static void nboard_keeps_its_position_after_a_bad_command(void **state) {
    (void)state;
    char *answers = talk(FF_ENGINE_NBOARD, "set game " GGF_TO_PASS "\nmove a1\nset depth x\n"
                                           "set game (;" START "B[a1];)\nset game (;BO[10 -];)\n"
                                           "set game (;" START "W[f5];)\nset game (;B[f5\ngo\n");
    assert_int_equal(occurrences(answers, "status ignored"), 6);
    assert_non_null(strstr(answers, "=== PA"));
    free(answers);
}

static void ping_stops_a_search_that_would_never_end(void **state) {
    (void)state;
    char *answers = talk(FF_ENGINE_NBOARD, "set depth 60\ngo\nhint 4\nanalyze\nping 1\n");
    assert_non_null(strstr(answers, "=== "));
    assert_string_equal(strstr(answers, "pong"), "pong 1\n");
    free(answers);
}

static void an_overlong_line_is_refused(void **state) {
    (void)state;
    char *script = NULL;
    assert_true(asprintf(&script, "play black f5 %*s\nplay black f5\n", FF_MAX_COMMAND, "x") > 0);
    assert_says(script, "65536 bytes\n\n= \n");
    free(script);
}

static void gtp_answers_each_random_command_once(void **state) {
    (void)state;
    static const char *const names[] = {"play",      "genmove",     "genmove",       "undo",
                                        "time_left", "final_score", "time_settings", "%s%n"};
    static const char *const words[] = {"b", "w", "black", "pass", "f5", "1", "0", "nan", "-1", ""};
    enum { COMMANDS = 3000 };
    static char script[COMMANDS * 40];
    ff_random random = ff_random_stream(1, 0);
    char *end = script;
    for (int i = 0; i < COMMANDS; i++) {
        end = stpcpy(end, names[ff_random_below(&random, FF_COUNT(names))]);
        for (int word = 0; word < 3; word++)
            end = stpcpy(stpcpy(end, " "), words[ff_random_below(&random, FF_COUNT(words))]);
        end = stpcpy(end, "\n");
    }
    char *answers = talk(FF_ENGINE_GTP, script);
    assert_int_equal(occurrences(answers, "\n\n"), COMMANDS);
    free(answers);
}

static void ggf_gives_the_time_left(void **state) {
    (void)state;
    ff_game game;
    ff_game_clock clocks[2];
    assert_ok(ff_nboard_game_parse("(;TI[5:00/2/1:00]TW[1:00:00]" START "B[f5//10]W[d6/-1/1:30];)",
                                   &game, clocks));
    assert_float_equal(clocks[FF_BLACK].left, 292, 1e-9);
    assert_float_equal(clocks[FF_WHITE].left, 3510, 1e-9);
    assert_ok(ff_nboard_game_move("c3", 4, &game, clocks));
    assert_float_equal(clocks[FF_BLACK].left, 290, 1e-9);
    assert_ok(ff_nboard_game_parse("(;TI[0]" START ";)", &game, clocks));
    assert_false(clocks[FF_BLACK].running);
    assert_ok(ff_nboard_game_parse("(;TI[10//2:00]" START "B[f5//15];)", &game, clocks));
    assert_float_equal(clocks[FF_BLACK].left, 115, 1e-9);
}

static void spending_every_budget_never_loses_on_time(void **state) {
    (void)state;
    const ff_search_parameters parameters = ff_search_parameters_default();
    const ff_game_clock clocks[] = {{.running = true, .left = 10},
                                    {.running = true, .left = 1, .increment = 2},
                                    {.running = true, .period = 5, .period_moves = 1},
                                    {.running = true, .left = 3, .period = 30, .period_moves = 7}};
    for (size_t i = 0; i < FF_COUNT(clocks); i++) {
        ff_game_clock clock = clocks[i];
        double spent = 0;
        for (int empties = 60; empties > 0; empties -= 2) {
            const ff_time_plan plan = ff_game_clock_plan(&clock, empties, &parameters);
            const double budget = plan.most;
            assert_true(plan.aim <= plan.most);
            assert_true(budget > 0 && budget < clock.left + (clock.moves ? 0 : clock.period));
            ff_game_clock_charge(&clock, budget);
            spent += budget;
        }
        assert_true(spent > clocks[i].left / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gtp_frames_its_replies),
        cmocka_unit_test(gtp_keeps_to_the_turn),
        cmocka_unit_test(gtp_takes_passes_written_or_implied),
        cmocka_unit_test(gtp_scores_only_finished_games),
        cmocka_unit_test(nboard_passes_explicitly),
        cmocka_unit_test(nboard_analysis_scores_are_blacks),
        cmocka_unit_test(both_protocols_set_search_parameters),
        cmocka_unit_test(the_engine_claims_nothing_that_it_does_not_do),
        cmocka_unit_test(both_protocols_set_pondering_and_variety),
        cmocka_unit_test(nboard_hints_as_many_moves_as_asked),
        cmocka_unit_test(nboard_keeps_its_position_after_a_bad_command),
        cmocka_unit_test(ping_stops_a_search_that_would_never_end),
        cmocka_unit_test(an_overlong_line_is_refused),
        cmocka_unit_test(gtp_answers_each_random_command_once),
        cmocka_unit_test(ggf_gives_the_time_left),
        cmocka_unit_test(spending_every_budget_never_loses_on_time),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
