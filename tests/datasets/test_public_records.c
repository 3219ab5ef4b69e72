/* Check values of the public archives. */
#include "base/isa.h"
#include "core/notation.h"
#include "datasets/dataset.h"
#include "support/support.h"
#include <math.h>
#include <stdio.h>

static ff_dataset *open_public(const char *name) {
    ff_dataset *records = NULL;
    assert_ok(ff_dataset_open((const char *[]){shared_file(name)}, 1, NULL, &records));
    return records;
}

static const ff_record *next(ff_dataset *records) {
    const ff_record *record = NULL;
    assert_ok(ff_dataset_next_record(records, &record));
    return record;
}

typedef struct {
    int games, moves, black_wins, white_wins, draws, with_pass, black_discs, solved_discs;
} year_sums;

static void add_game(const ff_record *record, year_sums *sums, int *exact_rows) {
    /* Replayed again by core, apart from the reader's kernel. */
    const ff_game plain = ff_game_prefix(&record->game, record->game.count);
    assert_true(ff_board_is_over(plain.board));
    assert_int_equal(ff_game_black_margin(&plain), record->result);
    ff_position rows[FF_RECORD_ROWS];
    const int count = (int)ff_record_rows(record, rows);
    for (int i = 0; i < count; i++) {
        const float sign = rows[i].flags & FF_WHITE_TO_MOVE ? -1 : 1;
        const bool exact = rows[i].flags & FF_EXACT;
        assert_true(sign * rows[i].label == (exact ? record->known.score : (float)record->result));
        assert_true(!exact || ff_board_empties(rows[i].board) == 24);
        *exact_rows += exact;
    }
    sums->games++;
    sums->moves += count;
    sums->black_wins += record->result > 0;
    sums->white_wins += record->result < 0;
    sums->draws += record->result == 0;
    sums->with_pass += record->game.count > count;
    sums->black_discs += 32 + record->result / 2;
    sums->solved_discs += 32 + (int)record->known.score / 2;
}

static void wthor_games_replay_to_their_recorded_scores(void **state) {
    (void)state;
    static const year_sums expected[] = {{5575, 334019, 2489, 2726, 360, 2999, 177576, 179652},
                                         {5423, 324877, 2391, 2644, 388, 3037, 172456, 175240},
                                         {3858, 231034, 1602, 2028, 228, 2111, 122914, 124131},
                                         {9113, 546405, 3222, 3538, 2353, 4413, 290156, 292184},
                                         {4199, 251430, 2098, 1989, 112, 2621, 136681, 138243}};
    int exact_rows = 0;
    for (int year = 0; year < 5; year++) {
        char name[32];
        snprintf(name, sizeof name, "wthor/WTH_%d.wtb", 2001 + year);
        ff_dataset *records = open_public(name);
        year_sums sums = {0};
        for (const ff_record *record; (record = next(records));)
            add_game(record, &sums, &exact_rows);
        ff_dataset_close(records);
        assert_memory_equal(&sums, &expected[year], sizeof sums);
    }
    assert_int_equal(exact_rows, 28163); /* the games of more than 36 moves */
}

static void assert_same_game(const ff_record *a, const ff_record *b) {
    assert_true(a && b);
    if (!a || !b) return;
    assert_true(a->result == b->result && a->game.count == b->game.count);
    assert_memory_equal(a->game.moves, b->game.moves, (size_t)a->game.count);
    assert_true(ff_board_equal(a->game.board, b->game.board) && a->game.colour == b->game.colour);
}

static void pgn_equals_wthor_on_every_instruction_set(void **state) {
    (void)state;
    for (int isa = 0; isa < FF_ISA_COUNT && ff_isa_supported((ff_isa)isa); isa++) {
        ff_isa_select((ff_isa)isa);
        ff_dataset *pgn = open_public("pgn/WTH_2003.pgn"), *wtb = open_public("wthor/WTH_2003.wtb");
        for (int game = 0; game < 3858; game++) assert_same_game(next(pgn), next(wtb));
        assert_true(!next(pgn) && !next(wtb));
        ff_dataset_close(pgn);
        ff_dataset_close(wtb);
    }
}

static void known_games_of_2001_are_read(void **state) {
    (void)state;
    ff_dataset *wtb = open_public("wthor/WTH_2001.wtb"), *sgf = open_public("sgf/edax-export.sgf");
    char text[FF_TRANSCRIPT_TEXT];
    for (int game = 0; game <= 1388; game++) {
        const ff_record *record = next(wtb);
        if (game == 8) assert_same_game(record, next(sgf));
        ff_game_format(&record->game, text);
    }
    assert_string_equal(text, "f5d6c5f6e7f4g5e6e3");
    ff_dataset_close(wtb);
    ff_dataset_close(sgf);
}

static void each_archive_has_its_count(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint64_t records, other;
        int fewest, most; /* empties at the start */
    } files[] = {
        {"ggf/TestGames.ggf", 12, 0, 60, 60},    {"ggf/mixed-types.ggf", 2, 1, 40, 60},
        {"ggf/synchro-match.ggf", 2, 0, 40, 59}, {"xot/openingslarge.txt", 10784, 0, 60, 60},
        {"ffo/fforum-1-19.obf", 19, 0, 14, 16},  {"ffo/fforum-20-39.obf", 20, 0, 6, 26},
        {"ffo/fforum-40-59.obf", 20, 0, 20, 34}, {"ffo/fforum-60-79.obf", 20, 0, 24, 36}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        ff_dataset *records = open_public(files[i].name);
        uint64_t count = 0;
        for (const ff_record *record; (record = next(records)); count++) {
            assert_in_range(ff_board_empties(record->game.start), files[i].fewest, files[i].most);
            assert_int_equal(record->result != FF_NO_RESULT, files[i].name[0] == 'g');
        }
        assert_int_equal(count, files[i].records);
        assert_int_equal(ff_dataset_count(records).other_games, files[i].other);
        ff_dataset_close(records);
    }
}

static void expect_problem(const char *name, const char *move, float score) {
    ff_dataset *records = open_public(name);
    ff_position rows[FF_RECORD_ROWS];
    assert_int_equal(ff_record_rows(next(records), rows), 1);
    assert_string_equal(ff_move_name(rows[0].move), move);
    assert_true(rows[0].label == score && rows[0].flags & FF_EXACT && isnan(rows[0].score));
    ff_dataset_close(records);
}

static void ffo_problems_carry_their_best_move_and_score(void **state) {
    (void)state;
    expect_problem("ffo/fforum-1-19.obf", "g8", 18);
    expect_problem("ffo/fforum-40-59.obf", "a2", 38);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wthor_games_replay_to_their_recorded_scores),
        cmocka_unit_test(pgn_equals_wthor_on_every_instruction_set),
        cmocka_unit_test(known_games_of_2001_are_read),
        cmocka_unit_test(each_archive_has_its_count),
        cmocka_unit_test(ffo_problems_carry_their_best_move_and_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
