#include "learn/folder.h"
#include "base/memory.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_FILE "run.lock"
#define ROUND_PREFIX "round-"

static const struct {
    const char *folder, *suffix;
} kinds[FF_ROUND_FILE_KINDS] = {[FF_SHARD] = {"data", ".h5"},
                                [FF_CHECKPOINT] = {"state", ".bin"},
                                [FF_SNAPSHOT] = {"weights", ".h5"}};

static const char *const single_files[] = {FF_MANIFEST_FILE, FF_SETTINGS_FILE, FF_METRICS_FILE,
                                           FF_BEST_FILE,     FF_INIT_FILE,     FF_PATTERNS_FILE,
                                           "report.html"};

ff_path ff_folder_file(const ff_folder *folder, const char *name) {
    ff_path path;
    ff_error_free(ff_path_join(path.text, folder->path, name)); /* the length was checked */
    return path;
}

ff_path ff_folder_round(const ff_folder *folder, ff_round_file kind, int round) {
    char name[64];
    snprintf(name, sizeof name, "%s/" ROUND_PREFIX "%06d%s", kinds[kind].folder, round,
             kinds[kind].suffix);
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
    if (digits < 6 || digits > 7 || strcmp(name + prefix + digits, kinds[kind].suffix) != 0)
        return 0;
    return (int)strtol(name + prefix, NULL, 10);
}

static int by_age(const void *a, const void *b) {
    const ff_stored *x = a, *y = b;
    return x->round != y->round ? x->round - y->round : (int)x->kind - (int)y->kind;
}

ff_error *ff_folder_list(const ff_folder *folder, ff_stored **files, size_t *count) {
    size_t capacity = 256;
    *count = 0;
    *files = malloc(capacity * sizeof **files);
    for (ff_round_file kind = 0; *files && kind < FF_ROUND_FILE_KINDS; kind++) {
        DIR *listing = opendir(ff_folder_file(folder, kinds[kind].folder).text);
        for (const struct dirent *entry; listing && *files && (entry = readdir(listing));) {
            const int round = round_of(entry->d_name, kind);
            if (!round) continue;
            (*files)[(*count)++] =
                (ff_stored){round, kind, file_size(ff_folder_round(folder, kind, round).text)};
            if (*count < capacity) continue;
            capacity *= 2;
            ff_stored *larger = realloc(*files, capacity * sizeof *larger);
            if (!larger) free(*files);
            *files = larger;
        }
        if (listing) closedir(listing);
    }
    if (!*files) return FF_NO_MEMORY();
    qsort(*files, *count, sizeof **files, by_age);
    return NULL;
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
        if (begun && strcmp(name, FF_INIT_FILE) == 0) continue; /* written before the manifest */
        if (ff_path_exists(ff_folder_file(folder, name).text))
            return FF_FAIL("'%s' has no " FF_MANIFEST_FILE ", so it is not a run, and a new run "
                           "would overwrite its %s; name another folder",
                           folder->path, name);
    }
    ff_stored *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    free(files);
    if (!count) return NULL;
    return FF_FAIL("'%s' holds the rounds of another run; name another folder", folder->path);
}

static ff_error *take_lock(ff_folder *folder) {
    const ff_path path = ff_folder_file(folder, LOCK_FILE);
    folder->lock = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock < 0) return FF_ERRNO("cannot write '%s'", path.text);
    if (flock(folder->lock, LOCK_EX | LOCK_NB) == 0) return NULL;
    if (errno != EWOULDBLOCK) return FF_ERRNO("cannot lock '%s'", path.text);
    return FF_FAIL("'%s' is in use by another run; wait for it, or name another folder",
                   folder->path);
}

ff_error *ff_folder_open(ff_folder *folder, const char *path) {
    *folder = (ff_folder){path, -1};
    if (strlen(path) + 128 > FF_PATH_MAX) return FF_USAGE("the folder's name is too long");
    FF_TRY(ff_make_folders(path));
    FF_TRY(refuse_foreign_files(folder));
    FF_TRY(take_lock(folder));
    remove_temporaries(path);
    for (ff_round_file kind = 0; kind < FF_ROUND_FILE_KINDS; kind++)
        remove_temporaries(ff_folder_file(folder, kinds[kind].folder).text);
    return NULL;
}

void ff_folder_close(ff_folder *folder) {
    if (folder->lock >= 0) close(folder->lock);
    folder->lock = -1;
}

ff_error *ff_folder_prune(const ff_folder *folder, uint64_t bytes,
                          const int keep[FF_ROUND_FILE_KINDS], int useful) {
    ff_stored *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    uint64_t used = 0;
    for (size_t i = 0; i < FF_COUNT(single_files); i++)
        used += file_size(ff_folder_file(folder, single_files[i]).text);
    for (size_t i = 0; i < count; i++) used += files[i].bytes;
    enum { USELESS, OLDEST, SNAPSHOTS, SWEEPS };
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (const ff_stored *file = files; file < files + count; file++) {
            const int turn = file->kind == FF_CHECKPOINT && file->round < useful ? USELESS
                             : file->kind == FF_SNAPSHOT                         ? SNAPSHOTS
                                                                                 : OLDEST;
            if (turn != sweep || file->round >= keep[file->kind]) continue;
            if (sweep != USELESS && used <= bytes) break;
            if (unlink(ff_folder_round(folder, file->kind, file->round).text) == 0)
                used -= file->bytes;
        }
    }
    free(files);
    return NULL;
}
