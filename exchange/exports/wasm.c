#include "exchange/exports/wasm.h"
#include "base/file.h"
#include "base/memory.h"
#include "exchange/sources.h"
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REMEDY                                                                                     \
    "--to web needs clang, lld and wasi-libc. On Debian or Ubuntu: apt install clang lld "         \
    "wasi-libc libclang-rt-dev-wasm32"
enum { MOST_WORDS = 256, MOST_BYTES = 64 << 20, OWNER_ONLY = 0600 };

/* The search recurses with large frames. A stack at the start of memory traps if it overflows. */
static const char *const flags[] = {"clang",
                                    "--target=wasm32-wasi",
                                    "-mexec-model=reactor",
                                    "-O3",
                                    "-DNDEBUG",
                                    "-msimd128",
                                    "-mbulk-memory",
                                    "-msign-ext",
                                    "-ftls-model=local-exec", /* for errno */
                                    "-w",
                                    "-I.",
                                    "-Ibindings/web",
                                    "-include",
                                    "bindings/runtime/standalone.h",
                                    "-Wl,--stack-first,-z,stack-size=4194304,--strip-all",
                                    "-o",
                                    "engine.wasm"};

static bool is_compiled(const char *path) {
    if (fnmatch("bindings/runtime/*", path, 0) == 0) return strstr(path, "standalone.c");
    return fnmatch("*.c", path, 0) == 0;
}

/* Not by ff_file_write, which would wait for the disk a hundred times. */
static ff_error *write_source(const char *folder, const ff_source_file *file) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, file->path));
    FF_TRY(ff_make_folders(dirname(path)));
    FF_TRY(ff_path_join(path, folder, file->path));
    FILE *stream = fopen(path, "we");
    const bool written = stream && fputs(file->text, stream) != EOF;
    const bool closed = stream && fclose(stream) == 0;
    return written && closed ? NULL : FF_ERRNO("cannot write '%s'", path);
}

/* Runs in `folder`, and prints to the file "log" there. */
static ff_error *start_compiler(const char *folder, pid_t *process) {
    const char *words[MOST_WORDS + 1] = {0};
    size_t count = FF_COUNT(flags);
    memcpy(words, flags, sizeof flags);
    for (const ff_source_file *file = ff_source_files; file->path && count < MOST_WORDS; file++)
        if (is_compiled(file->path)) words[count++] = file->path;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "log", O_WRONLY | O_CREAT,
                                     OWNER_ONLY);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int failure = posix_spawnp(process, words[0], &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? FF_FAIL("cannot run clang (%s). " REMEDY, strerror(failure)) : NULL;
}

static ff_error *read_result(const char *folder, const char *name, char **data, size_t *size) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    return ff_file_read(path, MOST_BYTES, data, size);
}

static ff_error *compile_in(const char *folder, ff_bytes *out) {
    for (const ff_source_file *file = ff_source_files; file->path; file++)
        FF_TRY(write_source(folder, file));
    pid_t process = 0;
    FF_TRY(start_compiler(folder, &process));
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFSIGNALED(status)) return FF_FAIL("clang was stopped by signal %d", WTERMSIG(status));
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    FF_TRY(read_result(folder, status ? "log" : "engine.wasm", &data, &size));
    if (status) {
        const char *cause = strstr(data, "error") ? strstr(data, "error") : data;
        return FF_FAIL("clang failed (%.*s). " REMEDY, (int)strcspn(cause, "\n"), cause);
    }
    ff_bytes_add(out, data, size);
    return out->failed ? FF_NO_MEMORY() : NULL;
}

ff_error *ff_compile_wasm(ff_bytes *out) {
    const char *temporary = getenv("TMPDIR");
    char folder[FF_PATH_MAX];
    FF_TRY(ff_path_join(folder, temporary && *temporary ? temporary : "/tmp", "flipforge-XXXXXX"));
    if (!mkdtemp(folder)) return FF_ERRNO("cannot make the folder '%s'", folder);
    ff_error *error = compile_in(folder, out);
    ff_remove_tree(folder);
    return error;
}
