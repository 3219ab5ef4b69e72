#include "examples.h"

enum { BOARDS = 300 };

static void keep_note(void *notes, const char *line) {
    snprintf((char *)notes + strlen(notes), 256, "%s\n", line);
}

/* The most by which a trainer's first weights differ from their parent's. It frees neither. */
static int largest_change(ff_trainer *trainer, const ff_weights *parent, char notes[4096]) {
    *notes = '\0';
    ff_trainer_inherit(trainer, parent, &(ff_progress){.note = keep_note, .context = notes});
    ff_weights *child = rounded(trainer, 1);
    int largest = 0;
    for (uint64_t seed = 0; seed < BOARDS; seed++) {
        const ff_board board = random_board(seed, 1 + (int)(seed % 59));
        const int change = abs(ff_evaluate(child, board) - ff_evaluate(parent, board));
        if (change > largest) largest = change;
    }
    ff_weights_free(child);
    return largest;
}

/* The small set, renamed, reordered and written for other corners, with one pattern grown. */
#define CHANGED_SET                                                                                \
    "nook: g7 h8 h7 g8\nrim: a8 a7 a6 a5 a4 a3 a2 a1\nhook: b2 c2 d2 d3 e3\nnew: c1 c2\n"          \
    "centre: c3 d4 e5 f6\nmobility\ndiscs\nfrontier\nplay: moves a1 b1\n"

static void a_larger_model_starts_with_its_parents_scores(void **state) {
    (void)state;
    static const struct {
        const char *had, *features, *has, *note;
    } cases[] = {
        {"linear", SMALL_SET, "linear", ""},
        {"sum 32", SMALL_SET, "sum 32", ""},
        {"linear", CHANGED_SET, "linear", "kept the tables of nook; rim; hook; centre; discs; mob"},
        {"sum 32", CHANGED_SET, "sum 32", "added the tables of new; play; frontier\n"},
        {"sum 32", SMALL_SET, "sum 80", "kept all 32 channels, and added 48\n"},
        {"sum 32\ngroups", CHANGED_SET, "sum 80\ngroups", "kept all 32 channels, and added 48\n"},
        {"sum 32\nphases 2", SMALL_SET, "sum 32\nphases 6", "each phase starts with the old rows"},
        {"sum 32", SMALL_SET, "sum 32\nproducts\ndense 64\ndense 48\nheads 2",
         "added the products"},
        {"sum 48\nproducts\ndense 16\ndense 16", SMALL_SET,
         "sum 64\nproducts\ndense 32\ndense 32\ndense 16", "kept all 2 dense layers, and added 1"}};
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_weights *parent = random_model_weights(SMALL_SET, cases[i].had, 2);
        ff_trainer *trainer = trainer_of(cases[i].features, cases[i].has);
        char notes[4096];
        assert_int_equal(largest_change(trainer, parent, notes), 0);
        if (!strstr(notes, cases[i].note) || (!*cases[i].note && *notes) ||
            strstr(notes, "dropped"))
            fail_msg("case %zu noted:\n%s", i, notes);
        ff_trainer_free(trainer);
        ff_weights_free(parent);
    }
}

static void what_does_not_fit_is_named(void **state) {
    (void)state;
    ff_weights *parent = random_weights(SMALL_SET, 64, 2);
    ff_trainer *trainer = trainer_of("corner: a1 b1 a2 b2\nmobility", "sum 32");
    char notes[4096];
    assert_true(largest_change(trainer, parent, notes) > 0);
    assert_string_equal(notes, "kept the tables of corner; mobility\n"
                               "dropped the tables of edge; hook; centre; discs\n"
                               "kept the first 32 of 64 channels, and dropped the rest\n");
    ff_trainer_free(trainer);
    ff_weights_free(parent);
}

static void an_engines_tables_are_projected_onto_the_basis(void **state) {
    (void)state;
    ff_weights *smooth = random_weights(SMALL_SET, 0, 2);
    ff_weights *parent = NULL;
    assert_ok(ff_weights_from_text(SMALL_SET "tables", &parent));
    memcpy(parent->tables, smooth->tables, ff_tensors_bytes(&parent->tensors));
    ff_trainer *trainer = trainer_of(SMALL_SET, "tables");
    char notes[4096];
    assert_true(largest_change(trainer, parent, notes) <= FF_DISC / 8);
    ff_trainer_free(trainer);
    ff_weights_free(parent);
    ff_weights_free(smooth);
}

static void new_channels_and_tables_learn(void **state) {
    (void)state;
    enum { ROWS = 4000 };
    ff_position *rows = examples(1, ROWS);
    ff_weights *parent = random_weights("corner: a1", 16, 2);
    ff_trainer *trainer = trainer_of("corner: a1\nmobility", "sum 32");
    ff_trainer_inherit(trainer, parent, NULL);
    const ff_pass pass = {.rate_begin = 1, .rate_end = 1, .threads = 1};
    assert_ok(ff_trainer_pass(trainer, rows, ROWS, &pass, NULL));
    ff_weights *child = rounded(trainer, 1);
    const ff_tensor *vectors = &child->tensors.items[0];
    int moved = 0;
    for (size_t i = parent->set->rows * 32; i < ff_tensor_count(vectors); i++)
        moved += i % 32 >= 16 && ff_tensor_at(vectors, i);
    assert_true(moved > 100);
    ff_weights_free(child);
    ff_trainer_free(trainer);
    ff_weights_free(parent);
    free(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_larger_model_starts_with_its_parents_scores),
        cmocka_unit_test(what_does_not_fit_is_named),
        cmocka_unit_test(an_engines_tables_are_projected_onto_the_basis),
        cmocka_unit_test(new_channels_and_tables_learn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
