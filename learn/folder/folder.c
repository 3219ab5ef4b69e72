#include "learn/folder/folder.h"
#include "base/memory.h"
#include "train/checkpoint.h"
#include "train/numbered_files.h"
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "run.lock"
#define ASIDE_FOLDER ".set-aside" /* hidden, so that reading the run as data passes it over */
#define KEPT_SUFFIX ".kept"

enum { LONGEST_NAME = 128 }; /* within the folder, with the additions of a file in the making */

static const struct {
    const char *folder, *suffix;
} kinds[FF_ROUND_FILE_KINDS] = {
    [FF_SHARD] = {.folder = "data", .suffix = ".h5"},
    [FF_CHECKPOINT] = {.folder = "state", .suffix = FF_CHECKPOINT_SUFFIX},
    [FF_SNAPSHOT] = {.folder = "weights", .suffix = ".h5"}};

static const char *const single_files[] = {FF_MANIFEST_FILE, FF_SETTINGS_FILE, FF_METRICS_FILE,
                                           FF_BEST_FILE,     FF_LAST_FILE,     FF_INIT_FILE,
                                           FF_MODEL_FILE,    FF_OPENINGS_FILE, "report.html"};

ff_path ff_folder_file(const ff_folder *folder, const char *name) {
    ff_path path;
    ff_error_free(ff_path_join(path.text, folder->path, name)); /* the length was checked */
    return path;
}

ff_path ff_folder_of(const ff_folder *folder, ff_round_file kind) {
    return ff_folder_file(folder, kinds[kind].folder);
}

ff_path ff_folder_round(const ff_folder *folder, ff_round_file kind, int round) {
    ff_path path;
    ff_error_free(
        ff_numbered_path(path.text, ff_folder_of(folder, kind).text, round, kinds[kind].suffix));
    return path;
}

static uint64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

ff_error *ff_folder_list(const ff_folder *folder, ff_round_file kind, ff_listed_file **files,
                         size_t *count) {
    FF_SCOPED int *rounds = NULL;
    FF_TRY(ff_numbered_files(ff_folder_of(folder, kind).text, kinds[kind].suffix, &rounds, count));
    *files = FF_OWN(calloc(*count + 1, sizeof **files));
    if (!*files) return FF_NO_MEMORY();
    for (size_t i = 0; i < *count; i++)
        (*files)[i] = (ff_listed_file){
            .round = rounds[i], .bytes = file_size(ff_folder_round(folder, kind, rounds[i]).text)};
    return NULL;
}

ff_error *ff_folder_set_aside(const ff_folder *folder, ff_round_file kind, int round,
                              ff_path *aside) {
    const ff_path top = ff_folder_file(folder, ASIDE_FOLDER);
    const ff_folder hidden = {.path = top.text};
    FF_TRY(ff_make_folders(ff_folder_of(&hidden, kind).text));
    return ff_set_aside(ff_folder_round(folder, kind, round).text,
                        ff_folder_round(&hidden, kind, round).text, aside->text);
}

ff_error *ff_folder_keep_file(const ff_folder *folder, const char *name,
                              const ff_progress *progress) {
    const ff_path path = ff_folder_file(folder, name);
    if (!ff_path_exists(path.text)) return NULL;
    char wanted[LONGEST_NAME];
    snprintf(wanted, sizeof wanted, "%s" KEPT_SUFFIX, name);
    ff_path kept;
    FF_TRY(ff_set_aside(path.text, ff_folder_file(folder, wanted).text, kept.text));
    ff_progress_notef(progress, "'%s' is not what the run would write there, and is kept as '%s'",
                      path.text, kept.text);
    return NULL;
}

ff_error *ff_folder_copy(const ff_folder *folder, const char *from, const char *name) {
    FF_SCOPED char *bytes = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(from, SIZE_MAX / 2, &bytes, &size));
    return ff_file_write(ff_folder_file(folder, name).text, bytes, size);
}

/* The lock file is a run's first file, so without it no name that we use can be ours. */
static ff_error *refuse_foreign_files(const ff_folder *folder) {
    if (ff_path_exists(ff_folder_file(folder, FF_MANIFEST_FILE).text)) return NULL;
    const bool begun = ff_path_exists(ff_folder_file(folder, LOCK_FILE).text);
    for (size_t i = 0; i < FF_COUNT(single_files); i++) {
        const char *name = single_files[i];
        /* These two are written before the manifest. */
        const bool is_input =
            strcmp(name, FF_INIT_FILE) == 0 || strcmp(name, FF_OPENINGS_FILE) == 0;
        if (begun && is_input) continue;
        if (ff_path_exists(ff_folder_file(folder, name).text))
            return FF_FAIL("'%s' has no " FF_MANIFEST_FILE ", so it is not a run, and a new run "
                           "would overwrite its %s; name another folder",
                           folder->path, name);
    }
    for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++) {
        FF_SCOPED ff_listed_file *files = NULL;
        size_t count = 0;
        FF_TRY(ff_folder_list(folder, kind, &files, &count));
        if (count)
            return FF_FAIL("'%s' holds the rounds of another run; name another folder",
                           folder->path);
    }
    return NULL;
}

ff_error *ff_folder_open(ff_folder *folder, const char *path, const ff_progress *progress) {
    *folder = (ff_folder){.path = path};
    if (strlen(path) + LONGEST_NAME > FF_PATH_MAX) return FF_USAGE("the folder's name is too long");
    FF_TRY(ff_make_folders(path));
    FF_TRY(refuse_foreign_files(folder));
    FF_TRY(ff_lock_take(&folder->lock, path, LOCK_FILE, "run", progress));
    ff_remove_abandoned(path, NULL);
    for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++)
        ff_remove_abandoned(ff_folder_of(folder, kind).text, NULL);
    return NULL;
}

void ff_folder_close(ff_folder *folder) {
    ff_lock_release(&folder->lock);
}

ff_error *ff_folder_bytes(const ff_folder *folder, uint64_t *bytes) {
    *bytes = 0;
    for (size_t i = 0; i < FF_COUNT(single_files); i++)
        *bytes += file_size(ff_folder_file(folder, single_files[i]).text);
    for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++) {
        FF_SCOPED ff_listed_file *files = NULL;
        size_t count = 0;
        FF_TRY(ff_folder_list(folder, kind, &files, &count));
        for (size_t i = 0; i < count; i++) *bytes += files[i].bytes;
    }
    return NULL;
}

static ff_error *prune_kind(const ff_folder *folder, ff_round_file kind, int before, uint64_t bytes,
                            uint64_t *used) {
    if (*used <= bytes) return NULL;
    FF_SCOPED ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, kind, &files, &count));
    for (size_t i = 0; i < count && files[i].round<before && * used> bytes; i++)
        if (unlink(ff_folder_round(folder, kind, files[i].round).text) == 0)
            *used -= files[i].bytes;
    return NULL;
}

ff_error *ff_folder_prune(const ff_folder *folder, uint64_t bytes, int last_snapshot) {
    uint64_t used = 0;
    FF_TRY(ff_folder_bytes(folder, &used));
    FF_TRY(prune_kind(folder, FF_SHARD, INT_MAX, bytes, &used));
    return prune_kind(folder, FF_SNAPSHOT, last_snapshot, bytes, &used);
}
