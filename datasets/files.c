#include "datasets/files.h"
#include "base/file.h"
#include "base/hdf5/hdf5.h"
#include "base/memory.h"
#include "base/text/input.h"
#include "datasets/shard.h"
#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 16, FIRST_CAPACITY = 8 };

bool ff_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

int ff_compare_names(const char *a, const char *b) {
    static const char digits[] = "0123456789";
    const int as_text = strcmp(a, b); /* for 01 beside 1 */
    while (*a && *b) {
        size_t length = 1;
        if (strchr(digits, *a) && strchr(digits, *b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, digits);
            if (length != strspn(b, digits)) return length < strspn(b, digits) ? -1 : 1;
        }
        const int order = strncmp(a, b, length);
        if (order) return order;
        a += length;
        b += length;
    }
    return *a || *b ? strcmp(a, b) : as_text;
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return ff_compare_names((*a)->d_name, (*b)->d_name);
}

bool ff_is_companion(const char *path) {
    static const char *const extensions[] = {".ini",   ".html", ".md",  ".log",
                                             ".state", ".py",   ".xml", ".rels"};
    for (size_t i = 0; i < FF_COUNT(extensions); i++)
        if (ff_has_extension(path, extensions[i])) return true;
    return ff_is_readme_or_licence(path);
}

static ff_error *add(ff_data_files *files, const char *path, ff_data_file file) {
    if (files->count == files->capacity) {
        const size_t capacity = 2 * files->count + FIRST_CAPACITY;
        ff_data_file *larger = realloc(files->items, capacity * sizeof *larger);
        if (!larger) return FF_NO_MEMORY();
        files->items = larger;
        files->capacity = capacity;
    }
    file.path = strdup(path);
    if (!file.path) return FF_NO_MEMORY();
    files->items[files->count++] = file;
    return NULL;
}

/* The name counts too, so that a shard with its signature damaged is not passed over. */
static bool is_shard(const char *path) {
    return ff_h5_is_hdf5(path) || ff_has_extension(path, ".h5");
}

static ff_data_file found_file(const char *path, const struct stat *status) {
    ff_data_file file = {.in_folder = true, .shard = is_shard(path)};
    if (!S_ISREG(status->st_mode))
        file.left_out = "which is not a regular file";
    else if (file.shard && ff_shard_is_other_format(&(ff_shard_source){.path = path}))
        file.left_out = "which holds weights, or something else than positions";
    else if (!file.shard && !status->st_size)
        file.left_out = "which is empty";
    else if (!file.shard && ff_is_companion(path))
        file.left_out = "which by its name is not data; name it to read it";
    return file;
}

static ff_error *add_folder(ff_data_files *files, const char *folder, int depth);

static ff_error *add_entry(ff_data_files *files, const char *folder, const char *name, int depth) {
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) return NULL;
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    if (name[0] == '.') return add(files, path, (ff_data_file){.left_out = "which is hidden"});
    struct stat status;
    if (stat(path, &status) != 0) return FF_ERRNO("cannot open '%s'", path);
    if (S_ISDIR(status.st_mode)) return add_folder(files, path, depth + 1);
    return add(files, path, found_file(path, &status));
}

static ff_error *add_folder(ff_data_files *files, const char *folder, int depth) {
    if (depth > MAX_DEPTH)
        return FF_FAIL("'%s' is more than %d folders deep; is there a loop of links?", folder,
                       MAX_DEPTH);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, compare_entries);
    if (count < 0) return FF_ERRNO("cannot read the folder '%s'", folder);
    ff_error *error = NULL;
    for (int i = 0; i < count; i++) {
        if (!error) error = add_entry(files, folder, entries[i]->d_name, depth);
        free(entries[i]);
    }
    free(entries);
    return error;
}

static bool is_shard_file(const ff_data_file *file) {
    return file->shard;
}

/* Beside other data, JSON is most likely settings or results. */
static bool is_not_json(const ff_data_file *file) {
    return !ff_has_extension(file->path, ".json") && !ff_has_extension(file->path, ".jsonl");
}

/* If any file from `first` on is preferred, leaves out those that are not. */
static void prefer(ff_data_files *files, size_t first, bool (*preferred)(const ff_data_file *),
                   const char *reason) {
    ff_data_file *const end = files->items + files->count;
    bool any = false;
    for (ff_data_file *file = files->items + first; file < end; file++)
        any |= !file->left_out && preferred(file);
    for (ff_data_file *file = files->items + first; any && file < end; file++)
        if (!file->left_out && !preferred(file)) file->left_out = reason;
}

/* That a run's checkpoints and reports are not data goes without saying. */
static void forget_left_out(ff_data_files *files, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < files->count; i++) {
        if (files->items[i].left_out)
            free(files->items[i].path);
        else
            files->items[kept++] = files->items[i];
    }
    files->count = kept;
}

ff_error *ff_data_files_add(ff_data_files *files, const char *path) {
    if (strcmp(path, "-") == 0) return add(files, path, (ff_data_file){0});
    if (!ff_path_exists(path)) return FF_ERRNO("cannot open '%s'", path);
    if (!ff_path_is_folder(path)) return add(files, path, (ff_data_file){.shard = is_shard(path)});
    const size_t first = files->count;
    FF_TRY(add_folder(files, path, 0));
    if (files->count == first) return FF_FAIL("the folder '%s' has no shards or games", path);
    char manifest[FF_PATH_MAX];
    FF_TRY(ff_path_join(manifest, path, "run.json"));
    const bool run = ff_path_exists(manifest);
    prefer(files, first, is_shard_file, "which lies among shards; name it to read it");
    prefer(files, first, is_not_json, "which lies among other data; name it to read it");
    for (size_t i = first; run && i < files->count; i++)
        if (!is_not_json(&files->items[i])) files->items[i].left_out = "which describes the run";
    if (run) forget_left_out(files, first);
    for (size_t i = first; i < files->count; i++)
        if (!files->items[i].left_out) return NULL;
    return FF_FAIL("the folder '%s' has no shards or games", path);
}

void ff_data_files_free(ff_data_files *files) {
    for (size_t i = 0; i < files->count; i++) free(files->items[i].path);
    free(files->items);
    *files = (ff_data_files){0};
}
