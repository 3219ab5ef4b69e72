/* A run's folder: the names of its files, its lock, and keeping it within a size. */
#pragma once
#include "base/file.h"
#include "base/lock.h"
#include <stdint.h>

#define FF_MANIFEST_FILE "run.json"
#define FF_SETTINGS_FILE "settings.ini"
#define FF_METRICS_FILE "metrics.jsonl"
#define FF_BEST_FILE "best.h5"
#define FF_LAST_FILE "last.h5"
#define FF_INIT_FILE "init.h5"
#define FF_MODEL_FILE "model.txt"
#define FF_OPENINGS_FILE "openings.txt"

/* The kinds of file that carry a round's number. */
typedef enum { FF_SHARD, FF_CHECKPOINT, FF_SNAPSHOT, FF_ROUND_FILE_KINDS } ff_round_file;

typedef struct {
    const char *path;
    ff_lock lock;
} ff_folder;

/* A path as a value: ff_folder_file(folder, name).text lasts to the end of its statement. */
typedef struct {
    char text[FF_PATH_MAX];
} ff_path;

/* Makes and locks the folder, and clears away what a crash left half written. Refuses one that a
 * process is using, or where a new run would overwrite files. Keeps `path`. */
FF_CHECKED ff_error *ff_folder_open(ff_folder *folder, const char *path,
                                    const ff_progress *progress);
void ff_folder_close(ff_folder *folder);
ff_path ff_folder_file(const ff_folder *folder, const char *name);
ff_path ff_folder_of(const ff_folder *folder, ff_round_file kind);
ff_path ff_folder_round(const ff_folder *folder, ff_round_file kind, int round);

typedef struct {
    int round;
    uint64_t bytes;
} ff_listed_file;

/* Oldest first, for the caller to free. */
FF_CHECKED ff_error *ff_folder_list(const ff_folder *folder, ff_round_file kind,
                                    ff_listed_file **files, size_t *count);
/* Moves a round's file to where nothing overwrites, prunes or trains on it. */
FF_CHECKED ff_error *ff_folder_set_aside(const ff_folder *folder, ff_round_file kind, int round,
                                         ff_path *aside);
/* Frees a name that holds something else than the run wrote: the file, if there is one, is renamed
 * to end in ".kept", and `progress` is told. */
FF_CHECKED ff_error *ff_folder_keep_file(const ff_folder *folder, const char *name,
                                         const ff_progress *progress);

/* Atomically copies the file at the path `from` to a name in the folder. */
FF_CHECKED ff_error *ff_folder_copy(const ff_folder *folder, const char *from, const char *name);

/* What the run's own files take. */
FF_CHECKED ff_error *ff_folder_bytes(const ff_folder *folder, uint64_t *bytes);
/* Removes shards, and then snapshots from before `last_snapshot`, oldest first, until the run's
 * files take at most `bytes`. */
FF_CHECKED ff_error *ff_folder_prune(const ff_folder *folder, uint64_t bytes, int last_snapshot);
