#include "base/file.h"
#include "book/formats.h"
#include "book/frontier.h"
#include "book/graph.h"
#include "book/grow.h"
#include "search/search.h"
#include "support/random_weights.h"
#include <unistd.h>

enum { F5 = 37, D6 = 43, F6 = 45, F4 = 29, ENDGAMES = 12 };

static ff_book_entry with_leaf(ff_board board, int move, int discs) {
    ff_book_entry entry = ff_book_bare_entry(board, discs * FF_DISC, 1);
    entry.leaf_move = (uint8_t)move;
    entry.leaf_score = entry.value;
    return entry;
}

static void add(ff_book *book, ff_book_entry entry) {
    ff_book_additions additions = {0};
    assert_ok(ff_book_additions_push(&additions, entry));
    assert_ok(ff_book_merge(book, &additions));
}

static ff_board after_f5(int reply) {
    const ff_board board = ff_board_play(FF_START, F5);
    return reply == FF_NO_MOVE ? board : ff_board_play(board, reply);
}

static int first_move(ff_board board) {
    return __builtin_ctzll(ff_board_moves(board));
}

/* After f5, White has the links d6 (+1) and f6 (0), and the leaf f4 (-6). */
static ff_book small_book(void) {
    ff_book book = {0};
    add(&book, ff_book_bare_entry(FF_START, 0, 1));
    add(&book, with_leaf(after_f5(FF_NO_MOVE), F4, -6));
    add(&book, with_leaf(after_f5(D6), first_move(after_f5(D6)), -1));
    add(&book, with_leaf(after_f5(F6), first_move(after_f5(F6)), 0));
    assert_ok(ff_book_back_up(&book, NULL));
    return book;
}

/* Every position that can follow some endgames, with their passes and their ends. The searches are
 * of depth 1 with random weights, so only minimax can make the values right. */
static ff_book endgame_book(void) {
    ff_openings openings = {0};
    for (uint64_t seed = 0; seed < ENDGAMES; seed++) {
        const ff_game game = ff_game_from(random_board(seed, 5), FF_BLACK);
        assert_ok(ff_openings_add(&openings, &game));
    }
    ff_weights *weights = random_weights(SMALL_SET, 0, 1);
    const ff_grow_settings settings = {.path = scratch_file("endgames.h5"),
                                       .weights = weights,
                                       .depth = 1,
                                       .max_plies = FF_SQUARES,
                                       .spread = FF_SQUARES,
                                       .openings = &openings};
    ff_cluster cluster = ff_cluster_alone(2);
    ff_grow_report report;
    assert_ok(ff_book_grow(&settings, &cluster, NULL, &report));
    assert_true(report.complete);
    ff_weights_free(weights);
    ff_openings_free(&openings);
    ff_book book;
    assert_ok(ff_book_open(settings.path, &book));
    return book;
}

static void moves_follow_the_board_through_every_symmetry(void **state) {
    (void)state;
    ff_book book = small_book();
    const int moves[] = {D6, F6, F4};
    const int discs[] = {1, 0, -6};
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        ff_book_moves known;
        ff_book_lookup(&book, ff_board_transform(after_f5(FF_NO_MOVE), symmetry), &known);
        assert_int_equal(known.count, 3);
        for (int i = 0; i < 3; i++) {
            assert_int_equal(known.moves[i].move, ff_transform_square(moves[i], symmetry));
            assert_int_equal(known.moves[i].score, discs[i] * FF_DISC);
            assert_int_equal(known.moves[i].link != NULL, moves[i] != F4);
        }
    }
    assert_int_equal(ff_book_find(&book, FF_START)->value, -FF_DISC);
    assert_null(ff_book_find(&book, after_f5(F4)));
    assert_null(ff_book_find(NULL, FF_START));
    ff_book_free(&book);
}

static uint64_t chosen_squares(const ff_book *book, ff_board board, int loss) {
    uint64_t squares = 0;
    ff_random random = ff_random_stream(1, 0);
    ff_book_move move;
    for (int i = 0; i < 100 && ff_book_choose(book, board, loss, &random, &move); i++)
        squares |= (uint64_t)1 << move.move;
    return squares;
}

static void a_choice_stays_within_the_loss(void **state) {
    (void)state;
    ff_book book = small_book();
    const ff_board board = after_f5(FF_NO_MOVE);
    assert_int_equal(chosen_squares(&book, board, FF_DISC - 1), 1ULL << D6);
    assert_int_equal(chosen_squares(&book, board, FF_DISC), 1ULL << D6 | 1ULL << F6);
    assert_int_equal(chosen_squares(&book, board, 7 * FF_DISC), ff_board_moves(board));
    assert_int_equal(chosen_squares(&book, FF_START, 0), ff_board_moves(FF_START));
    assert_int_equal(chosen_squares(&book, after_f5(F4), 0), 0);
    ff_book_free(&book);
}

static void a_refuted_leaf_is_not_played_before_the_next_is_known(void **state) {
    (void)state;
    ff_book book = {0};
    add(&book, with_leaf(after_f5(FF_NO_MOVE), F4, 0));
    assert_int_equal(chosen_squares(&book, after_f5(FF_NO_MOVE), 0), 1ULL << F4);
    add(&book, with_leaf(after_f5(F4), first_move(after_f5(F4)), 6));
    assert_ok(ff_book_back_up(&book, NULL));
    assert_int_equal(chosen_squares(&book, after_f5(FF_NO_MOVE), 0), 0);
    ff_book_free(&book);
}

static void the_likeliest_leaf_comes_first(void **state) {
    (void)state;
    ff_book book = small_book();
    ff_game start = ff_game_from(FF_START, FF_BLACK);
    const ff_frontier_settings settings = {
        .openings = &(ff_openings){.games = &start, .count = 1}, .spread = 1, .max_plies = 9};
    ff_frontier_item *items = NULL;
    size_t count = 0;
    assert_ok(ff_book_frontier(&book, &settings, &items, &count));
    assert_int_equal(count, 3);
    const int replies[] = {D6, F6, FF_NO_MOVE};
    for (size_t i = 0; i < FF_COUNT(replies); i++) {
        assert_ptr_equal(&book.entries[items[i].index], ff_book_find(&book, after_f5(replies[i])));
        assert_int_equal(items[i].need, FF_EXPAND_LEAF);
    }
    free(items);
    ff_book_free(&book);
}

static void a_complete_book_has_the_solvers_values(void **state) {
    (void)state;
    ff_book book = endgame_book();
    ff_search *search = NULL;
    assert_ok(ff_search_new(NULL, 14, 1, &search));
    int passes = 0;
    for (const ff_book_entry *entry = book.entries; entry < book.entries + book.count; entry++) {
        int best = 0;
        assert_int_equal(entry->value, ff_search_solve(search, entry->board, &best) * FF_DISC);
        ff_book_move move = {.move = FF_NO_MOVE};
        assert_int_equal(ff_book_choose(&book, entry->board, 0, NULL, &move), best != FF_NO_MOVE);
        assert_int_equal(move.move == FF_PASS, best == FF_PASS);
        passes += best == FF_PASS;
    }
    assert_true(passes > ENDGAMES);
    ff_search_free(search);
    ff_book_free(&book);
}

static void assert_same_moves(const ff_book *book, const ff_book *copy) {
    for (const ff_book_entry *entry = book->entries; entry < book->entries + book->count; entry++) {
        ff_book_moves known;
        ff_book_moves copied;
        ff_book_lookup(book, entry->board, &known);
        ff_book_lookup(copy, entry->board, &copied);
        assert_int_equal(copied.count, known.count);
        for (int i = 0; i < known.count; i++) {
            assert_int_equal(copied.moves[i].move, known.moves[i].move);
            assert_int_equal(copied.moves[i].score, known.moves[i].score);
        }
    }
}

static void the_peers_files_keep_every_move(void **state) {
    (void)state;
    ff_book (*const makers[])(void) = {small_book, endgame_book};
    for (size_t i = 0; i < FF_COUNT(makers); i++)
        for (ff_book_format format = FF_BOOK_EDAX; format <= FF_BOOK_EGAROUCID; format++) {
            const char *path = scratch_file("exported");
            ff_book book = makers[i]();
            assert_ok(ff_book_export(&book, format, path));
            ff_book_free(&book);
            book = makers[i]();
            ff_book copy;
            assert_ok(ff_book_open(path, &copy));
            assert_same_moves(&book, &copy);
            ff_book_free(&copy);
            ff_book_free(&book);
        }
}

static void the_flat_form_is_whole_or_refused(void **state) {
    (void)state;
    ff_book book = small_book();
    void *data = NULL;
    size_t size = 0;
    assert_ok(ff_book_flatten(&book, &data, &size));
    const char *path = scratch_file("flat");
    assert_ok(ff_file_write(path, data, size));
    ff_book copy;
    assert_ok(ff_book_load_flat(path, &copy));
    assert_int_equal(copy.count, book.count);
    assert_memory_equal(copy.entries, book.entries, book.count * sizeof *book.entries);
    ff_book_free(&copy);
    assert_int_equal(truncate(path, (off_t)size - 1), 0);
    assert_fails(ff_book_load_flat(path, &copy), "damaged");
    for (size_t at = 0; at < size; at++) {
        assert_fails(ff_book_read_flat(data, at, &copy), "book");
        ((uint8_t *)data)[at] ^= 1;
        assert_fails(ff_book_read_flat(data, size, &copy), "book");
        ((uint8_t *)data)[at] ^= 1;
    }
    assert_ok(ff_book_read_flat(data, size, &copy));
    assert_int_equal(ff_book_hash(&copy), ff_book_hash(&book));
    ff_book_free(&copy);
    free(data);
    ff_book_free(&book);
}

static void a_file_with_impossible_entries_is_refused(void **state) {
    (void)state;
    const char *const causes[] = {"illegal move", "beyond 64 discs", "repeated", "one square"};
    for (size_t fault = 0; fault < FF_COUNT(causes); fault++) {
        ff_book book = small_book();
        ff_book_entry *entry = &book.entries[1];
        if (fault == 0) entry->leaf_move = 0;
        if (fault == 1) entry->value = FF_MAX_SCORE + 1;
        if (fault == 2) *entry = entry[-1];
        if (fault == 3) entry->board.opponent |= entry->board.mover;
        const char *path = scratch_file("impossible.h5");
        assert_ok(ff_book_save(path, &book, &(ff_book_history){0}));
        ff_book_free(&book);
        assert_fails(ff_book_open(path, &book), causes[fault]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_follow_the_board_through_every_symmetry),
        cmocka_unit_test(a_choice_stays_within_the_loss),
        cmocka_unit_test(a_refuted_leaf_is_not_played_before_the_next_is_known),
        cmocka_unit_test(the_likeliest_leaf_comes_first),
        cmocka_unit_test(a_complete_book_has_the_solvers_values),
        cmocka_unit_test(the_peers_files_keep_every_move),
        cmocka_unit_test(the_flat_form_is_whole_or_refused),
        cmocka_unit_test(a_file_with_impossible_entries_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
