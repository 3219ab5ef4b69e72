/* JSON and JSON Lines, in whatever shape a site or a script gave them. A record is a text of moves
 * or a board, a list of moves, or an object that has one of those; the object's other members are
 * then read like a table's columns. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/boards.h"
#include "datasets/records/columns.h"
#include "datasets/records/format.h"
#include "datasets/records/square_cells.h"
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define BETWEEN_VALUES " \t\n,`" /* a backquote closes a block that was pasted from Markdown */
enum { MAX_VALUE_BYTES = 16 << 20, MAX_DEPTH = 64, CELL_BYTES = 4096, ROWS_OF_A_BOARD = 8 };

typedef struct {
    ff_source *source;
    ff_error *source_error; /* kept while Jansson unwinds */
    const char *at;         /* within the current line; NULL before the first and after its end */
    size_t value_bytes;
    bool in_list; /* at the top: its items are read one at a time, so that it may be of any size */
    json_t *records; /* found in the last value */
    size_t given;
    uint64_t line; /* where that value began */
    bool any_record;
    bool number_boards; /* the last row had one */
    ff_columns columns;
    ff_row keys, values;
    char last_keys[FF_ROW_BYTES]; /* those that `columns` was chosen for */
    size_t last_keys_bytes;
} json_state;

/* The next character, without using it up; zero at the end. Each line ends with a newline. */
static char peek(json_state *self) {
    if (!self->at && !self->source_error) {
        char *line = NULL;
        self->source_error = ff_source_line(self->source, &line);
        self->at = line ? self->source->raw : NULL; /* plain quotes would end a string */
    }
    if (!self->at) return '\0';
    return *self->at ? *self->at : '\n';
}

static void advance(json_state *self) {
    if (self->at) self->at = *self->at ? self->at + 1 : NULL;
}

static char peek_past(json_state *self, const char *skipped) {
    while (peek(self) && strchr(skipped, peek(self))) advance(self);
    return peek(self);
}

/* Stops after whatever may close a value, so that Jansson takes nothing of the next. */
static size_t give_text(void *buffer, size_t room, void *context) {
    json_state *self = context;
    char *out = buffer;
    size_t size = 0;
    while (size < room && self->value_bytes < MAX_VALUE_BYTES && peek(self)) {
        const char c = out[size++] = peek(self);
        advance(self);
        self->value_bytes++;
        if (c == '}' || c == ']' || c == '"') break;
    }
    return size;
}

static bool is_one_move(const json_t *value) {
    int move = FF_NO_MOVE;
    const char *rest = json_is_string(value) ? ff_move_scan(json_string_value(value), &move) : NULL;
    return rest && !*rest;
}

/* The move that an item of a list stands for: "f5", or an object with one such member. Where it has
 * several, as the move played and the best one, only a usual name settles it. */
static const char *move_of(json_t *item) {
    static const char *const usual[] = {"move", "m", "square", "played"};
    if (!json_is_object(item)) return is_one_move(item) ? json_string_value(item) : NULL;
    const char *key = NULL, *found = NULL;
    json_t *value = NULL;
    int count = 0;
    json_object_foreach(item, key, value) {
        if (!is_one_move(value)) continue;
        for (size_t i = 0; i < FF_COUNT(usual); i++)
            if (strcasecmp(key, usual[i]) == 0) return json_string_value(value);
        found = json_string_value(value);
        count++;
    }
    return count == 1 ? found : NULL;
}

static bool has_board(json_t *item) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(item, key, value) {
        if (json_is_string(value) && ff_find_board(json_string_value(value))) return true;
    }
    return false;
}

static void append(char cell[CELL_BYTES], const char *text, const char *gap) {
    const size_t used = strlen(cell);
    snprintf(cell + used, CELL_BYTES - used, "%s%s", used ? gap : "", text);
}

static void write_scalar(const json_t *value, char cell[CELL_BYTES]) {
    *cell = '\0';
    if (json_is_string(value)) append(cell, json_string_value(value), "");
    if (json_is_integer(value))
        snprintf(cell, CELL_BYTES, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value)) snprintf(cell, CELL_BYTES, "%.17g", json_real_value(value));
    if (json_is_boolean(value)) append(cell, json_is_true(value) ? "true" : "false", "");
}

/* Eight rows, each a text or a list of squares; or 64 squares. */
static void join_squares(json_t *list, bool is_row, char cell[CELL_BYTES]) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        char text[CELL_BYTES];
        write_scalar(item, text);
        if (json_is_array(item) && !is_row)
            join_squares(item, true, cell);
        else if (strlen(text) == ROWS_OF_A_BOARD)
            append(cell, text, "");
        else
            append(cell, (char[]){ff_square_of_cell(text), '\0'}, "");
    }
}

/* A list that is no game of squares: a board, or numbers, which may be moves. */
static void join_other_list(json_t *list, char cell[CELL_BYTES]) {
    const size_t count = json_array_size(list);
    if (count == ROWS_OF_A_BOARD || count == FF_SQUARES) join_squares(list, false, cell);
    if (strlen(cell) == FF_SQUARES && !strchr(cell, '?')) return;
    *cell = '\0';
    for (size_t i = 0; i < count && json_is_integer(json_array_get(list, 0)); i++) {
        char text[CELL_BYTES];
        write_scalar(json_array_get(list, i), text);
        append(cell, text, " ");
    }
}

/* A list that begins with a move is a game. An item that is none stays in as a fault, unless it is
 * an object at the end, such as a resignation. */
static void join_list(json_t *list, char cell[CELL_BYTES]) {
    const size_t count = json_array_size(list);
    json_t *first = json_array_get(list, 0);
    if (!move_of(first) || has_board(first)) {
        join_other_list(list, cell);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        json_t *item = json_array_get(list, i);
        const char *move = move_of(item);
        if (!move && json_is_object(item) && i + 1 == count) break;
        append(cell, move ? move : "z?", " ");
    }
}

static ff_error *add_member(json_state *self, const char *key, json_t *value) {
    char cell[CELL_BYTES];
    write_scalar(value, cell);
    if (json_is_array(value)) join_list(value, cell);
    FF_SCOPED char *plain = FF_OWN(ff_plain_record_text(cell));
    if (!plain) return FF_NO_MEMORY();
    ff_row_add(&self->keys, key, strlen(key));
    ff_row_add(&self->values, plain, strlen(plain));
    return NULL;
}

/* What is not an object is a row of one cell. */
static ff_error *make_row(json_state *self, json_t *item) {
    ff_row_clear(&self->keys);
    ff_row_clear(&self->values);
    if (!json_is_object(item)) FF_TRY(add_member(self, "", item));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(item, key, value) {
        FF_TRY(add_member(self, key, value));
    }
    self->number_boards = ff_spell_number_boards(&self->values, self->source->reading);
    return NULL;
}

/* As {"Tiger": "f5d6c3", "Cow": "f5d6c5"} is. */
static bool is_named_list(const json_state *self) {
    for (int i = 0; i < self->values.count; i++) {
        int squares = 0;
        if (ff_names_record(ff_row_cell(&self->keys, i))) return false;
        if (ff_cell_kind_of(self->values.cells[i], &squares) == FF_CELL_OTHER) return false;
    }
    return self->values.count > 1;
}

static ff_error *is_record(json_state *self, json_t *value, bool *record) {
    FF_TRY(make_row(self, value));
    ff_columns columns;
    *record = !is_named_list(self) && ff_columns_find_record(&self->keys, &self->values, &columns);
    if (!*record || !json_is_object(value)) return NULL;
    /* A list that only has a record's name, such as "moves" of boards, is searched instead. */
    const json_t *member = json_object_get(value, ff_row_cell(&self->keys, columns.record));
    *record = *ff_row_cell(&self->values, columns.record) || json_is_string(member);
    return NULL;
}

static ff_error *collect(json_state *self, json_t *value, int depth) {
    if (depth > MAX_DEPTH) return FF_FAIL("the JSON is nested more than %d deep", MAX_DEPTH);
    bool record = false;
    FF_TRY(is_record(self, value, &record));
    if (record) return json_array_append(self->records, value) == 0 ? NULL : FF_NO_MEMORY();
    for (size_t i = 0; i < json_array_size(value); i++)
        FF_TRY(collect(self, json_array_get(value, i), depth + 1));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        FF_TRY(collect(self, member, depth + 1));
    }
    return NULL;
}

/* The next value at the top, or within the list there; NULL at the end of either. */
static ff_error *load(json_state *self, json_t **value) {
    *value = NULL;
    const char first = peek_past(self, BETWEEN_VALUES);
    if (first == ']' && self->in_list) {
        advance(self);
        self->in_list = false;
        return NULL;
    }
    if (!first)
        return self->in_list ? FF_FAIL("the JSON is cut short: its list is never closed") : NULL;
    json_error_t problem;
    *value = json_load_callback(
        give_text, self, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (*value) return NULL;
    if (self->value_bytes < MAX_VALUE_BYTES)
        return FF_FAIL("the JSON is damaged: %s", problem.text);
    return FF_FAIL(
        "a JSON value is longer than 16 MB; write a list of records, or one on each line");
}

/* The items of the list at the top are not records, but parts of one, if they are single moves or
 * the rows of a board. Then `value`, its first, becomes the whole list. */
static ff_error *gather_parts(json_state *self, json_t **value) {
    const bool row = json_is_string(*value) && json_string_length(*value) == ROWS_OF_A_BOARD &&
                     strspn(json_string_value(*value), "XxOoBbWw*-.") == ROWS_OF_A_BOARD;
    bool record = false;
    FF_TRY(is_record(self, *value, &record));
    if (record || !(row || move_of(*value))) return NULL;
    json_t *part = *value;
    *value = json_array();
    while (part) {
        if (json_array_append_new(*value, part) != 0) return FF_NO_MEMORY();
        FF_TRY(load(self, &part));
    }
    return NULL;
}

/* Collects the records of the next value, of which there may be none. */
static ff_error *read_value(json_state *self) {
    const bool opens_list = !self->in_list && peek_past(self, BETWEEN_VALUES) == '[';
    if (opens_list) advance(self);
    self->in_list |= opens_list;
    peek_past(self, BETWEEN_VALUES);
    self->line = self->source->line;
    self->value_bytes = 0;
    self->given = 0;
    json_array_clear(self->records);
    json_t *value = NULL;
    ff_error *error = load(self, &value);
    if (value && opens_list) error = gather_parts(self, &value);
    if (value && !error) error = collect(self, value, 0);
    if (value && !json_array_size(self->records))
        ff_leave_out(self->source, &self->source->moveless_games);
    json_decref(value);
    return error;
}

static ff_error *find_record(json_state *self, json_t **item) {
    if (!self->records && !(self->records = json_array())) return FF_NO_MEMORY();
    ff_error *error = NULL;
    while (!error && self->given == json_array_size(self->records) &&
           (self->in_list || peek_past(self, BETWEEN_VALUES)))
        error = read_value(self);
    if (self->source_error) {
        ff_error_free(error);
        error = self->source_error;
        self->source_error = NULL;
        return error;
    }
    if (error)
        return FF_WRAP(error, "%s, line %llu", ff_input_name(self->source->input),
                       (unsigned long long)self->source->line);
    *item = json_array_get(self->records, self->given);
    if (*item) self->given++;
    if (*item || self->any_record) return NULL;
    return FF_FAIL("'%s' is JSON, but has no moves such as \"f5\" and no board of 64 squares",
                   ff_input_name(self->source->input));
}

static ff_error *next(ff_source *source, void *state, ff_record *record, ff_found *found) {
    json_state *self = state;
    json_t *item = NULL;
    self->source = source;
    FF_TRY(ff_source_fail(source, find_record(self, &item)));
    if (!item) return NULL;
    record->line = self->line;
    *found = FF_FOUND_RECORD;
    FF_TRY(ff_source_fail(source, make_row(self, item)));
    const bool as_before = self->any_record && self->keys.used == self->last_keys_bytes &&
                           memcmp(self->keys.text, self->last_keys, self->keys.used) == 0;
    self->any_record = true;
    if (self->number_boards) FF_TRY(ff_check_number_boards(source));
    if (!as_before) FF_TRY(ff_columns_choose(source, &self->keys, &self->values, &self->columns));
    memcpy(self->last_keys, self->keys.text, self->keys.used);
    self->last_keys_bytes = self->keys.used;
    return ff_columns_read(source, &self->columns, &self->values, record);
}

static ff_error *recognise(ff_source *source, void *state, char *line, bool *recognised) {
    (void)source;
    (void)state;
    line += strspn(line, " \t");
    if (*line != '{' && *line != '[') return NULL;
    const char second = line[1 + strspn(line + 1, " \t")];
    *recognised = !second || second == '"' || (*line == '[' && (second == '{' || second == '['));
    return NULL;
}

static const char *name(const void *state) {
    return ((const json_state *)state)->any_record ? "JSON" : NULL;
}

static void close_json(void *state) {
    json_state *self = state;
    json_decref(self->records);
    ff_error_free(self->source_error);
}

const ff_record_format ff_json_format = {.state_bytes = sizeof(json_state),
                                         .recognise = recognise,
                                         .next = next,
                                         .name = name,
                                         .close = close_json};
