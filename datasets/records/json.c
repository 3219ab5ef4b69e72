/* JSON and JSON Lines:
 *
 *     value  = record | list of values | object of values
 *     record = text | list of single moves | list of squares | object that is a table's row
 *
 * If one item of a list is a record, all are. Nothing within a record is another. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/columns.h"
#include "datasets/records/fields.h"
#include "datasets/records/format.h"
#include "datasets/records/json_values.h"
#include <stdio.h>
#include <strings.h>

#define NO_MOVE "z?" /* stands in a game for an item that is no move */
enum { CELL_BYTES = 4096, KEY_BYTES = 64 };

typedef struct {
    ff_lines *lines;
    ff_json_values values;
    json_t *records; /* found in the last value */
    size_t given;
    bool any_record;
    bool damaged;         /* so it may be data, and must not be passed over as something else */
    bool list_of_records; /* the values at the top are */
    ff_row keys, cells;   /* of the object in hand */
    ff_row chosen_keys;   /* those that `columns` was chosen for */
    ff_columns columns;
    char record_key[KEY_BYTES]; /* the first object's, which every other must have too */
} json_file;

static const char *text_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

static void append(char cell[CELL_BYTES], const char *text) {
    const size_t used = strlen(cell);
    snprintf(cell + used, CELL_BYTES - used, "%s ", text);
}

/* "f5"; or if `in_objects`, {"move": "f5"} too. NULL for anything else. */
static const char *move_of(json_t *item, bool in_objects) {
    static const char *const keys[] = {"move", "m", "square", "played"};
    for (size_t i = 0; in_objects && i < FF_COUNT(keys); i++)
        if (json_object_get(item, keys[i])) return move_of(json_object_get(item, keys[i]), false);
    const char *rest = ff_move_scan(text_of(item), &(int){0});
    return rest && !*rest ? text_of(item) : NULL;
}

/* 64 squares, or eight rows that are each a text or a list. */
static bool join_squares(json_t *list, bool is_row, char cell[CELL_BYTES]) {
    const size_t count = json_array_size(list);
    if (count != FF_BOARD_SIDE && (is_row || count != FF_SQUARES)) return false;
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_array_get(list, i);
        if (json_is_string(item) && json_string_length(item) <= FF_BOARD_SIDE)
            append(cell, ff_is_missing(text_of(item)) ? "-" : text_of(item));
        else if (is_row || count != FF_BOARD_SIDE || !join_squares(item, true, cell))
            return false;
    }
    return is_row || ff_cell_kind_of(cell) == FF_CELL_BOARD;
}

/* Single moves, or numbers. An item that is neither stays in as a fault, unless it is an object at
 * the end, such as a resignation. Objects with boards, or texts with several moves, are records. */
static bool join_moves(json_t *list, bool in_objects, char cell[CELL_BYTES]) {
    const size_t count = json_array_size(list);
    const bool numbers = ff_is_number(text_of(json_array_get(list, 0)));
    bool any_move = !count;
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_array_get(list, i);
        const char *move = numbers ? text_of(item) : move_of(item, in_objects);
        if (json_object_get(item, "board") || json_is_array(item) ||
            ff_cell_kind_of(text_of(item)) != FF_CELL_OTHER)
            return false;
        any_move |= move != NULL;
        if (move || !json_is_object(item) || i + 1 < count) append(cell, move ? move : NO_MOVE);
    }
    return any_move;
}

/* The value as a table's cell, in plain characters, for the caller to free. Objects are the moves
 * of one game only under a key that says so. */
static char *cell_of(const json_file *self, const char *key, json_t *value) {
    if (json_is_string(value)) return ff_plain_record_text(text_of(value));
    const char *flag = self->lines->reading->record_column;
    const bool named = ff_names_record(key) || (flag && strcasecmp(flag, key) == 0);
    char squares[CELL_BYTES] = "", moves[CELL_BYTES] = "";
    if (json_is_array(value) && join_squares(value, false, squares))
        return ff_plain_record_text(squares);
    return strdup(json_is_array(value) && join_moves(value, named, moves) ? moves : FF_NESTED_CELL);
}

/* Makes the object the row in hand. A long text is cut, since no record is so long. */
static ff_error *make_row(json_file *self, json_t *object) {
    enum { LONGEST_RECORD = 2048 };
    ff_row_clear(&self->keys);
    ff_row_clear(&self->cells);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        FF_SCOPED char *cell = FF_OWN(cell_of(self, key, value));
        if (!cell) return FF_NO_MEMORY();
        ff_row_add(&self->keys, key, strnlen(key, KEY_BYTES - 1));
        ff_row_add(&self->cells, cell,
                   ff_names_record(key) ? strlen(cell) : strnlen(cell, LONGEST_RECORD));
    }
    return NULL;
}

static ff_table_top top_of(const json_file *self) {
    return (ff_table_top){.header = &self->keys, .first = &self->cells};
}

/* If it is an object, it becomes the row in hand, and `columns` says where its record is. */
static ff_error *is_record(json_file *self, json_t *value, ff_columns *columns, bool *record) {
    if (!json_is_object(value)) {
        FF_SCOPED char *cell = FF_OWN(cell_of(self, "", value));
        if (!cell) return FF_NO_MEMORY();
        const bool is_prose =
            !ff_move_scan(cell, &(int){0}) && !ff_count_numbers(cell) && !strpbrk(cell, "=:");
        *record = ff_cell_kind_of(cell) != FF_CELL_OTHER || (!is_prose && ff_holds_moves(cell)) ||
                  (json_is_array(value) && strstr(cell, NO_MOVE));
        return NULL;
    }
    FF_TRY(make_row(self, value));
    *record = ff_columns_find_record(self->lines->reading, top_of(self), columns) &&
              strcmp(ff_row_cell(&self->cells, columns->of[FF_RECORD_COLUMN]), FF_NESTED_CELL) != 0;
    return NULL;
}

static ff_error *add(json_t *records, json_t *record) {
    return json_array_append(records, record) == 0 ? NULL : FF_NO_MEMORY();
}

static ff_error *collect(json_file *self, json_t *value, json_t *records);

/* Whether the record stands alone, rather than being moves that follow from some board. */
static bool stands_alone(const json_t *record) {
    ff_move_list list;
    ff_scan_moves(text_of(record), &list);
    ff_game game = ff_start_of(&list);
    return ff_find_board(text_of(record)) ||
           ff_play_legal(&game, list.moves, list.count) == list.count;
}

/* As in {"start": board, "games": [...]}, where reading either would lose the other. */
static ff_error *refuse_records_within(json_file *self, json_t *object, const ff_columns *columns) {
    char own_key[KEY_BYTES];
    snprintf(own_key, sizeof own_key, "%s",
             ff_row_cell(&self->keys, columns->of[FF_RECORD_COLUMN]));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(object, key, member) {
        if (ff_names_answer(key) || (columns->named && !json_is_array(member))) continue;
        FF_SCOPED char *cell = FF_OWN(cell_of(self, key, member));
        if (!cell || strcmp(cell, FF_NESTED_CELL) != 0) continue;
        json_auto_t *within = json_array();
        FF_TRY(collect(self, member, within));
        if (json_array_size(within) && stands_alone(json_array_get(within, 0)))
            return FF_FAIL("both '%s' and '%.60s' hold records; choose with --record-column",
                           own_key, key);
    }
    return NULL;
}

static ff_error *add_record(json_file *self, json_t *value, const ff_columns *columns, bool in_list,
                            json_t *records) {
    const bool settled = self->lines->reading->record_column || (in_list && columns->named);
    if (json_is_object(value) && !settled) FF_TRY(refuse_records_within(self, value, columns));
    return add(records, value);
}

static ff_error *collect_items(json_file *self, json_t *list, json_t *records) {
    const size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++) {
        ff_columns columns = {0};
        bool record = false;
        FF_TRY(is_record(self, json_array_get(list, i), &columns, &record));
        if (!record) continue;
        for (size_t k = 0; k < count; k++)
            FF_TRY(k == i ? add_record(self, json_array_get(list, k), &columns, true, records)
                          : add(records, json_array_get(list, k)));
        return NULL;
    }
    for (size_t i = 0; i < count; i++) FF_TRY(collect(self, json_array_get(list, i), records));
    return NULL;
}

/* A text or a list of moves that is a member is a record only in a list of names, such as
 * {"Tiger": "f5d6c3", "Cow": "f5d6c5"}. */
static ff_error *collect_members(json_file *self, json_t *object, bool names, json_t *records) {
    const char *flag = self->lines->reading->record_column, *key = NULL;
    if (flag && json_object_get(object, flag))
        return collect(self, json_object_get(object, flag), records);
    json_t *member = NULL;
    json_object_foreach(object, key, member) {
        FF_SCOPED char *cell = FF_OWN(cell_of(self, key, member));
        if (!cell) return FF_NO_MEMORY();
        if (names) FF_TRY(add(records, member));
        if (!names && strcmp(cell, FF_NESTED_CELL) == 0 && !ff_names_answer(key))
            FF_TRY(collect(self, member, records));
    }
    return NULL;
}

static bool is_list_of_names(const json_file *self, const ff_columns *columns) {
    if (columns->named) return false;
    bool all_moves = self->cells.count > 1;
    for (int i = 0; i < self->cells.count; i++)
        all_moves &=
            ff_holds_moves(self->cells.cells[i]) && !ff_names_answer(ff_row_cell(&self->keys, i));
    return all_moves || columns->rival != FF_ABSENT;
}

/* Adds the records of a value that is no item of a list of records. */
static ff_error *collect(json_file *self, json_t *value, json_t *records) {
    ff_columns columns = {.rival = FF_ABSENT};
    bool record = false;
    FF_TRY(is_record(self, value, &columns, &record));
    const bool names = record && json_is_object(value) && is_list_of_names(self, &columns);
    if (record && !names) return add_record(self, value, &columns, false, records);
    if (json_is_array(value)) return collect_items(self, value, records);
    return collect_members(self, value, names, records);
}

/* A list at the top that begins with a move, a number or a row may be one record, so it is read
 * whole. `value`, its first item, becomes the list. */
static ff_error *gather_list(json_file *self, json_t **value) {
    json_t *item = *value;
    *value = json_array();
    while (item) {
        if (json_array_append_new(*value, item) != 0) return FF_NO_MEMORY();
        FF_TRY(ff_json_values_next(self->lines, &self->values, true, &item));
    }
    return NULL;
}

/* The values at the top are a list too: once one is a record, all are. A value with no record in
 * it is given as a bad one. */
static ff_error *collect_top(json_file *self, json_t *value) {
    if (self->list_of_records && json_is_object(value)) return add(self->records, value);
    ff_columns columns = {0};
    bool record = false;
    if (self->values.in_list) FF_TRY(is_record(self, value, &columns, &record));
    FF_TRY(record ? add_record(self, value, &columns, true, self->records)
                  : collect(self, value, self->records));
    self->list_of_records |= json_is_object(value) && json_array_get(self->records, 0) == value;
    self->any_record |= json_array_size(self->records) > 0;
    return json_array_size(self->records) ? NULL : add(self->records, value);
}

static ff_error *read_value(json_file *self, bool *ended) {
    json_array_clear(self->records);
    self->given = 0;
    self->values.bytes = 0;
    json_auto_t *value = NULL;
    ff_error *error = ff_json_values_next(self->lines, &self->values, false, &value);
    self->damaged = error != NULL;
    FF_TRY(error);
    *ended = !value;
    if (*ended && !self->any_record)
        return FF_FAIL("the JSON holds no game or board; if it does, name their key with "
                       "--record-column");
    if (*ended) return NULL;
    const bool is_part = json_is_string(value) && json_string_length(value) <= FF_BOARD_SIDE;
    if (self->values.is_first && is_part) FF_TRY(gather_list(self, &value));
    return collect_top(self, value);
}

static ff_error *read_object(json_file *self, json_t *object, ff_record *record) {
    FF_TRY(make_row(self, object));
    const bool as_before = *self->record_key && self->keys.used == self->chosen_keys.used &&
                           memcmp(self->keys.text, self->chosen_keys.text, self->keys.used) == 0;
    if (as_before) return ff_columns_read(self->lines, &self->columns, &self->cells, record);
    ff_columns columns;
    if (!ff_columns_find_record(self->lines->reading, top_of(self), &columns))
        return FF_FAIL("this object holds no game or board; if it does, name the key with "
                       "--record-column");
    const char *key = ff_row_cell(&self->keys, columns.of[FF_RECORD_COLUMN]);
    if (*self->record_key && strcmp(key, self->record_key) != 0)
        return FF_FAIL("this object has no record in '%s', as the first has", self->record_key);
    FF_TRY(ff_columns_choose(self->lines, top_of(self), &columns));
    snprintf(self->record_key, sizeof self->record_key, "%s", key);
    self->chosen_keys = self->keys;
    self->columns = columns;
    return ff_columns_read(self->lines, &self->columns, &self->cells, record);
}

static ff_error *next(ff_lines *lines, void *state, ff_record *record, ff_found *found) {
    json_file *self = state;
    self->lines = lines;
    if (!self->records && !(self->records = json_array()))
        return ff_lines_fatal(lines, FF_NO_MEMORY());
    while (self->given == json_array_size(self->records)) {
        bool ended = false;
        ff_error *error = read_value(self, &ended);
        record->line = self->values.line ? self->values.line : lines->number;
        if (error || ended) return ff_lines_fatal(lines, error);
    }
    json_t *item = json_array_get(self->records, self->given++);
    record->line = self->values.line;
    *found = FF_FOUND_RECORD;
    if (json_is_object(item)) return read_object(self, item, record);
    FF_SCOPED char *cell = FF_OWN(cell_of(self, "", item));
    if (!cell) return ff_lines_fatal(lines, FF_NO_MEMORY());
    if (!*cell || strcmp(cell, FF_NESTED_CELL) == 0)
        return FF_FAIL("this item holds no game or board");
    FF_TRY(ff_cell_read(lines, ff_text_trim(cell), record));
    self->any_record = true;
    return NULL;
}

static ff_error *recognise(ff_lines *lines, void *state, const char *line, bool *recognised) {
    (void)lines;
    (void)state;
    line += strspn(line, " \t");
    if (*line != '{' && *line != '[') return NULL;
    const char second = line[1 + strspn(line + 1, " \t")];
    *recognised = !second || second == '"' || (*line == '[' && (second == '{' || second == '['));
    return NULL;
}

static const char *name(const void *state) {
    const json_file *self = state;
    return self->any_record || self->damaged ? "JSON" : NULL;
}

static void close_json(void *state) {
    json_decref(((json_file *)state)->records);
}

const ff_record_format ff_json_format = {.state_bytes = sizeof(json_file),
                                         .recognise = recognise,
                                         .next = next,
                                         .name = name,
                                         .close = close_json};
