/* Each job takes a shard's worth of rows, then compresses it while the next is read. */
#include "datasets/save.h"
#include "base/destination.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "datasets/files.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHARD_ROWS = 1 << 18,
    SINGLE_ROWS = 1 << 22,
    GAME_ROWS = 256, /* longer runs of one game number are no game, and may be cut */
    MAX_WRITERS = 8, /* more than one reader can feed */
    NUMBER_DIGITS = 6
};
#define UNIQUE "XXXXXX"

typedef struct {
    ff_stream *stream;
    const ff_shard_origin *origin;
    char folder[FF_PATH_MAX]; /* hidden, until all the shards are in it */
    bool done;
    ff_position carried[GAME_ROWS]; /* the last shard's unfinished game */
    size_t carried_count;
    ff_row_count counted;
    ff_saved_data saved;
} saving;

typedef struct {
    size_t count;
    ff_position rows[SHARD_ROWS];
} shard_job;

static ff_error *take_rows(saving *work, ff_position *rows, size_t capacity, size_t *count) {
    memcpy(rows, work->carried, work->carried_count * sizeof *rows);
    *count = work->carried_count;
    while (*count < capacity && !work->done) {
        size_t got = 0;
        FF_TRY(ff_stream_read(work->stream, rows + *count, capacity - *count, &got));
        work->done = !got;
        *count += got;
    }
    size_t tail = 0;
    while (!work->done && tail < GAME_ROWS && rows[*count - 1 - tail].game == rows[*count - 1].game)
        tail++;
    work->carried_count = tail;
    *count -= tail;
    memcpy(work->carried, rows + *count, tail * sizeof *rows);
    for (size_t i = 0; i < *count; i++) {
        ff_row_count_add(&work->counted, &rows[i]);
        work->saved.unlabelled += isnan(rows[i].label) != 0;
    }
    return NULL;
}

static ff_error *shard_path(char path[FF_PATH_MAX], const char *folder, uint64_t number) {
    char name[32];
    snprintf(name, sizeof name, "%0*llu.h5", NUMBER_DIGITS, (unsigned long long)number);
    return ff_path_join(path, folder, name);
}

static ff_error *read_shard(void *context, int64_t number, void *result, ff_job_choice *choice) {
    (void)number;
    saving *work = context;
    shard_job *job = result;
    if (!work->done) FF_TRY(take_rows(work, job->rows, SHARD_ROWS, &job->count));
    if (!job->count) *choice = FF_JOB_NONE;
    return NULL;
}

static ff_error *write_shard(void *context, void *worker, int64_t number, void *result) {
    (void)worker;
    const saving *work = context;
    const shard_job *job = result;
    char path[FF_PATH_MAX];
    FF_TRY(shard_path(path, work->folder, (uint64_t)number));
    return ff_shard_write(path, job->rows, job->count, work->origin, NULL);
}

static ff_error *count_shard(void *context, int64_t number, const void *result, bool *done) {
    (void)number;
    (void)result;
    (void)done;
    ((saving *)context)->saved.shards++;
    return NULL;
}

static ff_error *write_shards(saving *work, int threads) {
    const ff_jobs jobs = {.end = INT64_MAX,
                          .threads = threads < MAX_WRITERS ? threads : MAX_WRITERS,
                          .context = work,
                          .result_size = sizeof(shard_job),
                          .choose = read_shard,
                          .run = write_shard,
                          .receive = count_shard};
    return ff_jobs_run(&jobs, NULL); /* the stream watches for a stop */
}

static ff_error *refuse_nothing(const saving *work) {
    return work->counted.positions ? NULL : FF_FAIL("there are no positions to write");
}

static bool is_single_shard(const char *path) {
    return ff_has_extension(path, ".h5");
}

static bool is_numbered_shard(const char *name) {
    const size_t digits = strspn(name, "0123456789");
    return digits >= NUMBER_DIGITS && strcmp(name + digits, ".h5") == 0;
}

/* Anything else in the folder would become part of the dataset, or is somebody's work. */
static ff_error *check_entry(const ff_dataset *inputs, const char *folder, const char *name,
                             bool force) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    if (!is_numbered_shard(name) || ff_path_is_folder(path))
        return FF_USAGE("'%s' already exists, and holds '%s'; name a new or empty folder", folder,
                        name);
    if (!force && !ff_dataset_holds(inputs, path))
        return FF_USAGE("'%s' already exists, and holds shards; name a new folder, or give --force "
                        "to replace them",
                        folder);
    return ff_dataset_check_output(inputs, path, force);
}

ff_error *ff_data_check_destination(const ff_dataset *inputs, const char *path, bool force) {
    if (is_single_shard(path)) return ff_dataset_check_output(inputs, path, force);
    if (!ff_path_exists(path)) return NULL;
    DIR *folder = opendir(path);
    if (!folder) return FF_ERRNO("'%s' already exists, and cannot take shards", path);
    ff_error *error = NULL;
    for (const struct dirent *entry = NULL; !error && (entry = readdir(folder));)
        if (entry->d_name[0] != '.') error = check_entry(inputs, path, entry->d_name, force);
    closedir(folder);
    return error;
}

static void remove_numbered_shards(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        if (is_numbered_shard(entry->d_name)) unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

/* The check is made again, since another command may have filled the folder meanwhile. */
static ff_error *move_shards(const saving *work, const char *folder, bool force) {
    FF_TRY(ff_data_check_destination(work->stream->dataset, folder, force));
    remove_numbered_shards(folder);
    for (uint64_t i = 0; i < work->saved.shards; i++) {
        char from[FF_PATH_MAX], to[FF_PATH_MAX];
        FF_TRY(shard_path(from, work->folder, i));
        FF_TRY(shard_path(to, folder, i));
        if (rename(from, to) != 0) return FF_ERRNO("cannot write '%s'", to);
    }
    return NULL;
}

/* Returns a descriptor that holds the lock, or -1 if a living writer has it. */
static int lock_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0 || flock(folder, LOCK_EX | LOCK_NB) == 0) return folder;
    close(folder);
    return -1;
}

/* Removes the hidden folders that killed commands left in `parent`. */
static void remove_abandoned(const char *parent, const char *prefix) {
    DIR *listing = opendir(parent);
    if (!listing) return;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        char path[FF_PATH_MAX];
        if (strlen(entry->d_name) != strlen(prefix) + strlen(UNIQUE) ||
            strncmp(entry->d_name, prefix, strlen(prefix)) != 0 ||
            snprintf(path, sizeof path, "%s/%s", parent, entry->d_name) >= FF_PATH_MAX)
            continue;
        const int lock = lock_folder(path);
        if (lock < 0) continue;
        ff_remove_tree(path);
        close(lock);
    }
    closedir(listing);
}

/* Makes the hidden folder: within `target` if that is to stay, and else beside it. */
static ff_error *make_hidden_folder(saving *work, const char *target, bool within) {
    char parent[FF_PATH_MAX], name[NAME_MAX + 1];
    const char *slash = strrchr(target, '/');
    snprintf(parent, sizeof parent, "%.*s/", (int)(slash - target), target);
    snprintf(name, sizeof name, ".%.200s.partial.", slash + 1);
    remove_abandoned(parent, name);
    remove_abandoned(target, name);
    snprintf(name, sizeof name, ".%.200s.partial." UNIQUE, slash + 1);
    FF_TRY(ff_path_join(work->folder, within ? target : parent, name));
    return mkdtemp(work->folder) ? NULL : FF_ERRNO("cannot write '%s'", target);
}

/* The shards are made in a hidden folder, which then takes the name `path`. A folder that already
 * exists may be a mount point or someone's working folder, so it stays, and they move into it. */
static ff_error *save_folder(saving *work, const char *path, bool force, int threads) {
    const bool existed = ff_path_exists(path);
    char target[FF_PATH_MAX];
    FF_TRY(ff_make_folders(path));
    struct stat status;
    if (!realpath(path, target) || stat(target, &status) != 0)
        return FF_ERRNO("cannot write '%s'", path);
    if (!existed) rmdir(target);
    FF_TRY(make_hidden_folder(work, target, existed));
    const int lock = lock_folder(work->folder);
    chmod(work->folder, status.st_mode & ALLPERMS);
    ff_error *error = write_shards(work, threads);
    if (!error) error = refuse_nothing(work);
    if (!error && existed) error = move_shards(work, path, force);
    if (!error && !existed && rename(work->folder, target) != 0)
        error = FF_ERRNO("cannot write '%s'", path);
    if (error || existed) ff_remove_tree(work->folder);
    if (lock >= 0) close(lock);
    return error;
}

static ff_error *save_file(saving *work, const char *path) {
    FF_SCOPED ff_position *rows = FF_OWN(malloc((SINGLE_ROWS + 1) * sizeof *rows));
    if (!rows) return FF_NO_MEMORY();
    size_t count = 0;
    FF_TRY(take_rows(work, rows, SINGLE_ROWS + 1, &count));
    if (!work->done)
        return FF_FAIL("one shard holds at most %d positions; name a folder instead of '%s'",
                       SINGLE_ROWS, path);
    FF_TRY(refuse_nothing(work));
    work->saved.shards = 1;
    return ff_shard_write(path, rows, count, work->origin, NULL);
}

ff_error *ff_data_save(ff_stream *stream, const char *path, bool force,
                       const ff_shard_origin *origin, int threads, ff_saved_data *saved) {
    saving work = {.stream = stream, .origin = origin};
    FF_TRY(is_single_shard(path) ? save_file(&work, path)
                                 : save_folder(&work, path, force, threads));
    *saved = work.saved;
    saved->positions = work.counted.positions;
    saved->games = work.counted.games;
    return NULL;
}
