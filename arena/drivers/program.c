#include "arena/drivers/program.h"
#include "arena/words.h"
#include "base/memory.h"
#include "base/random.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 16 };

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Whether `name` in `folder` can be run. Links stay unresolved: a program may go by its name. */
static bool find_in(const char *folder, const char *name, char path[FF_PATH_MAX]) {
    FF_SCOPED char *absolute = FF_OWN(realpath(*folder ? folder : ".", NULL));
    if (!absolute || snprintf(path, FF_PATH_MAX, "%s/%s", absolute, name) >= FF_PATH_MAX)
        return false;
    return is_file(path) && access(path, X_OK) == 0;
}

static bool find_on_path(const char *name, char path[FF_PATH_MAX]) {
    const char *list = getenv("PATH");
    FF_SCOPED char *folders = FF_OWN(strdup(list ? list : "/bin:/usr/bin"));
    for (char *rest = folders; rest;)
        if (find_in(strsep(&rest, ":"), name, path)) return true;
    return false;
}

void ff_program_locate(const char *name, const char *folder, char path[FF_PATH_MAX]) {
    FF_SCOPED char *expanded = FF_OWN(ff_expand_home(name));
    if (expanded) name = expanded;
    if (name[0] != '/') {
        if (folder && find_in(folder, name, path)) return;
        if (strchr(name, '/') ? find_in(".", name, path) : find_on_path(name, path)) return;
    }
    snprintf(path, FF_PATH_MAX, "%s", name);
}

/* The length of "{NAME}" if `text` begins with it, or else 0. */
static size_t placeholder_length(const char *text, const ff_player_option *option) {
    const size_t length = strlen(option->name);
    const bool found =
        *text == '{' && strncmp(text + 1, option->name, length) == 0 && text[length + 1] == '}';
    return found ? length + strlen("{}") : 0;
}

bool ff_text_takes_option(const char *text, const ff_player_option *option) {
    for (; *text; text++)
        if (placeholder_length(text, option)) return true;
    return false;
}

/* Writes the value of the placeholder at `text`, or else its first byte. Returns the rest. */
static const char *fill_one(const ff_player *player, const char *text, FILE *out) {
    for (int i = 0; i < player->option_count; i++) {
        const size_t length = placeholder_length(text, &player->options[i]);
        if (!length) continue;
        fputs(player->options[i].value, out);
        return text + length;
    }
    fputc(*text, out);
    return text + 1;
}

char *ff_fill_options(const ff_player *player, const char *text) {
    char *filled = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&filled, &size);
    if (!out) return NULL;
    while (*text) text = fill_one(player, text, out);
    if (fclose(out) == 0) return filled;
    free(filled);
    return NULL;
}

/* 0 for anything but a file that can be read. */
static uint64_t hash_file(const char *path) {
    FILE *stream = is_file(path) ? fopen(path, "rbe") : NULL;
    if (!stream) return 0;
    uint64_t hash = 1;
    char block[BLOCK_BYTES];
    for (size_t size = 0; (size = fread(block, 1, sizeof block, stream));)
        hash = XXH3_64bits_withSeed(block, size, hash);
    fclose(stream);
    return hash;
}

static uint64_t hash_argument(const char *word, const char *folder) {
    const char *equals = strchr(word, '=');
    if (word[0] == '-' && equals) word = equals + 1;
    if (!folder || word[0] == '/') return hash_file(word);
    char path[FF_PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, word);
    return hash_file(path);
}

ff_program_files ff_program_files_of(const ff_player *player) {
    ff_program_files files = {0};
    for (int i = 0; i < FF_MAX_WORDS && player->program.words[i]; i++) {
        FF_SCOPED char *word = FF_OWN(ff_fill_options(player, player->program.words[i]));
        if (!word) continue;
        char path[FF_PATH_MAX];
        if (i == 0) ff_program_locate(word, player->folder, path);
        files.hashes[i] = i == 0 ? hash_file(path) : hash_argument(word, player->folder);
    }
    return files;
}

uint64_t ff_program_hash(const ff_program_files *before, const ff_program_files *after) {
    uint64_t hash = 0;
    for (int i = 0; i < FF_MAX_WORDS; i++)
        if (before->hashes[i] && before->hashes[i] == after->hashes[i])
            hash = ff_mix(hash + before->hashes[i]);
    return hash;
}
