#include "learn/sources/teacher.h"
#include "support/support.h"
#include <stdlib.h>

/* Gives the mover the same lead in every position. */
static ff_weights *constant_weights(int discs) {
    ff_weights *weights = NULL;
    assert_ok(ff_weights_from_text("corner: a1\nmobility\ntables", &weights));
    const ff_feature_set *set = weights->set;
    const uint32_t first = ff_feature_set_find(set, FF_KIND_mobility)->offset;
    for (size_t ply = 0; ply < FF_PLIES; ply++)
        for (uint32_t counts = 0; counts < 32 * 32; counts++)
            weights->tables[ply * set->entries + first + counts] = (int16_t)(discs * FF_DISC);
    assert_int_equal(ff_evaluate(weights, FF_START), discs * FF_DISC);
    return weights;
}

/* Game 0 has no random opening, so its first example is about a first move. The copy scores 0, and
 * the teacher thinks that whoever answers that move leads. */
static ff_position first_example(bool after_reply) {
    ff_weights *source = constant_weights(3);
    ff_weights *copy = constant_weights(0);
    ff_teacher teacher = {.weights = source, .threads = 1, .after_reply = after_reply};
    const ff_source examples = ff_teacher_source(&teacher);
    ff_positions positions = {0};
    assert_ok(examples.fill(examples.context, copy, &(ff_round){.plan.games = 1}, &positions));
    assert_true(positions.count > 0);
    const ff_position first = positions.rows[0];
    free(positions.rows);
    ff_teacher_free(&teacher);
    ff_weights_free(copy);
    ff_weights_free(source);
    return first;
}

static void an_example_follows_a_move(void **state) {
    (void)state;
    const ff_position example = first_example(false);
    assert_int_equal(ff_ply(example.board), 1);
    assert_true(example.label > 0);
}

static void an_example_after_a_reply_is_labelled_for_the_other_side(void **state) {
    (void)state;
    const ff_position example = first_example(true);
    assert_int_equal(ff_ply(example.board), 2);
    assert_true(example.label < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_example_follows_a_move),
        cmocka_unit_test(an_example_after_a_reply_is_labelled_for_the_other_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
