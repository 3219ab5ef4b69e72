#include "train/numbered_files.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "round-"
enum { DIGITS = 6, MOST_DIGITS = 9, NAME_SIZE = 64, DECIMAL = 10 };

static void name_of(int number, const char *suffix, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, PREFIX "%0*d%s", DIGITS, number, suffix);
}

ff_error *ff_numbered_path(char out[FF_PATH_MAX], const char *folder, int number,
                           const char *suffix) {
    char name[NAME_SIZE];
    name_of(number, suffix, name);
    return ff_path_join(out, folder, name);
}

/* 0 unless it is spelled just as we spell it. */
static int number_of(const char *name, const char *suffix) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0) return 0;
    const char *digits = name + strlen(PREFIX);
    const size_t length = strspn(digits, "0123456789");
    if (!length || length > MOST_DIGITS) return 0;
    const int number = (int)strtol(digits, NULL, DECIMAL);
    char ours[NAME_SIZE];
    name_of(number, suffix, ours);
    return strcmp(name, ours) == 0 ? number : 0;
}

static int rising(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

ff_error *ff_numbered_files(const char *folder, const char *suffix, int **numbers, size_t *count) {
    struct dirent **entries = NULL;
    const int found = scandir(folder, &entries, NULL, NULL);
    *count = 0;
    *numbers = calloc(found > 0 ? (size_t)found : 1, sizeof **numbers);
    for (int i = 0; i < found; i++) {
        const int number = number_of(entries[i]->d_name, suffix);
        if (number && *numbers) (*numbers)[(*count)++] = number;
        free(entries[i]);
    }
    free(entries);
    if (!*numbers) return FF_NO_MEMORY();
    qsort(*numbers, *count, sizeof **numbers, rising);
    return NULL;
}
