#include "support/support.h"
#include "base/file.h"
#include "base/random.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void assert_ok(ff_error *error) {
    char text[1024];
    if (error) fail_msg("%s", ff_error_text(error, text, sizeof text));
}

void assert_fails(ff_error *error, const char *cause) {
    char text[1024] = "no error";
    if (error) ff_error_text(error, text, sizeof text);
    if (!error || !strstr(text, cause)) fail_msg("expected '%s', got: %s", cause, text);
    ff_error_free(error);
}

ff_board random_board(uint64_t seed, int empties) {
    ff_random random = ff_random_stream(seed, 0);
    ff_board board = FF_START;
    while (ff_board_empties(board) > empties && !ff_board_is_over(board)) {
        const uint64_t moves = ff_board_moves(board);
        board = ff_board_play(board, moves ? ff_random_bit(&random, moves) : FF_PASS);
    }
    return board;
}

const char *shared_file(const char *name) {
    static char path[FF_PATH_MAX];
    const char *folder = getenv("FLIPFORGE_SHARED");
    snprintf(path, sizeof path, "%s/data/%s", folder ? folder : "../shared", name);
    if (access(path, R_OK) != 0) {
        print_message("skipped: public data is absent: %s\n", name);
        skip();
    }
    return path;
}

static char scratch[FF_PATH_MAX];

static void remove_scratch(void) {
    ff_remove_tree(scratch);
}

const char *scratch_file(const char *name) {
    static char paths[16][FF_PATH_MAX];
    static unsigned next;
    if (!scratch[0]) {
        const char *folder = getenv("TMPDIR");
        assert_ok(ff_path_join(scratch, folder ? folder : "/tmp", "flipforge-test-XXXXXX"));
        assert_non_null(mkdtemp(scratch));
        atexit(remove_scratch);
    }
    char *path = paths[next++ % 16];
    assert_ok(ff_path_join(path, scratch, name));
    return path;
}
