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
    "--to web needs clang, lld and wasi-libc (on Debian or Ubuntu: apt install clang lld "         \
    "wasi-libc libclang-rt-dev-wasm32)"
#define MODULE "engine.wasm"
#define LOG "log"
enum { MOST_WORDS = 256, MOST_BYTES = 64 << 20, OWNER_ONLY = 0600 };

extern char **environ; /* NOLINT(readability-redundant-declaration): not on macOS */

typedef struct {
    const char *words[MOST_WORDS + 1]; /* NULL after the last */
} command;

static const command compiling = {
    {"clang", "--target=wasm32-wasi", "-c", "-O3", "-DNDEBUG", "-msimd128", "-mbulk-memory",
     "-msign-ext", "-ftls-model=local-exec", /* for errno */
     "-w", "-I.", "-Ibindings/web", "-include", "bindings/runtime/standalone.h"}};

/* Linking is a step of its own, without -O. Given one, clang runs binaryen's wasm-opt wherever that
 * is installed, and wasm-opt rejects a module whose list of features has been stripped.
 * The search recurses with large frames. A stack at the start of memory traps if it overflows. */
static const command linking = {{"clang", "--target=wasm32-wasi", "-mexec-model=reactor",
                                 "-Wl,--stack-first,-z,stack-size=4194304,--strip-all", "-o",
                                 MODULE}};

/* If even this cannot be built, a tool or a library is missing. */
static const ff_source_file probe = {"probe.c", "#include <stdlib.h>\n"};

static ff_error *add_word(command *to, const char *word) {
    int count = 0;
    while (to->words[count]) count++;
    if (count == MOST_WORDS) return FF_FAIL("too many files for one run of clang");
    to->words[count] = word;
    return NULL;
}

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

/* Runs in `folder`, and prints to LOG there. */
static ff_error *start_clang(const char *folder, const command *clang, pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, LOG, O_WRONLY | O_CREAT | O_TRUNC,
                                     OWNER_ONLY);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int failure =
        posix_spawnp(process, clang->words[0], &actions, NULL, (char **)clang->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? FF_FAIL("cannot run clang: %s", strerror(failure)) : NULL;
}

static ff_error *read_result(const char *folder, const char *name, char **data, size_t *size) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    return ff_file_read(path, MOST_BYTES, data, size);
}

/* Quotes the log's first line that tells of an error, or else its first line. */
static ff_error *clang_failure(const char *folder) {
    FF_SCOPED char *log = NULL;
    size_t size = 0;
    FF_TRY(read_result(folder, LOG, &log, &size));
    const char *line = strstr(log, "error");
    if (!line) line = log;
    while (line > log && line[-1] != '\n') line--;
    return FF_FAIL("clang failed (%.*s)", (int)strcspn(line, "\n"), line);
}

static ff_error *run_clang(const char *folder, const command *clang) {
    pid_t process = 0;
    FF_TRY(start_clang(folder, clang, &process));
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFSIGNALED(status)) return FF_FAIL("clang was stopped by signal %d", WTERMSIG(status));
    return status ? clang_failure(folder) : NULL;
}

static ff_error *check_tools(const char *folder) {
    FF_TRY(write_source(folder, &probe));
    command clang = linking;
    FF_TRY(add_word(&clang, probe.path));
    ff_error *error = run_clang(folder, &clang);
    return error ? FF_WRAP(error, REMEDY) : NULL;
}

static ff_error *compile(const char *folder, const char *source, const char *object) {
    command clang = compiling;
    FF_TRY(add_word(&clang, source));
    FF_TRY(add_word(&clang, "-o"));
    FF_TRY(add_word(&clang, object));
    return run_clang(folder, &clang);
}

static ff_error *build_module(const char *folder) {
    /* They are numbered, since sources in different folders may share a name. */
    char objects[MOST_WORDS][sizeof "-2147483648.o"];
    int count = 0;
    command clang = linking;
    for (const ff_source_file *file = ff_source_files; file->path; file++) {
        if (!is_compiled(file->path)) continue;
        FF_TRY(add_word(&clang, objects[count]));
        snprintf(objects[count], sizeof objects[count], "%d.o", count);
        FF_TRY(compile(folder, file->path, objects[count++]));
    }
    return run_clang(folder, &clang);
}

static ff_error *compile_in(const char *folder, ff_bytes *out) {
    FF_TRY(check_tools(folder));
    for (const ff_source_file *file = ff_source_files; file->path; file++)
        FF_TRY(write_source(folder, file));
    FF_TRY(build_module(folder));
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    FF_TRY(read_result(folder, MODULE, &data, &size));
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
