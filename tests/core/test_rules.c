#include "base/random.h"
#include "core/moves.h"
#include "core/notation.h"
#include "support/support.h"

/* The rules as a person would apply them, one square at a time. */
static uint64_t naive_flips(ff_board board, int square) {
    uint64_t flips = 0;
    for (int direction = 0; direction < 9; direction++) {
        const int dx = direction % 3 - 1, dy = direction / 3 - 1;
        uint64_t run = 0;
        for (int x = square % 8 + dx, y = square / 8 + dy; x >= 0 && x < 8 && y >= 0 && y < 8;
             x += dx, y += dy) {
            const uint64_t disc = ff_bit(8 * y + x);
            if (board.mover & disc) flips |= run;
            if (!(board.opponent & disc)) break;
            run |= disc;
        }
    }
    return flips;
}

/* Positions from games, and arbitrary ones with long runs. */
static ff_board any_board(unsigned seed) {
    if (seed % 2) return random_board(seed, (int)seed / 2 % 61);
    ff_random random = ff_random_stream(seed, 0);
    const uint64_t a = ff_random_next(&random), b = ff_random_next(&random);
    const uint64_t c = ff_random_next(&random), d = ff_random_next(&random);
    return (ff_board){a & b & ~c, ~(a & b) & (c | d | a)};
}

static void fast_rules_equal_naive_ones(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 10000; seed++) {
        const ff_board board = any_board(seed);
        uint64_t moves = 0;
        for (int square = 0; square < 64; square++) {
            if ((board.mover | board.opponent) & ff_bit(square)) continue;
            const uint64_t flips = naive_flips(board, square);
            if (ff_board_flips(board, square) != flips) fail_msg("seed %u, %d", seed, square);
            assert_int_equal(ff_board_is_legal(board, square), flips != 0);
            if (!flips) continue;
            moves |= ff_bit(square);
            const ff_board next = ff_board_play(board, square);
            assert_int_equal(next.mover, board.opponent & ~flips);
            assert_int_equal(next.opponent, board.mover | flips | ff_bit(square));
        }
        if (ff_board_moves(board) != moves) fail_msg("seed %u", seed);
    }
}

static void the_last_move_is_counted_without_being_played(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 20000; seed++) {
        const int square = (int)seed % 64;
        const uint64_t discs =
            (ff_mix(seed) & (seed & 64 ? ff_mix(~seed) : ~0ULL)) & ~ff_bit(square);
        const uint64_t flips = naive_flips((ff_board){discs, ~discs ^ ff_bit(square)}, square);
        assert_int_equal(ff_last_flip_count(discs, square), __builtin_popcountll(flips));
    }
}

static void the_eight_symmetries_move_b1_as_named(void **state) {
    (void)state;
    static const char *const images[] = {"b1", "g1", "b8", "g8", "a2", "h2", "a7", "h7"};
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        assert_string_equal(ff_move_name(ff_transform_square(1, symmetry)), images[symmetry]);
        assert_int_equal(ff_transform_square(FF_PASS, symmetry), FF_PASS);
    }
}

static void the_rules_commute_with_symmetry(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 2000; seed++) {
        const ff_board board = any_board(seed);
        for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
            const ff_board image = ff_board_transform(board, symmetry);
            assert_int_equal(ff_board_moves(image), ff_transform(ff_board_moves(board), symmetry));
            assert_true(ff_board_equal(ff_board_canonical(image), ff_board_canonical(board)));
        }
    }
}

static void a_pass_is_legal_only_when_forced(void **state) {
    (void)state;
    const ff_board stuck = {ff_bit(1), ff_bit(0)}, apart = {ff_bit(0), ff_bit(63)};
    assert_true(ff_board_is_legal(stuck, FF_PASS));
    assert_false(ff_board_is_over(stuck));
    assert_false(ff_board_is_legal(FF_START, FF_PASS));
    assert_false(ff_board_is_legal(apart, FF_PASS));
    assert_true(ff_board_is_over(apart));
    assert_false(ff_board_is_legal(FF_START, -1) || ff_board_is_legal(FF_START, FF_NO_MOVE));
}

static void empties_go_to_the_winner(void **state) {
    (void)state;
    assert_int_equal(ff_board_final_score((ff_board){7, ff_bit(63)}), 62);
    assert_int_equal(ff_board_final_score((ff_board){0, 7}), -64);
    assert_int_equal(ff_board_final_score((ff_board){1, ff_bit(63)}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_rules_equal_naive_ones),
        cmocka_unit_test(the_last_move_is_counted_without_being_played),
        cmocka_unit_test(the_eight_symmetries_move_b1_as_named),
        cmocka_unit_test(the_rules_commute_with_symmetry),
        cmocka_unit_test(a_pass_is_legal_only_when_forced),
        cmocka_unit_test(empties_go_to_the_winner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
