#include "fuzz.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz_fail(const char *claim, const char *file, int line) {
    fprintf(stderr, "%s:%d: it is not so that %s\n", file, line, claim);
    abort();
}

bool succeeds(ff_error *error) {
    if (!error) return true;
    char text[4096];
    REQUIRE(*ff_error_text(error, text, sizeof text));
    ff_error_free(error);
    return false;
}

const char *as_file(const void *data, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0) file = memfd_create("input", MFD_CLOEXEC);
    REQUIRE(ftruncate(file, (off_t)size) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return path;
}

FILE *nowhere(void) {
    static FILE *stream;
    if (!stream) stream = fopen("/dev/null", "we");
    REQUIRE(stream);
    return stream;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = malloc(size + 1);
    REQUIRE(text);
    memcpy(text, data, size);
    text[size] = '\0';
    fuzz_input(text, size);
    free(text);
    return 0;
}
