/* Reading the description of a player. */
#include "arena/player.h"
#include "arena/words.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "search/search.h"
#include <ctype.h>
#include <string.h>

#define MAX_SECONDS 1e6
#define LEAST_MOVETIME_MS 0.01
#define LEAST_CLOCK_SECONDS 0.001
#define MAX_NODES 1000000000000000U
#define MAX_EXACT_EMPTIES 60
#define OPTION_PREFIX "option."
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define KEY_CHARACTERS LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

enum { MAX_INIT_BYTES = 4096 };

static const char *const kind_names[] = {
    [FF_PLAYER_WEIGHTS] = "weights", [FF_PLAYER_NBOARD] = "nboard", [FF_PLAYER_GTP] = "gtp"};

const char *ff_player_kind_name(ff_player_kind kind) {
    return kind_names[kind];
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

ff_player_kind ff_player_kind_of(const char *text) {
    for (ff_player_kind kind = FF_PLAYER_NBOARD; text && kind < FF_COUNT(kind_names); kind++)
        if (starts_with(text, kind_names[kind]) && text[strlen(kind_names[kind])] == ':')
            return kind;
    return FF_PLAYER_WEIGHTS;
}

/* Text that is sent to an engine has to stay one line. */
static ff_error *check_line(const char *key, const char *value, size_t size) {
    if (strlen(value) >= size) return FF_USAGE("%s is longer than %zu bytes", key, size - 1);
    return strpbrk(value, "\r\n") ? FF_USAGE("%s must be one line", key) : NULL;
}

static ff_error *replace_path(char **path, const char *value) {
    free(*path);
    *path = ff_expand_home(value);
    return *path ? NULL : FF_NO_MEMORY();
}

static ff_error *set_name(ff_player *player, const char *value) {
    ff_copy_printable(player->name, sizeof player->name, value);
    return NULL;
}

static ff_error *set_folder(ff_player *player, const char *value) {
    return replace_path(&player->folder, value);
}

static ff_error *set_log(ff_player *player, const char *value) {
    return replace_path(&player->program.log_path, value);
}

static ff_error *add_init(ff_player *player, const char *value) {
    ff_program *program = &player->program;
    FF_TRY(check_line("init", value, MAX_INIT_BYTES));
    if (program->init_count == FF_MAX_INIT_COMMANDS)
        return FF_USAGE("a player has at most %d init commands", FF_MAX_INIT_COMMANDS);
    char *command = strdup(value);
    if (!command) return FF_NO_MEMORY();
    program->init[program->init_count++] = command;
    return NULL;
}

static ff_error *set_depth(ff_player *player, const char *value) {
    return ff_parse_int("depth", value, 1, FF_MAX_DEPTH, &player->budget.depth);
}

static ff_error *set_nodes(ff_player *player, const char *value) {
    return ff_parse_u64("nodes", value, 1, MAX_NODES, &player->budget.nodes);
}

static ff_error *set_movetime(ff_player *player, const char *value) {
    double milliseconds = 0;
    FF_TRY(ff_parse_real("movetime", value, LEAST_MOVETIME_MS, 1000 * MAX_SECONDS, &milliseconds));
    player->budget.movetime = milliseconds / 1000;
    return NULL;
}

static ff_error *set_clock(ff_player *player, const char *value) {
    const char *plus = value + strcspn(value, "+");
    FF_SCOPED char *initial = FF_OWN(strndup(value, (size_t)(plus - value)));
    if (!initial) return FF_NO_MEMORY();
    ff_budget *budget = &player->budget;
    FF_TRY(ff_parse_real("clock (SECONDS+INCREMENT)", initial, LEAST_CLOCK_SECONDS, MAX_SECONDS,
                         &budget->clock));
    return ff_parse_real("the clock's increment", *plus ? plus + 1 : "0", 0, MAX_SECONDS,
                         &budget->increment);
}

static ff_error *set_exact(ff_player *player, const char *value) {
    return ff_parse_int("exact", value, 0, MAX_EXACT_EMPTIES, &player->exact);
}

static ff_error *set_probcut(ff_player *player, const char *value) {
    player->probcut = strcmp(value, "on") == 0;
    if (player->probcut || strcmp(value, "off") == 0) return NULL;
    return FF_USAGE("probcut must be on or off, not '%s'", value);
}

static ff_error *set_book(ff_player *player, const char *value) {
    return replace_path(&player->book.path, value);
}

static ff_error *set_book_loss(ff_player *player, const char *value) {
    return ff_parse_real("book-loss", value, 0, FF_SQUARES, &player->book.loss);
}

static const struct {
    const char *key;
    ff_error *(*set)(ff_player *player, const char *value);
} setters[] = {
    {.key = "name", .set = set_name},         {.key = "dir", .set = set_folder},
    {.key = "depth", .set = set_depth},       {.key = "nodes", .set = set_nodes},
    {.key = "movetime", .set = set_movetime}, {.key = "clock", .set = set_clock},
    {.key = "exact", .set = set_exact},       {.key = "probcut", .set = set_probcut},
    {.key = "init", .set = add_init},         {.key = "log", .set = set_log},
    {.key = "book", .set = set_book},         {.key = "book-loss", .set = set_book_loss},
};

ff_error *ff_player_set_option(ff_player *player, const char *name, const char *value) {
    if (!*name || name[strspn(name, KEY_CHARACTERS)])
        return FF_USAGE("an option's name is letters, digits, '_', '-' and '.', not '%.80s'", name);
    FF_TRY(check_line("an option's name", name, FF_OPTION_NAME_SIZE));
    FF_TRY(check_line(name, value, FF_OPTION_VALUE_SIZE));
    if (player->kind == FF_PLAYER_WEIGHTS)
        FF_TRY(ff_search_parameter_set(&(ff_search_parameters){0}, name, value));
    int index = 0;
    while (index < player->option_count && strcmp(player->options[index].name, name) != 0) index++;
    if (index == FF_MAX_PLAYER_OPTIONS)
        return FF_USAGE("a player has at most %d options", FF_MAX_PLAYER_OPTIONS);
    if (index == player->option_count) player->option_count++;
    snprintf(player->options[index].name, FF_OPTION_NAME_SIZE, "%s", name);
    snprintf(player->options[index].value, FF_OPTION_VALUE_SIZE, "%s", value);
    return NULL;
}

ff_error *ff_player_set(ff_player *player, const char *key, const char *value) {
    if (!*value) return FF_USAGE("%s needs a value", key);
    if (starts_with(key, OPTION_PREFIX))
        return ff_player_set_option(player, key + strlen(OPTION_PREFIX), value);
    for (size_t i = 0; i < FF_COUNT(setters); i++)
        if (strcmp(key, setters[i].key) == 0) return setters[i].set(player, value);
    return FF_USAGE("unknown option '%s'; use name, dir, depth, nodes, movetime, clock, exact, "
                    "probcut, book, book-loss, init, log or option.NAME",
                    key);
}

/* The length of KEY if `text` begins with ",KEY=", or else 0. Anything like a key counts, even
 * after a space, so that a misspelt one is refused and does not join the value before it. */
static size_t key_length(const char *text) {
    if (*text != ',') return 0;
    const char *key = text + 1 + strspn(text + 1, " ");
    const char *end = key + strspn(key, KEY_CHARACTERS);
    return isalpha((unsigned char)*key) && *end == '=' ? (size_t)(end - text - 1) : 0;
}

/* Whether `text` begins with "KEY=", but for case and punctuation, as "Move-Time=" does. */
static bool resembles(const char *text, const char *key) {
    for (; *text != '='; text++) {
        if (*key == '-') key++;
        if (*text == '-' || *text == '_') continue;
        if (tolower((unsigned char)*text) != *key++) return false;
    }
    return !*key;
}

/* An engine's own arguments may look like keys, as in "-set a=1,max_depth=9". So a command ends
 * only at a plain word, at an option, or at what is nearly one of our keys. */
static bool ends_command(const char *text) {
    const size_t length = key_length(text);
    if (!length) return false;
    const char *key = text + 1;
    if (strspn(key, LOWER_CASE) == length || starts_with(key, OPTION_PREFIX)) return true;
    for (size_t i = 0; i < FF_COUNT(setters); i++)
        if (resembles(key, setters[i].key)) return true;
    return false;
}

/* A key within quotes, or after a backslash, is a part of the command. */
static ff_error *find_command_end(const char *text, size_t *length) {
    const char *end = text;
    char quote = 0;
    for (; *end && (quote || !ends_command(end)); end++) {
        if (*end == '\\' && end[1])
            end++;
        else if (*end == quote)
            quote = 0;
        else if (!quote && strchr("\"'", *end))
            quote = *end;
    }
    *length = (size_t)(end - text);
    return quote ? FF_USAGE("a quote in the command is not closed") : NULL;
}

static const char *next_key(const char *text) {
    while (*text && !key_length(text)) text++;
    return text;
}

static ff_error *set_keys(ff_player *player, const char *text) {
    while (*text) {
        const char *end = next_key(text + 1);
        FF_SCOPED char *key = FF_OWN(strndup(text + 1, (size_t)(end - text - 1)));
        if (!key) return FF_NO_MEMORY();
        const size_t length = key_length(text);
        key[length] = '\0';
        FF_TRY(ff_player_set(player, key, key + length + 1));
        text = end;
    }
    return NULL;
}

/* The keys begin after the longest part that names a file, or else at the first. */
static size_t path_length(const char *text) {
    const char *best = next_key(text);
    for (const char *end = best; *end;) {
        end = next_key(end + 1);
        FF_SCOPED char *path = FF_OWN(strndup(text, (size_t)(end - text)));
        if (path && ff_path_exists(path)) best = end;
    }
    return (size_t)(best - text);
}

/* A program goes by its file's name, and so do weights with a long path. */
static const char *default_name(const ff_player *player) {
    const char **words = player->program.words;
    if (!words && strlen(player->source) <= FF_NAME_SIZE / 2) return player->source;
    const char *path = words ? words[0] : player->source;
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

static ff_error *split_command(ff_player *player) {
    FF_TRY(ff_split_command(player->source, &player->program.words));
    int count = 0;
    while (player->program.words[count]) count++;
    return count > FF_MAX_WORDS ? FF_USAGE("the command has over %d words", FF_MAX_WORDS) : NULL;
}

ff_error *ff_player_parse(const char *text, ff_player *player) {
    *player = FF_UNSET_PLAYER;
    player->kind = ff_player_kind_of(text);
    const bool is_program = player->kind != FF_PLAYER_WEIGHTS;
    if (is_program) text = strchr(text, ':') + 1;
    size_t length = is_program ? 0 : path_length(text);
    if (is_program) FF_TRY(find_command_end(text, &length));
    player->source = strndup(text, length);
    if (!player->source) return FF_NO_MEMORY();
    if (is_program) FF_TRY(split_command(player));
    if (!length) return FF_USAGE("name weights, nboard:COMMAND or gtp:COMMAND");
    FF_TRY(set_name(player, default_name(player)));
    return set_keys(player, text + length);
}
