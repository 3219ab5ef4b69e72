/* Which files may be replaced, and what becomes of a killed writer's. */
#include "base/destination.h"
#include "base/number.h"
#include "base/system/files.h"
#include "support/support.h"
#include <string.h>
#include <unistd.h>

static const ff_overwrite by_default = {0};

static const char *users_file(const char *name, const char *text) {
    const char *path = scratch_file(name);
    assert_ok(ff_file_write(path, text, strlen(text)));
    return path;
}

static void a_users_file_needs_force(void **state) {
    (void)state;
    assert_ok(ff_destination_check(scratch_file("new.dat"), by_default));
    const char *path = users_file("mine.dat", "weights written by flipforge");
    assert_fails(ff_destination_check(path, by_default), "--force");
    assert_ok(ff_destination_check(path, (ff_overwrite){.force = true}));
}

static void a_mark_in_the_text_lets_a_copy_be_replaced(void **state) {
    (void)state;
    assert_ok(ff_destination_check(users_file("copy.c", "/* " FF_MARK " */"), by_default));
    assert_ok(ff_destination_check(users_file("copy.ffw", "\211FFW\r\n\032\n"), by_default));
}

static void an_export_is_replaced_until_something_else_writes_to_it(void **state) {
    (void)state;
    if (!ff_file_attribute_set(users_file("probe", ""), "user.probe", "1", 1)) skip();
    const char *path = scratch_file("eval.dat");
    assert_ok(ff_export_write(path, "ours", 4));
    assert_ok(ff_destination_check(path, by_default));
    FILE *stream = fopen(path, "w");
    fputs("the user's", stream);
    fclose(stream);
    assert_fails(ff_destination_check(path, by_default), "--force");
}

static void an_input_is_never_replaced_under_any_name(void **state) {
    (void)state;
    const char *input = users_file("input.c", FF_MARK);
    const char *alias = scratch_file("alias.c");
    assert_int_equal(symlink(input, alias), 0);
    const ff_overwrite rule = {
        .force = true, .inputs = (const char *[]){NULL, alias}, .input_count = 2};
    assert_fails(ff_destination_check(input, rule), "is an input");
}

static void only_marked_files_are_replaced_in_an_input_folder(void **state) {
    (void)state;
    const char *folder = scratch_file("match");
    const ff_overwrite rule = {.force = true, .inputs = &folder, .input_count = 1};
    assert_fails(ff_destination_check(users_file("match/match.state", ""), rule), "of the input");
    assert_ok(ff_destination_check(users_file("match/report.html", FF_MARK), rule));
    assert_ok(ff_destination_check(users_file("match-2/match.state", ""), rule));
}

static void a_writer_removes_only_what_a_dead_writer_of_its_file_left(void **state) {
    (void)state;
    ff_atomic_file living;
    assert_ok(ff_atomic_open(&living, scratch_file("w.h5")));
    const char *dead = users_file(".w.h5.01a2b3.tmp", "");
    const char *for_another = users_file(".v.h5.01a2b3.tmp", "");
    const char *the_users = users_file(".w.h5.backup.tmp", "");
    users_file("w.h5", "");
    assert_false(ff_path_exists(dead));
    assert_true(ff_path_exists(for_another));
    assert_true(ff_path_exists(the_users));
    assert_ok(ff_atomic_commit(&living));
}

static void a_size_without_a_unit_is_bytes(void **state) {
    (void)state;
    uint64_t size = 0;
    assert_ok(ff_parse_bytes("--max-size", "100000", 1, 1ULL << 40, &size));
    assert_int_equal(size, 100000);
    assert_fails(ff_parse_bytes("--memory", "500", 1 << 20, 1ULL << 40, &size), "mean 500M?");
    assert_fails(ff_parse_bytes("--max-size", "256", 1 << 10, 1ULL << 40, &size), "mean 256K?");
    assert_fails(ff_parse_bytes("--memory", "2X", 1 << 20, 1ULL << 40, &size), "from 1M to 1T");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_users_file_needs_force),
        cmocka_unit_test(a_mark_in_the_text_lets_a_copy_be_replaced),
        cmocka_unit_test(an_export_is_replaced_until_something_else_writes_to_it),
        cmocka_unit_test(an_input_is_never_replaced_under_any_name),
        cmocka_unit_test(only_marked_files_are_replaced_in_an_input_folder),
        cmocka_unit_test(a_writer_removes_only_what_a_dead_writer_of_its_file_left),
        cmocka_unit_test(a_size_without_a_unit_is_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
