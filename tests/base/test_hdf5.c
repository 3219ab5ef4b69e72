#include "base/file.h"
#include "base/hdf5/table.h"
#include "base/random.h"
#include "support/support.h"
#include <stdlib.h>
#include <string.h>

static ff_h5 *create(const char *path) {
    ff_h5 *file = NULL;
    assert_ok(ff_h5_create(path, "sample", 2, &file));
    return file;
}

static ff_h5 *commit_and_open(ff_h5 *file, const char *path) {
    assert_ok(ff_h5_commit(file));
    ff_h5_close(file);
    assert_ok(ff_h5_open(path, "sample", 2, &file));
    return file;
}

/* HDF5's own filters decode what we encode, so this checks shuffle, deflate and fletcher32. */
static void arrays_of_any_type_and_shape_come_back(void **state) {
    (void)state;
    const ff_h5_shape shapes[] = {FF_H5_SHAPE(0),        FF_H5_SHAPE(1),
                                  FF_H5_SHAPE(7),        FF_H5_SHAPE(50001),
                                  FF_H5_SHAPE(2, 20001), FF_H5_SHAPE(999, 3, 7)};
    static uint8_t written[8 * 50001], read[sizeof written];
    ff_random random = ff_random_stream(1, 0);
    for (int round = 0; round < 2 * 6 * (FF_H5_F64 + 1); round++) {
        const ff_h5_shape shape = shapes[round / 2 % 6];
        const ff_h5_type type = (ff_h5_type)(round / 12);
        size_t bytes = ff_h5_type_size(type);
        for (int i = 0; i < shape.rank; i++) bytes *= shape.size[i];
        const bool constant = round % 5 == 0;
        for (size_t i = 0; i < bytes; i++)
            written[i] = constant ? 0xff : (uint8_t)ff_random_next(&random);
        const char *path = scratch_file("arrays.h5");
        ff_h5 *file = create(path);
        assert_ok(ff_h5_write(file, "a/b/values", type, shape, written, round % 2));
        file = commit_and_open(file, path);
        assert_ok(ff_h5_read(file, "a/b/values", type, shape, read));
        if (memcmp(written, read, bytes) != 0) fail_msg("round %d", round);
        ff_h5_close(file);
    }
}

static void attributes_come_back_and_misfits_are_named(void **state) {
    (void)state;
    const char *path = scratch_file("attributes.h5");
    static char long_text[100000];
    memset(long_text, 'x', sizeof long_text - 1);
    const int32_t numbers[] = {1, 300};
    ff_h5 *file = create(path);
    assert_ok(ff_h5_set_text(file, "long", long_text));
    assert_ok(ff_h5_set_integer(file, "seed", UINT64_MAX));
    assert_ok(ff_h5_set_real(file, "rate", 0.1));
    assert_ok(ff_h5_write(file, "numbers", FF_H5_I32, FF_H5_SHAPE(2), numbers, true));
    file = commit_and_open(file, path);
    char *text = NULL;
    uint64_t seed = 0, wide[2];
    double rate = 0;
    assert_ok(ff_h5_get_text(file, "long", &text));
    assert_string_equal(text, long_text);
    free(text);
    assert_ok(ff_h5_get_integer(file, "seed", &seed));
    assert_ok(ff_h5_get_real(file, "rate", &rate));
    assert_true(seed == UINT64_MAX && rate == 0.1);
    ff_h5_table table;
    assert_ok(ff_h5_table_open(file, "absent", &table));
    assert_ok(ff_h5_column_read(&table, "numbers", FF_H5_U64, 1, 1, wide));
    assert_int_equal(wide[0], 300);
    assert_fails(ff_h5_read(file, "numbers", FF_H5_U8, FF_H5_SHAPE(2), wide), "does not fit");
    assert_fails(ff_h5_read(file, "numbers", FF_H5_I32, FF_H5_SHAPE(3), wide), "shape");
    assert_fails(ff_h5_read(file, "no/such", FF_H5_I32, FF_H5_SHAPE(2), wide), "missing");
    assert_fails(ff_h5_get_integer(file, "long", &seed), "not a whole number");
    ff_h5_close(file);
    assert_fails(ff_h5_open(path, "sample", 1, &file), "version 2, newer");
    assert_fails(ff_h5_open(path, "other", 2, &file), "is a sample file");
}

static void a_file_not_committed_leaves_the_old_one(void **state) {
    (void)state;
    const char *path = scratch_file("kept.h5");
    assert_ok(ff_file_write(path, "old", 3));
    ff_h5_close(create(path));
    char *data = NULL;
    size_t size = 0;
    assert_ok(ff_file_read(path, 100, &data, &size));
    assert_string_equal(data, "old");
    free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_of_any_type_and_shape_come_back),
        cmocka_unit_test(attributes_come_back_and_misfits_are_named),
        cmocka_unit_test(a_file_not_committed_leaves_the_old_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
