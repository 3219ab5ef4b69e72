#include "base/file.h"
#include "core/notation.h"
#include "search/search.h"
#include "selfplay/balance.h"
#include "selfplay/builtin_openings.h"
#include "support/random_weights.h"
#include <string.h>

static void our_openings_are_many_legal_and_distinct(void **state) {
    (void)state;
    for (int reversi = 0; reversi < 2; reversi++) {
        ff_openings openings = {0};
        assert_ok(ff_openings_add_builtin(&openings, reversi));
        assert_true(openings.count >= 10000);
        assert_int_equal(openings.duplicates, 0);
        for (size_t i = 0; i < openings.count; i++)
            assert_int_equal(openings.games[i].count, reversi ? 12 : 10);
        ff_openings_free(&openings);
    }
}

static ff_error *read_list(const char *list, ff_openings *openings) {
    const ff_opening_file file = {.path = scratch_file("list")};
    assert_ok(ff_file_write(file.path, list, strlen(list)));
    return ff_openings_read(openings, &file, false, NULL);
}

static void lists_are_read_as_people_write_them(void **state) {
    (void)state;
    static const char *const lists[] = {
        "f5d6\nf5f6\n",
        "\357\273\277F5 D6\r\n\r\n1. f5 2. f6",
        "My openings\n# the first\nf5,d6 # perpendicular\nf5-f6\n",
        "name;moves;score\nPerpendicular;\"f5d6\";0,5\n;;\nDiagonal;f5f6;-1\n",
        "f5d6 +0.5\n2,f5f6,-1\n",
        "---------------------------O*------O**-----O-------------------- *\nf5f6\n"};
    for (size_t i = 0; i < FF_COUNT(lists); i++) {
        ff_openings openings = {0};
        assert_ok(read_list(lists[i], &openings));
        assert_int_equal(openings.count, 2);
        for (int k = 0; k < 2; k++) {
            ff_game expected;
            assert_ok(ff_game_parse(k ? "f5f6" : "f5d6", &expected));
            assert_true(ff_board_equal(openings.games[k].board, expected.board));
        }
        ff_openings_free(&openings);
    }
}

static void mirror_images_and_transpositions_are_duplicates(void **state) {
    (void)state;
    ff_openings openings = {0};
    assert_ok(read_list("f5\nd3\nc4\ne6\nf5d6c3d3c4\nf5d6c4d3c3\n", &openings));
    assert_int_equal(openings.count, 2);
    assert_int_equal(openings.duplicates, 4);
    ff_openings_free(&openings);
}

static void bad_lists_are_refused_by_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"f5d6\nf5a1\n", "list, line 2: move 2 (a1) is illegal"},
                                           {"f5z9\nf5\n", "line 1: move 2"},
                                           {"Title\nf5 d6 zz\n", "line 2: move 3"},
                                           {"f5\nnonsense\n", "line 2"},
                                           {"e6f4e3f6g5d6e7f5c5\n", "already over"},
                                           {"# nothing\n", "holds no position"}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_openings openings = {0};
        assert_fails(read_list(cases[i][0], &openings), cases[i][1]);
        ff_openings_free(&openings);
    }
}

static void the_xot_list_is_read_whole(void **state) {
    (void)state;
    const ff_opening_file file = {.path = shared_file("xot/openingslarge.txt")};
    ff_openings openings = {0};
    assert_ok(ff_openings_read(&openings, &file, false, NULL));
    assert_int_equal(openings.count + openings.duplicates, 10784);
    ff_openings_free(&openings);
}

static void a_saved_list_reads_back_with_its_passes_and_boards(void **state) {
    (void)state;
    ff_openings lists[2] = {0};
    assert_ok(
        read_list("d3c3b3b2f5a3a1c1\nd3c3b3b2f5a3a1c1 pass\nd3c3b3b2f5a3a1c1e3\nd4e4d5e5f3\nf5\n"
                  "------------------X--------XX------OXX-----O-------------------- O\n"
                  "------------------X--------XX------OXX-----O-------------------- X;c5\nc4e3\n",
                  &lists[0]));
    assert_int_equal(lists[0].count, 8);
    const ff_opening_file file = {.path = scratch_file("saved")};
    assert_ok(ff_openings_save(&lists[0], file.path));
    assert_ok(ff_openings_read(&lists[1], &file, false, NULL));
    assert_int_equal(ff_openings_hash(&lists[0]), ff_openings_hash(&lists[1]));
    for (int i = 0; i < 2; i++) ff_openings_free(&lists[i]);
}

static void finished_games_are_cut_to_openings(void **state) {
    (void)state;
    static const char games[] = "e6f4e3f6g5d6e7f5c5\nf5d6c5f6e7f4g5e6e3\nd3c3b3b2f5a3a1c1e3\n";
    const ff_opening_file file = {.path = scratch_file("games"), .moves = 4};
    assert_ok(ff_file_write(file.path, games, strlen(games)));
    ff_openings openings = {0};
    assert_ok(ff_openings_read(&openings, &file, false, NULL));
    char text[FF_TRANSCRIPT_TEXT];
    assert_int_equal(openings.count, 2); /* the second game mirrors the first */
    assert_string_equal(ff_game_format(&openings.games[1], text), "d3c3b3b2");
    ff_openings_free(&openings);
}

static void generated_openings_are_even_and_repeatable(void **state) {
    (void)state;
    ff_weights *judge = random_weights(SMALL_SET, 0, 3);
    ff_balance_settings settings = {.count = 50, .plies = 7, .depth = 2, .margin = 8};
    ff_openings lists[2] = {0};
    for (settings.threads = 1; settings.threads <= 2; settings.threads++)
        assert_ok(ff_openings_generate(judge, &settings, NULL, &lists[settings.threads - 1]));
    assert_int_equal(lists[0].count, 50);
    assert_int_equal(ff_openings_hash(&lists[0]), ff_openings_hash(&lists[1]));
    ff_search *search = NULL;
    assert_ok(ff_search_new(judge, 12, 1, &search));
    for (size_t i = 0; i < lists[0].count; i++) {
        const ff_board board = lists[0].games[i].board;
        assert_int_equal(ff_board_empties(board), 53);
        const int score = ff_search_run(search, board, &(ff_search_limits){.depth = 2}).score;
        assert_true(abs(score) <= 8 * FF_DISC);
    }
    for (int i = 0; i < 2; i++) ff_openings_free(&lists[i]);
    settings.plies = 2;
    settings.margin = 64;
    assert_fails(ff_openings_generate(judge, &settings, NULL, &lists[0]), "found only 3");
    ff_openings_free(&lists[0]);
    ff_search_free(search);
    ff_weights_free(judge);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_openings_are_many_legal_and_distinct),
        cmocka_unit_test(lists_are_read_as_people_write_them),
        cmocka_unit_test(mirror_images_and_transpositions_are_duplicates),
        cmocka_unit_test(bad_lists_are_refused_by_line),
        cmocka_unit_test(the_xot_list_is_read_whole),
        cmocka_unit_test(a_saved_list_reads_back_with_its_passes_and_boards),
        cmocka_unit_test(finished_games_are_cut_to_openings),
        cmocka_unit_test(generated_openings_are_even_and_repeatable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
