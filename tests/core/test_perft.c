#include "base/isa.h"
#include "base/memory.h"
#include "core/perft.h"
#include "support/support.h"

static uint64_t perft(ff_board board, int depth, int threads) {
    uint64_t leaves = 0;
    assert_ok(ff_perft(board, depth, threads, NULL, &leaves));
    return leaves;
}

static uint64_t plain_count(ff_board board, int depth) {
    if (depth == 0 || ff_board_is_over(board)) return 1;
    uint64_t leaves = 0;
    for (int move = 0; move <= FF_PASS; move++)
        if (ff_board_is_legal(board, move))
            leaves += plain_count(ff_board_play(board, move), depth - 1);
    return leaves;
}

static void counts_are_the_published_ones(void **state) {
    (void)state;
    static const uint64_t known[] = {1,    4,     12,     56,      244,      1396,
                                     8200, 55092, 390216, 3005288, 24571284, 212258800};
    for (int depth = 0; depth < (int)FF_COUNT(known); depth++)
        assert_int_equal(perft(FF_START, depth, 1 + depth % 3), known[depth]);
}

static void every_instruction_set_counts_passes_and_ends(void **state) {
    (void)state;
    const ff_isa best = ff_isa_current();
    for (unsigned seed = 0; seed < 120; seed++) {
        const ff_board board = random_board(seed, seed % 2 ? 7 : 14 + (int)seed % 40);
        const int depth = seed % 2 ? 1 + (int)seed / 2 % 11 : 3;
        const uint64_t expected = plain_count(board, depth);
        for (ff_isa isa = 0; isa < FF_ISA_COUNT; isa++) {
            if (!ff_isa_supported(isa)) continue;
            ff_isa_select(isa);
            if (perft(board, depth, 1) != expected) fail_msg("seed %u, %s", seed, ff_isa_name(isa));
        }
    }
    ff_isa_select(best);
}

static void the_reversi_start_places_four_discs(void **state) {
    (void)state;
    assert_int_equal(perft(FF_REVERSI_START, 2, 1), 12);
    assert_int_equal(perft(FF_REVERSI_START, 4, 1), 24);
    assert_int_equal(perft(FF_REVERSI_START, 8, 2), plain_count(FF_REVERSI_START, 8));
}

static void a_stopped_count_is_an_error(void **state) {
    (void)state;
    const atomic_bool stop = true;
    uint64_t leaves = 0;
    assert_fails(ff_perft(FF_START, 20, 2, &(ff_progress){.stop = &stop}, &leaves), "interrupted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_the_published_ones),
        cmocka_unit_test(every_instruction_set_counts_passes_and_ends),
        cmocka_unit_test(the_reversi_start_places_four_discs),
        cmocka_unit_test(a_stopped_count_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
