#include "base/file.h"
#include "base/text/text.h"
#include "support/support.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* Joins the lines with '|'. */
static ff_error *read_all(const void *data, size_t size, char *joined) {
    ff_text *text = NULL;
    assert_ok(ff_text_open_memory("sample", data, size, &text));
    ff_error *error = NULL;
    *joined = '\0';
    for (char *line = NULL; !(error = ff_text_line(text, &line)) && line;)
        joined += sprintf(joined, "%.40s|", line);
    ff_text_close(text);
    return error;
}

#define EXPECT_LINES(literal, expected)                                                            \
    do {                                                                                           \
        char joined[256];                                                                          \
        assert_ok(read_all(literal, sizeof(literal) - 1, joined));                                 \
        assert_string_equal(joined, expected);                                                     \
    } while (0)

static void all_line_endings_give_the_same_lines(void **state) {
    (void)state;
    EXPECT_LINES("one\n\ntwo\n", "one||two|");
    EXPECT_LINES("one\r\n\r\ntwo", "one||two|");
    EXPECT_LINES("one\r\rtwo\r\32", "one||two|");
    EXPECT_LINES("\xef\xbb\xbfone\n\xef\xbb\xbftwo", "one|two|");
    EXPECT_LINES("", "");
}

static void utf16_becomes_utf8(void **state) {
    (void)state;
    EXPECT_LINES("\xff\xfeo\0\xe9\0\r\0\n\0\x3d\xd8\x00\xde", "o\u00e9|\U0001f600|");
    EXPECT_LINES("\xfe\xff\0o\x20\xac\0\n", "o\u20ac|");
    assert_fails(read_all("o\0k\0", 4, (char[16]){0}), "UTF-16 needs a byte-order mark");
}

static void gzip_members_are_joined_and_a_cut_is_named(void **state) {
    (void)state;
    const char *path = scratch_file("lines.gz");
    for (int member = 0; member < 2; member++) {
        gzFile file = gzopen(path, "ab");
        gzputs(file, member ? "two\n" : "one\r\n");
        assert_int_equal(gzclose(file), Z_OK);
    }
    char *data = NULL, joined[256];
    size_t size = 0;
    assert_ok(ff_file_read(path, 1000, &data, &size));
    assert_ok(read_all(data, size, joined));
    assert_string_equal(joined, "one|two|");
    assert_fails(read_all(data, size - 3, joined), "cut short");
    data[size - 6] ^= 1;
    assert_fails(read_all(data, size, joined), "damaged gzip");
    free(data);
}

static void binary_and_endless_lines_are_refused(void **state) {
    (void)state;
    char joined[256];
    assert_fails(read_all("one\ntw\0o", 8, joined), "sample, line 2: this is not text");
    char *endless = malloc(FF_TEXT_LINE_MAX + 1);
    assert_non_null(endless);
    memset(endless, 'x', FF_TEXT_LINE_MAX + 1);
    assert_ok(read_all(endless, FF_TEXT_LINE_MAX, joined));
    assert_fails(read_all(endless, FF_TEXT_LINE_MAX + 1, joined), "longer than 16 MB");
    free(endless);
}

static void a_pipe_gives_its_line_while_still_open(void **state) {
    (void)state;
    int ends[2];
    char path[32], *line = NULL;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "f5\n", 3), 3);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    ff_text *text = NULL;
    assert_ok(ff_text_open(path, &text));
    assert_ok(ff_text_line(text, &line));
    assert_string_equal(line, "f5");
    ff_text_close(text);
    close(ends[0]);
    close(ends[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_line_endings_give_the_same_lines),
        cmocka_unit_test(utf16_becomes_utf8),
        cmocka_unit_test(gzip_members_are_joined_and_a_cut_is_named),
        cmocka_unit_test(binary_and_endless_lines_are_refused),
        cmocka_unit_test(a_pipe_gives_its_line_while_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
