/* Each thread in turn takes a shard's worth of rows, then compresses it while others read. */
#include "datasets/save.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/threads.h"
#include <dirent.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHARD_ROWS = 1 << 18,
    SINGLE_ROWS = 1 << 22,
    GAME_ROWS = 256, /* longer runs of one game number are no game, and may be cut */
    MAX_WRITERS = 8  /* more than one reader can feed */
};

typedef struct {
    ff_stream *stream;
    const ff_shard_origin *origin;
    char folder[FF_PATH_MAX];
    pthread_mutex_t lock; /* guards the stream and what follows */
    bool done;
    ff_position carried[GAME_ROWS]; /* the last shard's unfinished game */
    size_t carried_count;
    ff_row_count counted;
    ff_saved_data saved;
} job;

static ff_error *take_rows(job *work, ff_position *rows, size_t capacity, size_t *count) {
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
    work->saved.shards += *count > 0;
    return NULL;
}

static ff_error *shard_path(char path[FF_PATH_MAX], const char *folder, uint64_t number) {
    char name[32];
    snprintf(name, sizeof name, "%06llu.h5", (unsigned long long)number);
    return ff_path_join(path, folder, name);
}

static ff_error *write_shards(void *context, int thread) {
    (void)thread;
    job *work = context;
    FF_SCOPED ff_position *rows = FF_OWN(malloc(SHARD_ROWS * sizeof *rows));
    ff_error *error = rows ? NULL : FF_NO_MEMORY();
    for (;;) {
        size_t count = 0;
        char path[FF_PATH_MAX];
        pthread_mutex_lock(&work->lock);
        const uint64_t number = work->saved.shards;
        if (!error && !work->done) error = take_rows(work, rows, SHARD_ROWS, &count);
        work->done |= error != NULL;
        pthread_mutex_unlock(&work->lock);
        if (error || !count) return error;
        error = shard_path(path, work->folder, number);
        if (!error) error = ff_shard_write(path, rows, count, work->origin, NULL);
    }
}

static ff_error *refuse_nothing(const job *work) {
    return work->counted.positions ? NULL : FF_FAIL("there are no positions to write");
}

/* Hidden files are no part of a dataset. */
static bool is_empty_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    const struct dirent *entry = NULL;
    while ((entry = readdir(folder)) && entry->d_name[0] == '.') continue;
    const bool empty = !entry;
    closedir(folder);
    return empty;
}

static ff_error *already_there(const char *path) {
    return FF_FAIL("'%s' already exists, and datasets are never changed; choose a new name", path);
}

static ff_error *move_shards(const job *work, const char *folder) {
    if (!is_empty_folder(folder)) return already_there(folder);
    for (uint64_t i = 0; i < work->saved.shards; i++) {
        char from[FF_PATH_MAX], to[FF_PATH_MAX];
        FF_TRY(shard_path(from, work->folder, i));
        FF_TRY(shard_path(to, folder, i));
        if (rename(from, to) != 0) return FF_ERRNO("cannot write '%s'", to);
    }
    return NULL;
}

/* The shards are made in a hidden folder, which then takes the name `path`. A folder that already
 * exists may be a mount point or someone's working folder, so it stays, and they move into it. */
static ff_error *save_folder(job *work, const char *path, int threads) {
    const bool existed = ff_path_exists(path);
    if (existed && !is_empty_folder(path)) return already_there(path);
    char target[FF_PATH_MAX];
    FF_TRY(ff_make_folders(path));
    struct stat status;
    if (!realpath(path, target) || stat(target, &status) != 0)
        return FF_ERRNO("cannot write '%s'", path);
    if (!existed) rmdir(target);
    const char *slash = strrchr(target, '/');
    snprintf(work->folder, sizeof work->folder, "%.*s/.%.200s.XXXXXX",
             (int)(existed ? strlen(target) : (size_t)(slash - target)), target, slash + 1);
    if (!mkdtemp(work->folder)) return FF_ERRNO("cannot write '%s'", path);
    chmod(work->folder, status.st_mode & ALLPERMS);
    ff_error *error =
        ff_parallel(threads < MAX_WRITERS ? threads : MAX_WRITERS, write_shards, work);
    if (!error) error = refuse_nothing(work);
    if (!error && existed) error = move_shards(work, path);
    if (!error && !existed && rename(work->folder, target) != 0)
        error = FF_ERRNO("cannot write '%s'", path);
    if (error || existed) ff_remove_tree(work->folder);
    return error;
}

static ff_error *save_file(job *work, const char *path) {
    if (ff_path_exists(path)) return already_there(path);
    FF_SCOPED ff_position *rows = FF_OWN(malloc((SINGLE_ROWS + 1) * sizeof *rows));
    if (!rows) return FF_NO_MEMORY();
    size_t count = 0;
    FF_TRY(take_rows(work, rows, SINGLE_ROWS + 1, &count));
    if (!work->done)
        return FF_FAIL("one shard holds at most %d positions; name a folder instead of '%s'",
                       SINGLE_ROWS, path);
    FF_TRY(refuse_nothing(work));
    return ff_shard_write(path, rows, count, work->origin, NULL);
}

ff_error *ff_data_save(ff_stream *stream, const char *path, const ff_shard_origin *origin,
                       int threads, ff_saved_data *saved) {
    job work = {.stream = stream, .origin = origin, .lock = PTHREAD_MUTEX_INITIALIZER};
    const char *dot = strrchr(path, '.');
    const bool single = dot && strcasecmp(dot, ".h5") == 0;
    FF_TRY(single ? save_file(&work, path) : save_folder(&work, path, threads));
    *saved = work.saved;
    saved->positions = work.counted.positions;
    saved->games = work.counted.games;
    return NULL;
}
