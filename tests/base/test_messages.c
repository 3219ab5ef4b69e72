#include "base/number.h"
#include "base/system/c_locale.h"
#include "base/threads.h"
#include "support/support.h"
#include <stdlib.h>
#include <string.h>

enum { TEXT_SIZE = 4096 };

static void assert_says(ff_error *error, size_t room, const char *expected) {
    char text[TEXT_SIZE];
    assert_string_equal(ff_error_text(error, text, room), expected);
    ff_error_free(error);
}

static void a_precision_cuts_no_character(void **state) {
    (void)state;
    const char *word = "aé石🙂"; /* characters of one, two, three and four bytes */
    const char *const kept[] = {"''",     "'a'",    "'a'",    "'aé'",   "'aé'",        "'aé'",
                                "'aé石'", "'aé石'", "'aé石'", "'aé石'", "'aé石🙂'"};
    for (int bytes = 0; bytes <= (int)strlen(word); bytes++)
        assert_says(FF_FAIL("'%.*s'", bytes, word), TEXT_SIZE, kept[bytes]);
}

static void the_end_of_a_buffer_cuts_no_character(void **state) {
    (void)state;
    assert_says(FF_WRAP(FF_FAIL("石石"), "a"), sizeof "a: 石石" - 1, "a: 石");
    ff_error *error = FF_FAIL("%*s", (int)sizeof error->message, "石");
    assert_int_equal(strlen(error->message), strspn(error->message, " "));
    ff_error_free(error);
}

/* Compiles a locale that has nothing but a decimal comma, and chooses it. */
static void choose_decimal_comma(void) {
    char command[TEXT_SIZE];
    snprintf(command, sizeof command,
             "printf 'LC_NUMERIC\\ndecimal_point \",\"\\ngrouping -1\\nEND LC_NUMERIC\\n' | "
             "localedef -c '%s' >/dev/null 2>&1",
             scratch_file("comma"));
    if (system(command) < 0) skip(); /* NOLINT(cert-env33-c): the command is our own */
    setenv("LOCPATH", scratch_file(""), 1);
    if (setlocale(LC_NUMERIC, "comma")) return;
    print_message("localedef is absent\n");
    skip();
}

static ff_error *print_a_half(void *texts, int thread) {
    snprintf(((char(*)[TEXT_SIZE])texts)[thread], TEXT_SIZE, "%g", 0.5);
    return NULL;
}

static void numbers_keep_their_point_in_any_locale(void **state) {
    (void)state;
    choose_decimal_comma();
    double real = 0;
    uint64_t bytes = 0;
    assert_ok(ff_parse_real("rate", "0.25", 0, 1, &real));
    assert_ok(ff_parse_bytes("size", "1.5K", 1, TEXT_SIZE, &bytes));
    assert_true(real == 0.25 && bytes == 1536);
    assert_fails(ff_parse_real("rate", "0,25", 0, 0.5, &real), "from 0 to 0.5,");
    char halves[2][TEXT_SIZE];
    assert_ok(ff_parallel(2, print_a_half, halves));
    assert_string_equal(halves[0], "0,5"); /* the host's own thread is left as it was */
    assert_string_equal(halves[1], "0.5");
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_precision_cuts_no_character),
                                       cmocka_unit_test(the_end_of_a_buffer_cuts_no_character),
                                       cmocka_unit_test(numbers_keep_their_point_in_any_locale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
