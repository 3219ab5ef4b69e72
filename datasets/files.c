#include "datasets/files.h"
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include "base/memory.h"
#include "datasets/shard.h"
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 16 };

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* Settings, reports and the like, which sit beside data. */
static bool is_companion(const char *path) {
    static const char *const extensions[] = {".json", ".jsonl", ".ini", ".html", ".md", ".log"};
    for (size_t i = 0; i < FF_COUNT(extensions); i++)
        if (has_extension(path, extensions[i])) return true;
    return false;
}

static ff_error *add_file(ff_data_files *files, const char *path, bool in_folder) {
    /* The name counts too, so that a shard with its signature damaged is not passed over. */
    const bool shard = ff_h5_is_hdf5(path) || has_extension(path, ".h5");
    if (in_folder && (shard ? ff_shard_is_other_format(path) : is_companion(path))) return NULL;
    if (files->count == files->capacity) {
        ff_data_file *larger = reallocarray(files->items, 2 * files->count + 8, sizeof *larger);
        if (!larger) return FF_NO_MEMORY();
        files->items = larger;
        files->capacity = 2 * files->count + 8;
    }
    char *copy = strdup(path);
    if (!copy) return FF_NO_MEMORY();
    files->items[files->count++] = (ff_data_file){copy, shard, in_folder};
    return NULL;
}

static ff_error *add_folder(ff_data_files *files, const char *folder, int depth);

static ff_error *add_entry(ff_data_files *files, const char *folder, const char *name, int depth) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    struct stat status;
    if (stat(path, &status) != 0) return FF_ERRNO("cannot open '%s'", path);
    if (S_ISDIR(status.st_mode)) return add_folder(files, path, depth + 1);
    const bool empty = !status.st_size && !has_extension(path, ".h5");
    return S_ISREG(status.st_mode) && !empty ? add_file(files, path, true) : NULL;
}

static ff_error *add_folder(ff_data_files *files, const char *folder, int depth) {
    if (depth > MAX_DEPTH)
        return FF_FAIL("'%s' is more than %d folders deep; is there a loop of links?", folder,
                       MAX_DEPTH);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0) return FF_ERRNO("cannot read the folder '%s'", folder);
    ff_error *error = NULL;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!error && name[0] != '.') error = add_entry(files, folder, name, depth);
        free(entries[i]);
    }
    free(entries);
    return error;
}

static void prefer_shards(ff_data_files *files, size_t first, const ff_progress *progress) {
    size_t shards = 0, kept = first;
    for (size_t i = first; i < files->count; i++) shards += files->items[i].shard;
    if (!shards) return;
    for (size_t i = first; i < files->count; i++) {
        const ff_data_file file = files->items[i];
        if (file.shard) {
            files->items[kept++] = file;
            continue;
        }
        char note[FF_PATH_MAX + 80];
        snprintf(note, sizeof note, "left out '%s', which lies among shards; name it to read it",
                 file.path);
        ff_progress_note(progress, note);
        free(file.path);
    }
    files->count = kept;
}

ff_error *ff_data_files_add(ff_data_files *files, const char *path, const ff_progress *progress) {
    if (strcmp(path, "-") == 0) return add_file(files, path, false);
    if (!ff_path_exists(path)) return FF_ERRNO("cannot open '%s'", path);
    if (!ff_path_is_folder(path)) return add_file(files, path, false);
    const size_t first = files->count;
    FF_TRY(add_folder(files, path, 0));
    char manifest[FF_PATH_MAX];
    FF_TRY(ff_path_join(manifest, path, "run.json"));
    /* That a run's checkpoints are not data goes without saying. */
    prefer_shards(files, first, ff_path_exists(manifest) ? NULL : progress);
    return files->count > first ? NULL : FF_FAIL("the folder '%s' has no shards or games", path);
}

void ff_data_files_free(ff_data_files *files) {
    for (size_t i = 0; i < files->count; i++) free(files->items[i].path);
    free(files->items);
    *files = (ff_data_files){0};
}
