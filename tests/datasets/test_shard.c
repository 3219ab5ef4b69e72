#include "base/file.h"
#include "datasets/dataset.h"
#include "datasets/shard.h"
#include "support/support.h"
#include <math.h>
#include <stdlib.h>

/* HDF5 itself leaks when it rejects a damaged object header. */
// NOLINTNEXTLINE(bugprone-reserved-identifier): the leak checker looks for this name
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libhdf5";
}

/* Games of 10 rows, the last of which has no label. */
static ff_position *make_rows(size_t count) {
    ff_position *rows = calloc(count + 1, sizeof *rows);
    assert_non_null(rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (ff_position){.board = i < 100 ? random_board(i, 30) : rows[i % 97].board,
                                .game = 1000 - i / 10,
                                .label = i % 10 == 9 ? NAN : (float)(i % 100) / 2 - 25,
                                .score = (float)(i % 7),
                                .depth = (uint8_t)(i % 5),
                                .move = (uint8_t)(i % 66),
                                .flags = (uint8_t)(i % 8),
                                .result = (int8_t)(i % 129 - 64)};
    return rows;
}

static void rows_come_back_with_one_hash_however_stored(void **state) {
    (void)state;
    const size_t counts[] = {0, 1, 16384, 40001};
    for (size_t c = 0; c < 4; c++) {
        ff_position *rows = make_rows(counts[c]);
        ff_positions read = {0};
        uint64_t hashes[3], again = 0;
        for (int way = 0; way < 3; way++) {
            const ff_shard_origin origin = {.uncompressed = way == 1, .plain_boards = way == 2};
            const char *path = scratch_file("rows.h5");
            assert_ok(ff_shard_write(path, rows, counts[c], &origin, &hashes[way]));
            assert_ok(ff_shard_read(path, &read, &again));
            assert_true(again == hashes[way] && again == hashes[0]);
        }
        assert_int_equal(read.count, 3 * counts[c]);
        for (size_t i = 0; i < 3 * counts[c]; i++)
            assert_memory_equal(&read.rows[i % 3 * counts[c] + i / 3], &rows[i / 3],
                                offsetof(ff_position, result) + 1);
        free(rows), free(read.rows);
    }
}

static void damage_is_named_or_harmless(void **state) {
    (void)state;
    ff_position *rows = make_rows(20000);
    const char *path = scratch_file("damaged.h5");
    uint64_t hash = 0, again = 0;
    assert_ok(ff_shard_write(path, rows, 20000, NULL, &hash));
    char *bytes = NULL;
    size_t size = 0, named = 0;
    assert_ok(ff_file_read(path, 1 << 24, &bytes, &size));
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    for (size_t at = 0; at < size; at += at < 4000 ? 29 : size / 60) {
        for (int flipped = 1; flipped >= 0; flipped--) {
            fseek(file, (long)at, SEEK_SET);
            fputc(bytes[at] ^ flipped << at % 8, file);
            fflush(file);
            if (!flipped) break;
            ff_positions read = {0};
            ff_error *error = ff_shard_read(path, &read, &again);
            named += error != NULL;
            if (error) assert_fails(error, "damaged.h5");
            if (error ? read.count != 0 : again != hash) fail_msg("byte %zu", at);
            free(read.rows);
        }
    }
    assert_true(named > 100);
    fclose(file);
    assert_ok(ff_file_write(path, bytes, size - 1));
    assert_fails(ff_shard_read(path, &(ff_positions){0}, NULL), "truncated");
    free(bytes), free(rows);
}

static void a_dataset_numbers_games_across_files_and_rewinds(void **state) {
    (void)state;
    ff_position *rows = make_rows(10);
    assert_ok(ff_shard_write(scratch_file("set/2.h5"), rows, 10, NULL, NULL));
    assert_ok(ff_shard_write(scratch_file("set/10/a.h5"), rows, 4, NULL, NULL));
    assert_ok(ff_file_write(scratch_file("set/.3.h5.123456.tmp"), "half", 4));
    assert_ok(ff_file_write(scratch_file("game.txt"), "e6f4e3f6g5d6e7f5c5", 18));
    const char *paths[] = {scratch_file("set"), scratch_file("game.txt")};
    ff_dataset *dataset = NULL;
    assert_ok(ff_dataset_open(paths, 2, NULL, &dataset));
    for (size_t capacity = 1; capacity <= 10; capacity += 3) {
        size_t per_game[3] = {0};
        for (size_t count = 1; count;) {
            assert_ok(ff_dataset_read(dataset, rows, capacity, &count));
            for (size_t i = 0; i < count; i++) per_game[rows[i].game % 3]++;
        }
        assert_memory_equal(per_game, ((size_t[]){9, 4, 9}), sizeof per_game);
        assert_ok(ff_dataset_rewind(dataset));
    }
    ff_dataset_close(dataset);
    free(rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_back_with_one_hash_however_stored),
        cmocka_unit_test(damage_is_named_or_harmless),
        cmocka_unit_test(a_dataset_numbers_games_across_files_and_rewinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
