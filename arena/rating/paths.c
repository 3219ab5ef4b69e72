#include "arena/rating/paths.h"
#include "base/file.h"
#include "base/memory.h"
#include "datasets/files.h"
#include <dirent.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

#define MATCH_STATE_FILE "match.state"
#define MATCH_GAMES_FILE "games.ggf"

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool ff_is_named_as_games(const char *path) {
    return strcasestr(last_part(path), ".ggf") || strcasestr(last_part(path), ".pgn");
}

static bool holds_match(const char *folder) {
    char path[FF_PATH_MAX];
    ff_error *error = ff_path_join(path, folder, MATCH_STATE_FILE);
    ff_error_free(error);
    return !error && ff_path_exists(path);
}

static ff_error *add(ff_rated_paths *paths, const char *match, const char *file) {
    ff_rated_path *items = realloc(paths->items, (paths->count + 1) * sizeof *items);
    if (!items) return FF_NO_MEMORY();
    paths->items = items;
    ff_rated_path *path = &items[paths->count++];
    *path =
        (ff_rated_path){.match = match ? strdup(match) : NULL, .file = file ? strdup(file) : NULL};
    return (match && !path->match) || (file && !path->file) ? FF_NO_MEMORY() : NULL;
}

static ff_error *add_file(ff_rated_paths *paths, const char *file) {
    FF_SCOPED char *copy = FF_OWN(strdup(file));
    if (!copy) return FF_NO_MEMORY();
    const char *folder = dirname(copy);
    const bool of_match = strcmp(last_part(file), MATCH_GAMES_FILE) == 0 && holds_match(folder);
    return add(paths, of_match ? folder : NULL, file);
}

static ff_error *add_folder(ff_rated_paths *paths, const char *folder);

/* A link to a folder is followed only to a match, so that no loop of links is walked. */
static ff_error *add_entry(ff_rated_paths *paths, const char *folder, const char *name) {
    if (name[0] == '.') return NULL;
    char path[FF_PATH_MAX];
    FF_TRY(ff_path_join(path, folder, name));
    struct stat status;
    if (lstat(path, &status) != 0) return FF_ERRNO("cannot read '%s'", path);
    if (S_ISDIR(status.st_mode) || holds_match(path)) return add_folder(paths, path);
    return ff_is_named_as_games(name) ? add(paths, NULL, path) : NULL;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return ff_compare_names((*a)->d_name, (*b)->d_name);
}

static ff_error *add_folder(ff_rated_paths *paths, const char *folder) {
    if (holds_match(folder)) return add(paths, folder, NULL);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0) return FF_ERRNO("cannot read the folder '%s'", folder);
    ff_error *error = NULL;
    for (int i = 0; i < count; i++) {
        if (!error) error = add_entry(paths, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return error;
}

ff_error *ff_rated_paths_add(ff_rated_paths *paths, const char *source) {
    if (!ff_path_is_folder(source)) return add_file(paths, source);
    const size_t before = paths->count;
    FF_TRY(add_folder(paths, source));
    if (paths->count > before) return NULL;
    return FF_FAIL("'%s' holds no saved match, and no .ggf or .pgn file; name a folder of match "
                   "--out, or the files themselves",
                   source);
}

void ff_rated_paths_free(ff_rated_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->items[i].match);
        free(paths->items[i].file);
    }
    free(paths->items);
}
