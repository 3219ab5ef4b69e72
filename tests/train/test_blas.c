#include "support/support.h"
#include "train/blas.h"
#include <stdio.h>
#include <string.h>

enum { NOTE_SIZE = 512 };

/* Stands in for the library's own, so that one build can pose as each of the three. */
static int build;

int openblas_get_parallel(void) {
    return build;
}

static void keep_note(void *note, const char *line) {
    snprintf(note, NOTE_SIZE, "%s", line);
}

static const char *warning_of(int posing_as, int threads) {
    static char note[NOTE_SIZE];
    *note = '\0';
    build = posing_as;
    ff_blas_warn(threads, &(ff_progress){.note = keep_note, .context = note});
    return note;
}

static void a_build_that_threads_cannot_share_is_named_with_the_remedy(void **state) {
    (void)state;
    assert_non_null(strstr(warning_of(OPENBLAS_SEQUENTIAL, 4), "serial build"));
    assert_int_equal(ff_blas_threads(4), 1);
    assert_non_null(strstr(warning_of(OPENBLAS_OPENMP, 4), "OpenMP build"));
    assert_non_null(strstr(warning_of(OPENBLAS_OPENMP, 4), "install its pthread build"));
    assert_int_equal(ff_blas_threads(4), 1);
}

static void nothing_is_said_where_nothing_is_lost(void **state) {
    (void)state;
    assert_string_equal(warning_of(OPENBLAS_SEQUENTIAL, 1), "");
    assert_string_equal(warning_of(OPENBLAS_THREAD, 4), "");
    assert_int_equal(ff_blas_threads(4), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_that_threads_cannot_share_is_named_with_the_remedy),
        cmocka_unit_test(nothing_is_said_where_nothing_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
