#include "datasets/records/tree.h"
#include "base/memory.h"
#include "core/ggf.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <string.h>

enum { GAME_BYTES = 1 << 16 };
enum { NAME_LETTERS = 2 }; /* no longer name bears on play */

/* The state of reading one game, character by character. */
typedef struct {
    ff_property current;
    size_t name_length, value_length;
    uint64_t depth; /* of brackets */
    bool in_value, escaped, ggf, off_main_line, overflowed;
    ff_tree *tree;
    char *text;
    size_t length;
} scanner;

typedef struct {
    bool ggf; /* the last game was */
    ff_tree tree;
    char text[GAME_BYTES];
} tree_file;

const char *ff_tree_value(const ff_tree *tree, const char *name) {
    for (int i = 0; i < tree->count; i++)
        if (strcmp(tree->items[i].name, name) == 0) return tree->items[i].value;
    return NULL;
}

/* Where a game begins in the line, or NULL. */
static const char *find_game(const char *line) {
    for (const char *at = line; (at = strchr(at, '(')); at++) {
        const char next = at[1 + strspn(at + 1, " \t")];
        if (next == ';' || (!next && at == line + strspn(line, " \t"))) return at;
    }
    return NULL;
}

static ff_error *recognise(ff_source *source, void *state, char *line, bool *recognised) {
    (void)source;
    (void)state;
    *recognised = find_game(line) && *line != '[';
    return NULL;
}

static bool bears_on_play(const scanner *scan) {
    static const char *const both[] = {"B",  "W",  "GM", "TY", "BO", "SZ",
                                       "AB", "AW", "AE", "PL", "TI"};
    const char *name = scan->current.name;
    for (size_t i = 0; i < FF_COUNT(both); i++)
        if (name[0] == both[i][0] && name[1] == both[i][1]) return true;
    return scan->ggf &&
           (strcmp(name, "TB") == 0 || strcmp(name, "TW") == 0); /* in SGF, territory */
}

static void end_value(scanner *scan) {
    ff_property *property = &scan->current;
    ff_tree *tree = scan->tree;
    property->value[scan->value_length] = '\0';
    scan->in_value = false;
    scan->value_length = 0;
    if (!bears_on_play(scan)) return;
    const char *trimmed = ff_text_trim(property->value);
    memmove(property->value, trimmed, strlen(trimmed) + 1);
    if (strcmp(property->name, "GM") == 0) scan->ggf = isalpha((unsigned char)*property->value);
    if (scan->off_main_line) return;
    scan->overflowed = tree->count == FF_TREE_PROPERTIES_MAX;
    if (!scan->overflowed) tree->items[tree->count++] = *property;
}

static void scan_value(scanner *scan, char c) {
    const bool literal = scan->escaped;
    scan->escaped = c == '\\' && !literal && !scan->ggf;
    if (c == ']' && !literal)
        end_value(scan);
    else if (!scan->escaped && scan->value_length < FF_TREE_VALUE_MAX - 1)
        scan->current.value[scan->value_length++] = c;
}

static void scan_character(scanner *scan, char c, uint64_t line) {
    char *name = scan->current.name;
    if (scan->length < GAME_BYTES - 1) scan->text[scan->length++] = c;
    scan->text[scan->length] = 0;
    if (scan->in_value) {
        scan_value(scan, c);
    } else if (isalpha((unsigned char)c)) {
        if (!scan->name_length) name[1] = '\0';
        if (scan->name_length < NAME_LETTERS)
            name[scan->name_length] = (char)toupper((unsigned char)c);
        if (++scan->name_length > NAME_LETTERS) name[0] = '?';
    } else {
        scan->name_length = 0;
        scan->in_value = c == '[';
        scan->current.line = line;
        if (c == '(') scan->depth++;
        if (c == ')') scan->depth--;
        scan->off_main_line |= c == ')'; /* the first subtree of each fork is the game */
    }
}

/* Outside SGF's comments, this can only be the next game. */
static bool another_game_begins(const scanner *scan, const char *text) {
    const bool within = scan->depth && (scan->ggf || !scan->in_value);
    return *text == '(' && within && strncasecmp(text, "(;GM[", strlen("(;GM[")) == 0;
}

/* Scans from the game's opening bracket, and leaves what follows its last to the source. */
static ff_error *scan_game(ff_source *source, char *text, scanner *scan) {
    while (text) {
        for (; *text; text++) {
            source->rest = text;
            if (another_game_begins(scan, text))
                return FF_FAIL("the game is cut short: another begins before its ')'");
            scan_character(scan, *text, source->line);
            source->rest = text + 1;
            if (!scan->depth) return NULL;
        }
        scan_character(scan, '\n', source->line); /* for the line's end */
        source->rest = NULL;
        FF_TRY(ff_source_line(source, &text));
    }
    return FF_FAIL("the game is cut short: the file ends before its ')'");
}

static ff_error *play_tree(const ff_tree *tree, ff_record *record) {
    FF_TRY(ff_sgf_start(tree, &record->game));
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        ff_error *error = ff_sgf_apply(item, &record->game);
        if (!error) continue;
        record->line = item->line;
        return error;
    }
    return NULL;
}

static ff_error *play_ggf(const scanner *scan, ff_record *record, ff_found *found) {
    ff_ggf_game read;
    const char *at = scan->text;
    ff_error *error = ff_ggf_scan(&at, &read);
    for (const char *c = scan->text; error && c < at; c++) record->line += *c == '\n';
    *found = read.other_game ? FF_FOUND_OTHER_GAME : FF_FOUND_RECORD;
    record->game = read.game;
    record->tags = read.tags;
    return error;
}

static ff_error *find_next_game(ff_source *source, ff_record *record, char **start) {
    for (*start = NULL; !*start;) {
        char *line = NULL;
        FF_TRY(ff_source_content(source, &line));
        if (!line) return NULL;
        record->line = source->line;
        *start = (char *)find_game(line);
        if (*start) return NULL;
        if (strstr(line, "]B[") || strstr(line, ";B["))
            return FF_FAIL("these moves belong to no game: it must begin with '(;'");
        ff_leave_out(source, &source->titles);
    }
    return NULL;
}

static ff_error *next(ff_source *source, void *state, ff_record *record, ff_found *found) {
    tree_file *file = state;
    ff_tree *tree = &file->tree;
    char *start = NULL;
    FF_TRY(find_next_game(source, record, &start));
    if (!start) return NULL;
    scanner scan = {.tree = tree, .text = file->text};
    tree->count = 0;
    FF_TRY(scan_game(source, start, &scan));
    const char *game = ff_tree_value(tree, "GM");
    file->ggf = game ? scan.ggf : ff_tree_value(tree, "BO") != NULL;
    if (!file->ggf && (!game || strcmp(game, "2") != 0))
        return FF_FAIL("this is not Othello, which has GM[2] in SGF and GM[Othello] in GGF");
    if (file->ggf) return play_ggf(&scan, record, found);
    *found = FF_FOUND_OTHER_GAME;
    if (ff_sgf_is_other(tree)) return NULL;
    if (scan.overflowed) return FF_FAIL("the game has more moves than a board has room for");
    *found = FF_FOUND_RECORD;
    return play_tree(tree, record);
}

static const char *name(const void *state) {
    return ((const tree_file *)state)->ggf ? "GGF" : "SGF";
}

const ff_record_format ff_tree_format = {
    .state_bytes = sizeof(tree_file), .recognise = recognise, .next = next, .name = name};
