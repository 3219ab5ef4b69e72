/* Gives a fuzz target each file of a folder. Those named bad-* must be refused and all others
 * accepted, so that the seeds keep up with the formats. */
#include "base/file.h"
#include "fuzz.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static bool replays(const char *folder, const char *name) {
    char path[FF_PATH_MAX], *data = NULL;
    size_t size = 0;
    REQUIRE(succeeds(ff_path_join(path, folder, name)));
    REQUIRE(succeeds(ff_file_read(path, 1 << 20, &data, &size)));
    const bool accepted = fuzz_input(data, size), bad = strncmp(name, "bad-", 4) == 0;
    free(data);
    printf("%s: %s%s\n", name, accepted ? "accepted" : "refused", accepted == bad ? ": WRONG" : "");
    return accepted != bad;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    DIR *folder = opendir(argv[1]);
    REQUIRE(folder);
    int seeds = 0, right = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.') continue;
        seeds++;
        right += replays(argv[1], entry->d_name);
    }
    closedir(folder);
    return seeds > 0 && right == seeds ? 0 : 1;
}
