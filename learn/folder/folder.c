#include "learn/folder/folder.h"
#include "base/memory.h"
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "run.lock"
#define ROUND_PREFIX "round-"

enum {
    ROUND_DIGITS = 6,  /* and one more for the last round that there can be */
    LONGEST_NAME = 128 /* within the folder, with the additions of a file in the making */
};

static const struct {
    const char *folder, *suffix;
} kinds[FF_ROUND_FILE_KINDS] = {[FF_SHARD] = {.folder = "data", .suffix = ".h5"},
                                [FF_CHECKPOINT] = {.folder = "state", .suffix = ".bin"},
                                [FF_SNAPSHOT] = {.folder = "weights", .suffix = ".h5"}};

static const char *const single_files[] = {FF_MANIFEST_FILE, FF_SETTINGS_FILE, FF_METRICS_FILE,
                                           FF_BEST_FILE,     FF_LAST_FILE,     FF_INIT_FILE,
                                           FF_MODEL_FILE,    FF_OPENINGS_FILE, "report.html"};

ff_path ff_folder_file(const ff_folder *folder, const char *name) {
    ff_path path;
    ff_error_free(ff_path_join(path.text, folder->path, name)); /* the length was checked */
    return path;
}

ff_path ff_folder_round(const ff_folder *folder, ff_round_file kind, int round) {
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s/" ROUND_PREFIX "%0*d%s", kinds[kind].folder, ROUND_DIGITS,
             round, kinds[kind].suffix);
    return ff_folder_file(folder, name);
}

static uint64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* The round of one of our files, or 0. */
static int round_of(const char *name, ff_round_file kind) {
    const size_t prefix = strlen(ROUND_PREFIX);
    if (strncmp(name, ROUND_PREFIX, prefix) != 0) return 0;
    const size_t digits = strspn(name + prefix, "0123456789");
    if (digits < ROUND_DIGITS || digits > ROUND_DIGITS + 1) return 0;
    if (strcmp(name + prefix + digits, kinds[kind].suffix) != 0) return 0;
    return (int)strtol(name + prefix, NULL, 10);
}

static int by_age(const void *a, const void *b) {
    const ff_listed_file *x = a, *y = b;
    return x->round != y->round ? x->round - y->round : (int)x->kind - (int)y->kind;
}

static ff_error *list_kind(const ff_folder *folder, ff_round_file kind, ff_listed_file **files,
                           size_t *count) {
    struct dirent **entries = NULL;
    const int found =
        scandir(ff_folder_file(folder, kinds[kind].folder).text, &entries, NULL, NULL);
    const size_t most = *count + (found > 0 ? (size_t)found : 0);
    ff_listed_file *larger = realloc(*files, (most + 1) * sizeof *larger);
    if (larger) *files = larger;
    for (int i = 0; i < found; i++) {
        const int round = round_of(entries[i]->d_name, kind);
        free(entries[i]);
        if (!round || !larger) continue;
        const uint64_t bytes = file_size(ff_folder_round(folder, kind, round).text);
        larger[(*count)++] = (ff_listed_file){.round = round, .kind = kind, .bytes = bytes};
    }
    free(entries);
    return larger ? NULL : FF_NO_MEMORY();
}

ff_error *ff_folder_list(const ff_folder *folder, ff_listed_file **files, size_t *count) {
    *files = NULL;
    *count = 0;
    for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++) {
        ff_error *error = list_kind(folder, kind, files, count);
        if (!error) continue;
        free(*files);
        return error;
    }
    if (*files) qsort(*files, *count, sizeof **files, by_age);
    return NULL;
}

ff_error *ff_folder_set_aside(const char *path, char out[FF_PATH_MAX]) {
    snprintf(out, FF_PATH_MAX, "%s.unreadable", path);
    for (int number = 2; ff_path_exists(out); number++)
        snprintf(out, FF_PATH_MAX, "%s.unreadable-%d", path, number);
    return rename(path, out) == 0 ? NULL : FF_ERRNO("cannot set '%s' aside", path);
}

static void remove_temporaries(const char *path) {
    DIR *listing = opendir(path);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (ff_is_temporary_name(entry->d_name)) unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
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
    ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    free(files);
    if (!count) return NULL;
    return FF_FAIL("'%s' holds the rounds of another run; name another folder", folder->path);
}

ff_error *ff_folder_open(ff_folder *folder, const char *path, const ff_progress *progress) {
    *folder = (ff_folder){.path = path};
    if (strlen(path) + LONGEST_NAME > FF_PATH_MAX) return FF_USAGE("the folder's name is too long");
    FF_TRY(ff_make_folders(path));
    FF_TRY(refuse_foreign_files(folder));
    FF_TRY(ff_lock_take(&folder->lock, path, LOCK_FILE, "run", progress));
    remove_temporaries(path);
    for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++)
        remove_temporaries(ff_folder_file(folder, kinds[kind].folder).text);
    return NULL;
}

void ff_folder_close(ff_folder *folder) {
    ff_lock_release(&folder->lock);
}

/* Pruning takes files in this order. */
typedef enum { USELESS, OLDEST, SNAPSHOTS, SWEEPS } sweep_kind;

static sweep_kind sweep_of(const ff_listed_file *file, int useful) {
    if (file->kind == FF_CHECKPOINT && file->round < useful) return USELESS;
    return file->kind == FF_SNAPSHOT ? SNAPSHOTS : OLDEST;
}

ff_error *ff_folder_prune(const ff_folder *folder, uint64_t bytes,
                          const int keep[FF_ROUND_FILE_KINDS], int useful) {
    ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    uint64_t used = 0;
    for (size_t i = 0; i < FF_COUNT(single_files); i++)
        used += file_size(ff_folder_file(folder, single_files[i]).text);
    for (size_t i = 0; i < count; i++) used += files[i].bytes;
    for (sweep_kind sweep = 0; sweep < SWEEPS; sweep++) {
        for (const ff_listed_file *file = files; file < files + count; file++) {
            if (sweep_of(file, useful) != sweep || file->round >= keep[file->kind]) continue;
            if (sweep != USELESS && used <= bytes) break;
            if (unlink(ff_folder_round(folder, file->kind, file->round).text) == 0)
                used -= file->bytes;
        }
    }
    free(files);
    return NULL;
}
