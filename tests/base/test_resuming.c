/* What long jobs resume by: the journal, the lock and the check for changed settings. */
#include "base/journal.h"
#include "base/json/changes.h"
#include "base/lock.h"
#include "support/support.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TEXT_SIZE = 1024 };

static int flock_failure; /* an errno value, or 0 */

/* Stands in for the C library's, to play a file system without locks. */
int flock(int descriptor, int operation) {
    if (!flock_failure) return (int)syscall(SYS_flock, descriptor, operation);
    errno = flock_failure;
    return -1;
}

static void keep_line(void *text, const char *line) {
    const size_t used = strlen(text);
    snprintf((char *)text + used, TEXT_SIZE - used, "%s|", line);
}

static ff_error *take_line(void *text, const char *line) {
    if (strcmp(line, "bad") == 0) return FF_FAIL("it is bad");
    keep_line(text, line);
    return NULL;
}

static void assert_lines(const char *path, const char *expected) {
    char text[TEXT_SIZE] = "";
    ff_journal_file journal;
    assert_ok(ff_journal_read(&journal, path, take_line, text));
    assert_string_equal(text, expected);
    assert_false(journal.has_tail);
}

static void a_journal_cut_anywhere_keeps_its_whole_lines(void **state) {
    (void)state;
    const char *path = scratch_file("cut"), whole[] = "one\ntwo\0\0\0\n";
    assert_lines(path, "");
    for (size_t size = strlen("one\n"); size < sizeof whole; size++) {
        assert_ok(ff_file_write(path, whole, size));
        ff_journal_file journal;
        assert_ok(ff_journal_read(&journal, path, take_line, (char[TEXT_SIZE]){0}));
        assert_int_equal(journal.lines, 1);
        assert_ok(ff_journal_add(&journal, "2"));
        assert_ok(ff_journal_add(&journal, "3"));
        assert_ok(ff_journal_flush(&journal));
        assert_lines(path, "one|2|3|");
    }
}

static void a_refused_line_stays_until_the_journal_is_written(void **state) {
    (void)state;
    const char *path = scratch_file("refused"), text[] = "one\nbad\nthree\n";
    assert_ok(ff_file_write(path, text, strlen(text)));
    ff_journal_file journal;
    for (int reading = 0; reading < 2; reading++)
        assert_fails(ff_journal_read(&journal, path, take_line, (char[TEXT_SIZE]){0}), "it is bad");
    assert_true(journal.damaged);
    assert_ok(ff_journal_flush(&journal));
    assert_lines(path, "one|");
    assert_ok(ff_journal_replace(&journal, "a\nb\n"));
    assert_ok(ff_journal_add(&journal, "c"));
    assert_int_equal(journal.lines, 3);
    assert_lines(path, "a|b|c|");
}

static void an_overlong_line_is_neither_written_nor_read(void **state) {
    (void)state;
    static char line[FF_JOURNAL_LINE_MAX + 1];
    memset(line, 'x', FF_JOURNAL_LINE_MAX);
    const char *path = scratch_file("long");
    ff_journal_file journal;
    assert_ok(ff_journal_read(&journal, path, take_line, NULL));
    assert_fails(ff_journal_add(&journal, line), "would be over");
    assert_ok(ff_file_write(path, line, FF_JOURNAL_LINE_MAX));
    assert_fails(ff_journal_read(&journal, path, take_line, NULL), "it is over");
}

static void a_lock_admits_one_job(void **state) {
    (void)state;
    const char *folder = scratch_file("");
    ff_lock first = {0}, second = {0};
    assert_ok(ff_lock_take(&first, folder, "lock", "run", NULL));
    assert_fails(ff_lock_take(&second, folder, "lock", "run", NULL), "in use by another run");
    ff_lock_release(&first);
    assert_ok(ff_lock_take(&second, folder, "lock", "run", NULL));
    ff_lock_release(&second);
}

static void a_file_system_without_locks_is_named_with_the_remedy(void **state) {
    (void)state;
    char notes[TEXT_SIZE] = "";
    const ff_progress progress = {.note = keep_line, .context = notes};
    ff_lock lock = {0};
    flock_failure = ENOSYS;
    assert_ok(ff_lock_take(&lock, scratch_file(""), "lock", "match", &progress));
    ff_lock_release(&lock);
    assert_non_null(strstr(notes, "has no flock, so a second match"));
    assert_non_null(strstr(notes, "use a local disk"));
    flock_failure = EIO;
    assert_fails(ff_lock_take(&lock, scratch_file(""), "lock", "match", NULL), "cannot lock");
    flock_failure = 0;
}

static void every_changed_setting_is_named(void **state) {
    (void)state;
    json_auto_t *saved = json_pack("{si ss so si}", "depth", 4, "start", "othello", "init",
                                   ff_file_setting("a.h5", 1), "unasked", 0);
    json_auto_t *same =
        json_pack("{si so sn}", "depth", 4, "init", ff_file_setting("moved.h5", 1), "newer");
    assert_ok(ff_refuse_changed_settings(saved, same, ""));
    json_auto_t *other = json_pack("{si ss so sf}", "depth", 6, "start", "othello", "init",
                                   ff_file_setting("a.h5", 2), "blend", 0.1);
    assert_fails(ff_refuse_changed_settings(saved, other, "start again"),
                 "depth was 4 and is now 6, init was a.h5 and is now a.h5 with other contents, "
                 "blend was not set and is now 0.1; start again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_journal_cut_anywhere_keeps_its_whole_lines),
        cmocka_unit_test(a_refused_line_stays_until_the_journal_is_written),
        cmocka_unit_test(an_overlong_line_is_neither_written_nor_read),
        cmocka_unit_test(a_lock_admits_one_job),
        cmocka_unit_test(a_file_system_without_locks_is_named_with_the_remedy),
        cmocka_unit_test(every_changed_setting_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
