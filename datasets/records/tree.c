#include "datasets/records/tree.h"
#include "base/memory.h"
#include <ctype.h>
#include <string.h>

typedef struct {
    ff_tree tree;
    ff_property current;
    size_t name_length, value_length;
    uint64_t depth;
    bool in_value, escaped, ggf, off_main_line, overflowed;
} scanner;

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

bool ff_tree_recognise(ff_source *source, const char *line) {
    (void)source;
    return find_game(line) && *line != '[';
}

static void end_value(scanner *scan) {
    static const char *const wanted[] = {"B",  "W",  "GM", "TY", "BO", "SZ", "AB",
                                         "AW", "AE", "PL", "TI", "TB", "TW"};
    ff_property *property = &scan->current;
    property->value[scan->value_length] = '\0';
    const char *trimmed = ff_text_trim(property->value);
    memmove(property->value, trimmed, strlen(trimmed) + 1);
    if (strcmp(property->name, "GM") == 0) scan->ggf = isalpha((unsigned char)*property->value);
    for (size_t i = 0; i < FF_COUNT(wanted) && !scan->off_main_line; i++) {
        if (strcmp(property->name, wanted[i]) != 0) continue;
        scan->overflowed = scan->tree.count == FF_TREE_PROPERTIES_MAX;
        if (!scan->overflowed) scan->tree.items[scan->tree.count++] = *property;
    }
    scan->in_value = false;
    scan->value_length = 0;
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
    if (scan->in_value) {
        scan_value(scan, c);
    } else if (isalpha((unsigned char)c)) {
        if (!scan->name_length) name[1] = '\0';
        if (scan->name_length < 2) name[scan->name_length] = (char)toupper((unsigned char)c);
        if (++scan->name_length > 2) name[0] = '?';
    } else {
        scan->name_length = 0;
        scan->in_value = c == '[';
        scan->current.line = line;
        scan->depth += (c == '(') - (c == ')');
        scan->off_main_line |= c == ')'; /* the first subtree of each fork is the game */
    }
}

static bool starts_game(const char *text) {
    return strncasecmp(text, "(;GM[", 5) == 0;
}

static ff_error *scan_game(ff_source *source, const char *text, scanner *scan) {
    for (char *line = NULL;; text = line) {
        const uint64_t number = ff_text_line_number(source->text);
        do {
            const bool within = scan->depth && (scan->ggf || !scan->in_value);
            const bool cut = within && *text == '(' && starts_game(text);
            if (!cut) scan_character(scan, *text ? *text : ' ', number);
            if (!cut && scan->depth) continue;
            source->rest = (char *)text + !cut;
            return cut ? FF_FAIL("the game is cut short: another begins before its ')'") : NULL;
        } while (*text++);
        FF_TRY(ff_source_line(source, &line));
        if (!line) return FF_FAIL("the game is cut short: the file ends before its ')'");
    }
}

ff_error *ff_tree_parse_ggf(const char *text, ff_tree *tree) {
    FF_SCOPED scanner *scan = FF_OWN(calloc(1, sizeof *scan));
    if (!scan) return FF_NO_MEMORY();
    scan->ggf = true;
    do {
        scan_character(scan, *text++, 1);
    } while (*text && scan->depth);
    if (scan->depth || scan->overflowed) return FF_FAIL("the GGF game is damaged or cut short");
    *tree = scan->tree;
    return NULL;
}

static ff_error *interpret(const scanner *scan, ff_record *record, ff_found *found) {
    const ff_tree *tree = &scan->tree;
    const char *game = ff_tree_value(tree, "GM");
    const bool ggf = game ? scan->ggf : ff_tree_value(tree, "BO") != NULL;
    if (!ggf && (!game || strcmp(game, "2") != 0))
        return FF_FAIL("this is not Othello, which has GM[2] in SGF and GM[Othello] in GGF");
    *found = FF_FOUND_OTHER_GAME;
    if (ggf ? ff_ggf_is_other(tree) : ff_sgf_is_other(tree)) return NULL;
    if (scan->overflowed) return FF_FAIL("the game has more moves than a board has room for");
    *found = FF_FOUND_RECORD;
    if (!ggf) FF_TRY(ff_sgf_start(tree, record));
    for (const ff_property *item = tree->items; item < tree->items + tree->count; item++) {
        ff_error *error = ggf ? ff_ggf_apply(item, &record->game) : ff_sgf_apply(item, record);
        if (!error) continue;
        record->line = item->line;
        return error;
    }
    return NULL;
}

ff_error *ff_tree_next(ff_source *source, ff_record *record, ff_found *found) {
    const char *start = NULL;
    while (!start) {
        char *line = NULL;
        FF_TRY(ff_source_content(source, &line));
        if (!line) return NULL;
        record->line = ff_text_line_number(source->text);
        start = find_game(line);
        if (!start && (strstr(line, "]B[") || strstr(line, ";B[")))
            return FF_FAIL("these moves belong to no game: it must begin with '(;'");
    }
    FF_SCOPED scanner *scan = FF_OWN(calloc(1, sizeof *scan));
    if (!scan) {
        source->broken = true;
        return FF_NO_MEMORY();
    }
    FF_TRY(scan_game(source, start, scan));
    return interpret(scan, record, found);
}
