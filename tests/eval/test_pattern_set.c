#include "base/file.h"
#include "base/memory.h"
#include "eval/pattern_set.h"
#include "support/support.h"
#include <string.h>

static ff_pattern_set *parsed(const char *text) {
    ff_pattern_set *set = NULL;
    assert_ok(ff_pattern_set_parse(text, &set));
    return set;
}

static void placements_and_shared_rows_follow_from_symmetry(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int placements;
        uint32_t entries, rows;
    } cases[] = {
        {"corner: a1", 4, 3, 3},
        {"edge: a1 b1 c1 d1 e1 f1 g1 h1", 4, 6561, (6561 + 81) / 2},
        {"diagonal: a1 b2 c3 d4 e5 f6 g7 h8", 2, 6561, (6561 + 81) / 2},
        {"hook: a1 b1 c1", 8, 27, 27},
        {"corners: a1 h1 a8 h8", 1, 81, 21}}; /* necklaces of four beads in three colours */
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_pattern_set *set = parsed(cases[i].text);
        assert_int_equal(set->placement_count, cases[i].placements);
        assert_int_equal(set->entries, cases[i].entries + 1); /* with the bias */
        assert_int_equal(set->rows, cases[i].rows + 1);
        ff_pattern_set_free(set);
    }
}

static void lookups_are_base_three_then_the_scalars(void **state) {
    (void)state;
    ff_pattern_set *set = parsed("centre: d4 e4 d5 e5\ncorner: a1\ndiscs\nmobility");
    uint32_t entries[FF_MAX_LOOKUPS];
    assert_int_equal(ff_pattern_set_lookups(set, FF_START, entries), 8);
    const uint32_t expected[] = {1 * 27 + 0 * 9 + 0 * 3 + 1, 83, 83, 83, 83, 84, 85 + 2,
                                 85 + 65 + 4 * 32 + 4};
    assert_memory_equal(entries, expected, sizeof expected);
    ff_pattern_set_free(set);
}

static void built_in_sets_have_their_engines_sizes_and_a_stable_text(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int tables, placements;
    } cases[] = {{"edax", 12, 46}, {"Zebra", 11, 46}, {"egaroucid", 16, 64}, {"default", 0, 0}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_pattern_set *set = NULL;
        assert_ok(ff_pattern_set_open(cases[i].name, &set));
        if (cases[i].tables) {
            assert_int_equal(set->table_count, cases[i].tables);
            assert_int_equal(set->placement_count, cases[i].placements);
        } else {
            assert_true(set->mobility_offset);
        }
        ff_pattern_set *again = parsed(set->text);
        assert_string_equal(again->text, set->text);
        assert_memory_equal(again->squares, set->squares, sizeof set->squares);
        ff_pattern_set_free(again);
        ff_pattern_set_free(set);
    }
}

static void assert_file_gives(const void *bytes, size_t size, const ff_pattern_set *expected) {
    const char *path = scratch_file("set.txt");
    assert_ok(ff_file_write(path, bytes, size));
    ff_pattern_set *set = NULL;
    assert_ok(ff_pattern_set_open(path, &set));
    assert_string_equal(set->text, expected->text);
    ff_pattern_set_free(set);
}

static void files_as_people_save_them_give_the_same_set(void **state) {
    (void)state;
    static const char clean[] = "edge: a1 b1 c1\nmobility\n";
    static const char *const spellings[] = {
        "edge: A1 B1 C1\r\nMobility\r\n", "# my set\n\n  edge :\ta1, b1, c1  # three\nmobility",
        "mobility\nparity\nedge:a1b1c1\n", "\357\273\277edge: a1 b1 c1\nmobility\n",
        "edge: a1 b1 c1\rmobility\r"};
    ff_pattern_set *expected = parsed(clean);
    for (size_t i = 0; i < FF_COUNT(spellings); i++)
        assert_file_gives(spellings[i], strlen(spellings[i]), expected);
    char utf16[2 * sizeof clean] = "\xff\xfe";
    for (size_t i = 0; clean[i]; i++) utf16[2 + 2 * i] = clean[i];
    assert_file_gives(utf16, sizeof utf16, expected);
    ff_pattern_set_free(expected);
}

static void bad_sets_are_refused_with_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no pattern"},
        {"mobility\n", "no pattern"},
        {"a: a1\nb: a1 i9", "line 2: 'i9' is not a square"},
        {"a: a10", "not a square"},
        {"a: a1 pass", "not a square"},
        {"a: a1 b1 A1", "a1 is listed twice"},
        {"a:", "no squares"},
        {": a1", "name"},
        {"a: a1 b1 c1 d1 e1 f1 g1 h1 a2 b2 c2", "at most 10 squares"},
        {"a: a1\nstability", "line 2: 'stability'"},
        {"a: a1 | I H V X", "'X' is not a symmetry"},
        {"a: a1 | I T", "repeats a placement"},
        {"a: a1 | I H", "is missing"},
        {"a:b1\nb:b1\nc:b1\nd:b1\ne:b1\nf:b1\ng:b1\nh:b1\ni:b1",
         "line 9: the set has more than 64"}};
    ff_pattern_set *set = NULL;
    for (size_t i = 0; i < FF_COUNT(cases); i++)
        assert_fails(ff_pattern_set_parse(cases[i][0], &set), cases[i][1]);
    char text[FF_MAX_SET_TEXT + 1] = "";
    for (size_t i = 0; i <= FF_MAX_TABLES; i++) snprintf(text + 11 * i, 12, "a:a1h1a8h8\n");
    assert_fails(ff_pattern_set_parse(text, &set), "more than 32 patterns");
    memset(text, '#', FF_MAX_SET_TEXT);
    assert_fails(ff_pattern_set_parse(text, &set), "at most 8191 bytes");
    assert_fails(ff_pattern_set_open(scratch_file("absent"), &set), "no pattern set");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placements_and_shared_rows_follow_from_symmetry),
        cmocka_unit_test(lookups_are_base_three_then_the_scalars),
        cmocka_unit_test(built_in_sets_have_their_engines_sizes_and_a_stable_text),
        cmocka_unit_test(files_as_people_save_them_give_the_same_set),
        cmocka_unit_test(bad_sets_are_refused_with_line_and_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
