#include "base/file.h"
#include "base/memory.h"
#include "core/regions.h"
#include "eval/feature_set.h"
#include "exchange/model_file.h"
#include "support/support.h"
#include <string.h>

static ff_model parsed(const char *text) {
    ff_model model;
    assert_ok(ff_model_parse(text, &model));
    return model;
}

static ff_feature_set *set_of(const char *text) {
    const ff_model model = parsed(text);
    ff_feature_set *set = NULL;
    assert_ok(ff_feature_set_new(&model, &set));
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
        {"long: a1 b1 c1 d1 e1 f1 g1 h1 b2 g2 d2 e2", 4, 531441, (531441 + 729) / 2},
        {"hook: a1 b1 c1", 8, 27, 27},
        {"corners: a1 h1 a8 h8", 1, 81, 21}}; /* necklaces of four beads in three colours */
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_feature_set *set = set_of(cases[i].text);
        assert_int_equal(set->lookups, cases[i].placements + 1);
        assert_int_equal(set->row_of[set->entries - 1], set->rows - 1);
        assert_int_equal(set->entries, cases[i].entries + 1); /* with the bias */
        assert_int_equal(set->rows, cases[i].rows + 1);
        ff_feature_set_free(set);
    }
}

static void lookups_are_base_three_then_the_scalars(void **state) {
    (void)state;
    ff_feature_set *set = set_of("centre: d4 e4 d5 e5\ncorner: a1\ndiscs\nmobility");
    uint32_t entries[FF_ENTRIES_ROOM];
    ff_feature_set_look_up(set, FF_START, entries);
    assert_int_equal(set->lookups, 8);
    const uint32_t expected[] = {1 * 27 + 0 * 9 + 0 * 3 + 1, 83, 83, 83, 83, 84, 85 + 2,
                                 85 + 65 + 4 * 32 + 4};
    assert_memory_equal(entries, expected, sizeof expected);
    ff_feature_set_free(set);
}

static uint32_t last_index(const char *text, ff_board board) {
    ff_feature_set *set = set_of(text);
    uint32_t entries[FF_ENTRIES_ROOM];
    ff_feature_set_look_up(set, board, entries);
    const ff_feature *last = &set->features.items[set->features.count - 1];
    const uint32_t index = entries[last->first_lookup] - last->offset;
    ff_feature_set_free(set);
    return index;
}

static void the_other_kinds_count_what_they_say(void **state) {
    (void)state;
    /* The mover has a1 and b1, the opponent c1; d1 is the mover's only move. */
    const ff_board board = {.mover = 3, .opponent = 4};
    assert_int_equal(last_index("a: a1\nfrontier", board), 2 * 32 + 1);
    assert_int_equal(last_index("a: a1\npotential mobility", board), 4 * 32 + 3);
    assert_int_equal(last_index("a: a1\nstable discs", board), 2 * 32 + 0);
    assert_int_equal(last_index("a: moves b1 c1 d1 e1", board), ((4 * 6 + 5) * 6 + 1) * 6 + 0);
    assert_int_equal(last_index("a: moves c1 d1", ff_board_pass(board)), 4 * 6 + 2);
    assert_int_equal(last_index("a: moves rows=16 c1 d1", board), (5 * 6 + 1) * 0x9e3779b1U >> 28);
}

static int empty_neighbours(ff_board board, int square) {
    const uint64_t empty = ~(board.mover | board.opponent);
    return __builtin_popcountll(ff_neighbours((uint64_t)1 << square) & empty);
}

static uint32_t count_quiet(ff_board board) {
    const uint64_t empty_corners = ~(board.mover | board.opponent) & 0x8100000000000081U;
    uint32_t count = 0;
    for (uint64_t moves = ff_board_moves(board) & ~ff_neighbours(empty_corners); moves;
         moves &= moves - 1) {
        bool loud = false;
        for (uint64_t flips = ff_board_flips(board, __builtin_ctzll(moves)); flips;
             flips &= flips - 1)
            loud |= empty_neighbours(board, __builtin_ctzll(flips)) >= 2;
        count += !loud;
    }
    return count;
}

static void quiet_moves_turn_no_exposed_disc(void **state) {
    (void)state;
    uint32_t total = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        const ff_board board = random_board(seed, 5 + (int)(seed % 45));
        assert_int_equal(last_index("a: a1\nquiet mobility", board),
                         32 * count_quiet(board) + count_quiet(ff_board_pass(board)));
        total += count_quiet(board);
    }
    assert_true(total > 50);
}

static void built_in_models_have_their_engines_sizes_and_a_stable_text(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int lookups;
    } cases[] = {{"edax", 47}, {"Zebra", 47}, {"egaroucid", 66}, {"network", 66}, {"patterns", 66}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_model model;
        assert_ok(ff_model_open(cases[i].name, &model));
        assert_int_equal(model.lookups, cases[i].lookups);
        char text[FF_MODEL_TEXT];
        const ff_model again = parsed(ff_model_text(&model, text));
        assert_true(ff_model_equal(&again, &model));
    }
}

static void flags_override_parts_of_a_model(void **state) {
    (void)state;
    const ff_model parent = parsed("a: a1\nsum 48\ndense 16\ndense 16");
    ff_model model;
    assert_ok(ff_model_choose(&(ff_model_request){0}, &parent, NULL, &model));
    assert_true(ff_model_equal(&model, &parent));
    ff_model network;
    assert_ok(ff_model_open("network", &network));
    assert_ok(ff_model_choose(&(ff_model_request){.model = "network"}, &parent, NULL, &model));
    assert_true(ff_model_equal(&model, &network));
    const ff_model_request wider = {.features = "edax", .width = 80};
    assert_ok(ff_model_choose(&wider, &parent, NULL, &model));
    assert_int_equal(model.lookups, 47);
    assert_int_equal(model.layers.width, 80);
    assert_int_equal(model.layers.dense_count, 2);
    assert_ok(ff_model_choose(&(ff_model_request){.model = "zebra"}, NULL, "network", &model));
    assert_int_equal(model.layers.width, 64);
    const ff_model_request linear = {.model = "patterns", .width = 32};
    assert_fails(ff_model_choose(&linear, NULL, "network", &model), "--width is for the network");
}

static void assert_file_gives(const void *bytes, size_t size, const ff_model *expected) {
    const char *path = scratch_file("model.txt");
    assert_ok(ff_file_write(path, bytes, size));
    ff_model model;
    assert_ok(ff_model_open(path, &model));
    assert_true(ff_model_equal(&model, expected));
}

static void files_as_people_save_them_give_the_same_model(void **state) {
    (void)state;
    static const char clean[] = "edge: a1 b1 c1\nmobility\n";
    static const char *const spellings[] = {
        "edge: A1 B1 C1\r\nMobility\r\n", "# my set\n\n  edge :\ta1, b1, c1  # three\nmobility",
        "mobility\nparity\nedge:a1b1c1\n", "\357\273\277edge: a1 b1 c1\nmobility\n",
        "edge: a1 b1 c1\rmobility\r"};
    const ff_model model = parsed(clean);
    const ff_model *expected = &model;
    for (size_t i = 0; i < FF_COUNT(spellings); i++)
        assert_file_gives(spellings[i], strlen(spellings[i]), expected);
    char utf16[2 * sizeof clean] = "\xff\xfe";
    for (size_t i = 0; clean[i]; i++) utf16[2 + 2 * i] = clean[i];
    assert_file_gives(utf16, sizeof utf16, expected);
    const ff_model network = parsed("e: a1\npotential mobility\nsum 32\ndense 32\nheads 4");
    static const char loose[] = "Potential_Mobility\r\nSUM = 32 # wide enough\r\ne: a1";
    assert_file_gives(loose, strlen(loose), &network);
}

static void bad_models_are_refused_with_line_and_cause(void **state) {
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
        {"a: a1 b1 c1 d1 e1 f1 g1 h1 a2 b2 c2 d2 e2", "at most 12 squares"},
        {"a: a1\nstability", "line 2: 'stability'"},
        {"a: a1 | I H V X", "'X' is not a symmetry"},
        {"a: a1 | I T", "repeats a placement"},
        {"a: a1 | I H", "is missing"},
        {"a: a1\nmobility 3", "line 2: 'mobility' stands alone"},
        {"moves a1", "needs a name"},
        {"a: moves rows=1000 a1", "power of 2"},
        {"a: a1\n\nsum 40",
         "line 3: the width after 'sum' must be a multiple of 16 from 16 to 256"},
        {"a: a1\nsum 272", "from 16 to 256"},
        {"a: a1\ndense 32", "put a line such as 'sum 64' before it"},
        {"a: a1\nsum 32\nlinear", "line 3: a model has one line of"},
        {"a: a1\nsum 32\ndense 16\nproducts", "before 'dense'"},
        {"a: a1\nsum 32\nheads 0", "line 3"},
        {"a: a1\nsum 32\nphases 16", "line 3: the number after 'phases'"},
        {"a: a1\nsum 32\ngroups 8", "'groups' stands alone"},
        {"a: a1\nlinear\nphases 2", "'phases' belongs to a network"},
        {"a: a1\nsum 16\ndense 16\ndense 16\ndense 16\ndense 16",
         "line 6: a network has at most 3"}};
    ff_model model;
    for (size_t i = 0; i < FF_COUNT(cases); i++)
        assert_fails(ff_model_parse(cases[i][0], &model), cases[i][1]);
    static char text[FF_MAX_MODEL_FILE + 1];
    for (size_t i = 0; i < 32; i++) snprintf(text + 5 * i, 6, "a:b1\n");
    assert_fails(ff_model_parse(text, &model), "line 32: the model has more than 255 placements");
    for (size_t i = 0; i < FF_MAX_FEATURES; i++) snprintf(text + 11 * i, 12, "a:a1h1a8h8\n");
    assert_fails(ff_model_parse(text, &model), "more than 95 features");
    memset(text, '#', FF_MAX_MODEL_FILE);
    assert_fails(ff_model_parse(text, &model), "at most 65535 bytes");
    assert_fails(ff_model_open(scratch_file("absent"), &model), "unknown model");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placements_and_shared_rows_follow_from_symmetry),
        cmocka_unit_test(lookups_are_base_three_then_the_scalars),
        cmocka_unit_test(the_other_kinds_count_what_they_say),
        cmocka_unit_test(quiet_moves_turn_no_exposed_disc),
        cmocka_unit_test(built_in_models_have_their_engines_sizes_and_a_stable_text),
        cmocka_unit_test(flags_override_parts_of_a_model),
        cmocka_unit_test(files_as_people_save_them_give_the_same_model),
        cmocka_unit_test(bad_models_are_refused_with_line_and_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
