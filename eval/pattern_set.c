#include "eval/pattern_set.h"
#include "base/memory.h"
#include "core/moves.h"
#include "core/notation.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define GAPS " \t\r,;"

static const char *const symmetry_names[FF_SYMMETRIES] = {"I", "H",  "V",  "R",
                                                          "T", "TH", "TV", "TR"};

static uint64_t image_of(const ff_pattern_table *table, int symmetry) {
    uint64_t squares = 0;
    for (int i = 0; i < table->length; i++) squares |= (uint64_t)1 << table->squares[i];
    return ff_transform(squares, symmetry);
}

static void append_text(ff_pattern_set *set, const char *before, const char *word) {
    const size_t used = strlen(set->text);
    snprintf(set->text + used, sizeof set->text - used, "%s%s", before, word);
}

static ff_error *place(ff_pattern_set *set, ff_pattern_table *table, int symmetry) {
    if (set->placement_count == FF_MAX_PLACEMENTS)
        return FF_FAIL("the set has more than %d placements; drop a pattern", FF_MAX_PLACEMENTS);
    const int placement = set->placement_count++;
    table->placements++;
    set->offset[placement] = table->offset;
    set->empty_index[placement] = (uint16_t)(table->size - 1);
    for (int i = table->length - 1, value = 1; i >= 0; i--, value *= 3) {
        const int square = ff_transform_square(table->squares[i], symmetry);
        set->squares[placement][i] = (uint8_t)square;
        set->place_value[square][placement] = (uint16_t)value;
        for (int four = 0; four < 16; four++)
            if (four >> square % 4 & 1) set->four_values[square / 4][four][placement] += value;
    }
    append_text(set, " ", symmetry_names[symmetry]);
    return NULL;
}

static bool is_placed(const ff_pattern_set *set, const ff_pattern_table *table, int symmetry) {
    for (int p = table->first_placement; p < set->placement_count; p++) {
        uint64_t squares = 0;
        for (int i = 0; i < table->length; i++) squares |= (uint64_t)1 << set->squares[p][i];
        if (squares == image_of(table, symmetry)) return true;
    }
    return false;
}

/* `named` lists the symmetries; without it, one is taken for each distinct image. */
static ff_error *place_all(ff_pattern_set *set, ff_pattern_table *table, char *named) {
    char *rest = NULL;
    for (char *word = named ? strtok_r(named, GAPS, &rest) : NULL; word;
         word = strtok_r(NULL, GAPS, &rest)) {
        int symmetry = 0;
        while (symmetry < FF_SYMMETRIES && strcasecmp(word, symmetry_names[symmetry]) != 0)
            symmetry++;
        if (symmetry == FF_SYMMETRIES)
            return FF_FAIL("'%.20s' is not a symmetry; use I H V R T TH TV TR", word);
        if (is_placed(set, table, symmetry))
            return FF_FAIL("symmetry %s repeats a placement; drop it", word);
        FF_TRY(place(set, table, symmetry));
    }
    for (int symmetry = 0; symmetry < FF_SYMMETRIES; symmetry++) {
        if (is_placed(set, table, symmetry)) continue;
        if (named)
            return FF_FAIL("placement %s is missing; add it, or drop the list after '|'",
                           symmetry_names[symmetry]);
        FF_TRY(place(set, table, symmetry));
    }
    return NULL;
}

static ff_error *parse_squares(ff_pattern_table *table, const char *text) {
    table->size = 1;
    for (text += strspn(text, GAPS); *text; text += strspn(text, GAPS)) {
        int square = 0;
        const char *after = ff_move_scan(text, &square);
        if (!after || square == FF_PASS || isdigit((unsigned char)*after))
            return FF_FAIL("'%.*s' is not a square; write a1 to h8", (int)strcspn(text, GAPS) % 32,
                           text);
        if (image_of(table, 0) >> square & 1)
            return FF_FAIL("square %s is listed twice", ff_move_name(square));
        if (table->length == FF_MAX_SQUARES)
            return FF_FAIL("a pattern has at most %d squares", FF_MAX_SQUARES);
        table->squares[table->length++] = (uint8_t)square;
        table->size *= 3;
        text = after;
    }
    return table->length ? NULL : FF_FAIL("the pattern has no squares");
}

static char *trim(char *text) {
    text += strspn(text, GAPS);
    for (size_t n = strlen(text); n && strchr(GAPS, text[n - 1]); n--) text[n - 1] = '\0';
    return text;
}

static ff_error *parse_table(ff_pattern_set *set, const char *name, char *squares) {
    if (set->table_count == FF_MAX_TABLES)
        return FF_FAIL("the set has more than %d patterns", FF_MAX_TABLES);
    ff_pattern_table *table = &set->tables[set->table_count++];
    if (!*name || strlen(name) >= sizeof table->name)
        return FF_FAIL("a pattern's name has 1 to %zu bytes", sizeof table->name - 1);
    snprintf(table->name, sizeof table->name, "%s", name);
    char *named = strchr(squares, '|');
    if (named) *named++ = '\0';
    FF_TRY(parse_squares(table, squares));
    table->offset = set->entries;
    table->first_placement = set->placement_count;
    set->entries += table->size;
    append_text(set, name, ":");
    for (int i = 0; i < table->length; i++) append_text(set, " ", ff_move_name(table->squares[i]));
    append_text(set, " ", "|");
    FF_TRY(place_all(set, table, named));
    append_text(set, "", "\n");
    return NULL;
}

/* Until all tables are known, a scalar feature's offset only says that it is present. */
static ff_error *parse_line(ff_pattern_set *set, char *line) {
    line[strcspn(line, "#")] = '\0';
    char *colon = strchr(line, ':');
    if (colon) *colon = '\0';
    line = trim(line);
    if (colon) return parse_table(set, line, colon + 1);
    if (strcasecmp(line, "mobility") == 0)
        set->mobility_offset = 1;
    else if (strcasecmp(line, "discs") == 0)
        set->discs_offset = 1;
    else if (*line && strcasecmp(line, "parity") != 0)
        return FF_FAIL("'%.40s' is neither 'name: squares' nor mobility, discs or parity", line);
    return NULL;
}

/* Gives one row to each group of configurations that the table's own symmetries exchange. */
static void number_rows(ff_pattern_set *set, const ff_pattern_table *table) {
    uint32_t *row_of = set->row_of + table->offset;
    for (uint32_t index = 0; index < table->size; index++) row_of[index] = index;
    for (int symmetry = 1; symmetry < FF_SYMMETRIES; symmetry++) {
        if (image_of(table, symmetry) != image_of(table, 0)) continue;
        uint32_t value_at[64] = {0}, moved[FF_MAX_SQUARES] = {0}, mirror = 0;
        for (int i = table->length - 1, value = 1; i >= 0; i--, value *= 3)
            value_at[table->squares[i]] = (uint32_t)value;
        for (int i = 0; i < table->length; i++)
            moved[i] = value_at[ff_transform_square(table->squares[i], symmetry)];
        uint8_t digits[FF_MAX_SQUARES] = {0};
        for (uint32_t index = 0; index < table->size; index++) {
            if (mirror < row_of[index]) row_of[index] = mirror;
            for (int i = table->length - 1; i >= 0; i--) { /* count up, in base 3 */
                mirror += moved[i];
                if (++digits[i] < 3) break;
                digits[i] = 0;
                mirror -= 3 * moved[i];
            }
        }
    }
    for (uint32_t index = 0; index < table->size; index++)
        row_of[index] = row_of[index] == index ? set->rows++ : row_of[row_of[index]];
}

static ff_error *finish(ff_pattern_set *set) {
    if (!set->table_count) return FF_FAIL("no pattern; write lines such as 'edge: a1 b1 c1 d1'");
    set->bias_offset = set->entries++;
    if (set->discs_offset) {
        set->discs_offset = set->entries;
        set->entries += 65;
        append_text(set, "discs", "\n");
    }
    if (set->mobility_offset) {
        set->mobility_offset = set->entries;
        set->entries += FF_MOBILITY_STEPS * FF_MOBILITY_STEPS;
        append_text(set, "mobility", "\n");
    }
    set->row_of = ff_table_alloc(set->entries * sizeof *set->row_of);
    if (!set->row_of) return FF_NO_MEMORY();
    for (int t = 0; t < set->table_count; t++) number_rows(set, &set->tables[t]);
    for (uint32_t entry = set->bias_offset; entry < set->entries; entry++)
        set->row_of[entry] = set->rows++;
    return NULL;
}

ff_error *ff_pattern_set_parse(const char *text, ff_pattern_set **out) {
    char copy[FF_MAX_SET_TEXT], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= FF_MAX_SET_TEXT)
        return FF_FAIL("a pattern set has at most %d bytes", FF_MAX_SET_TEXT - 1);
    ff_pattern_set *set = ff_table_alloc(sizeof *set);
    if (!set) return FF_NO_MEMORY();
    ff_error *error = NULL;
    for (int number = 1; rest && !error; number++) {
        error = parse_line(set, strsep(&rest, "\n"));
        if (error) error = FF_WRAP(error, "line %d", number);
    }
    if (!error) error = finish(set);
    if (error) ff_pattern_set_free(set);
    *out = error ? NULL : set;
    return error;
}

void ff_pattern_set_free(ff_pattern_set *set) {
    if (set) ff_table_free(set->row_of);
    ff_table_free(set);
}

static uint32_t steps(uint64_t moves) {
    const int count = __builtin_popcountll(moves);
    return count < FF_MOBILITY_STEPS ? (uint32_t)count : FF_MOBILITY_STEPS - 1;
}

int ff_pattern_set_lookups(const ff_pattern_set *set, ff_board board,
                           uint32_t entries[FF_MAX_LOOKUPS]) {
    int count = 0;
    for (const ff_pattern_table *table = set->tables; table < set->tables + set->table_count;
         table++)
        for (int p = 0; p < table->placements; p++, count++) {
            uint32_t index = 0;
            for (int i = 0; i < table->length; i++) {
                const int square = set->squares[count][i];
                index = 3 * index +
                        (board.mover >> square & 1 ? 0 : 2 - (board.opponent >> square & 1));
            }
            entries[count] = table->offset + index;
        }
    entries[count++] = set->bias_offset;
    if (set->discs_offset) entries[count++] = set->discs_offset + __builtin_popcountll(board.mover);
    if (set->mobility_offset)
        entries[count++] = set->mobility_offset + FF_MOBILITY_STEPS * steps(ff_moves(board)) +
                           steps(ff_moves(ff_board_pass(board)));
    return count;
}
