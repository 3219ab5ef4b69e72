/* Plain text: transcripts, boards and diagrams, mixed at will. A record is usually one line, but
 * moves may run on over several, and a board's side to move may have a line of its own. */
#include "datasets/records/columns.h"
#include "datasets/records/fields.h"
#include "datasets/records/format.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#define SQUARE_LETTERS "XxOoBbWw*-."
enum { LINE_BYTES = 1 << 14 };

typedef struct {
    const char *name;      /* of the first record's kind */
    bool after_block;      /* the last record took several lines, so titles may follow it */
    ff_side heading;       /* from a line such as "White to move" above the boards */
    bool heading_unused;   /* by any board since that line */
    char line[LINE_BYTES]; /* the record's first line, without its comment */
    char more[LINE_BYTES]; /* a later one, likewise */
    ff_fields fields;
} text_file;

static ff_error *copy_without_comment(const char *line, char copy[LINE_BYTES]) {
    const size_t length = (size_t)(ff_find_comment(line) - line);
    *copy = '\0';
    if (length >= LINE_BYTES)
        return FF_FAIL("the line is longer than 16 KB; write a record a line");
    memcpy(copy, line, length);
    copy[length] = '\0';
    return NULL;
}

/* Leaves the next line in `more`, and held. It is "" if there is none, or if it is too long. */
static ff_error *peek(ff_lines *lines, text_file *self) {
    const char *line = NULL;
    FF_TRY(ff_lines_peek(lines, &line));
    ff_error_free(copy_without_comment(line ? line : "", self->more));
    return NULL;
}

static bool is_diagram_row(const char *line) {
    return ff_scan_diagram_row(line, (char[FF_BOARD_SIDE]){0}) != NULL;
}

/* A board with a fault in its first half, which must not pass for a title. */
static bool has_damaged_board(const char *line) {
    for (size_t length = 0; *line; line += length + strspn(line + length, " \t,;")) {
        length = strcspn(line, " \t,;");
        size_t squares = 0, discs = 0;
        for (size_t i = 0; i < length; i++) {
            squares += strchr(SQUARE_LETTERS, line[i]) != NULL;
            discs += strchr("XxOoBbWw", line[i]) != NULL;
        }
        if (discs && squares > FF_SQUARES / 2 && 2 * squares > length) return true;
    }
    return false;
}

bool ff_line_holds_record(const char *line) {
    return ff_find_board(line) || is_diagram_row(line) || ff_holds_moves(line) ||
           has_damaged_board(line) || ff_holds_bitboards(line) || strstr(line, "(;GM[");
}

/* The side that a line names on its own, as in "White", "O; G8:+18" or "Black to play and win". */
static ff_side side_of_line(const char *line) {
    line += strspn(line, " \t");
    if (strspn(line, SQUARE_LETTERS) >= FF_BOARD_SIDE) return (ff_side){0}; /* the usual case */
    ff_side side = {.stated = true};
    const char *after = ff_scan_colour(line, &side.colour);
    if (after) after += strspn(after, " \t.");
    if (after && (!*after || *after == ';' || *after == ']' || ff_parse_number(after, &(float){0})))
        return side;
    side = ff_find_side_phrase(line);
    return side.stated && !ff_line_holds_record(line) ? side : (ff_side){0};
}

/* A board that names no side may have it in a comment just above, in a heading, or below. */
static ff_error *find_side(ff_lines *lines, text_file *self, uint64_t board_line) {
    ff_side *side = &self->fields.board.side;
    if (lines->comment.number && lines->comment.number + 1 == board_line)
        *side = ff_find_side_phrase(lines->comment.text);
    if (side->stated) return NULL;
    if (self->heading.stated) {
        *side = self->heading;
        self->heading_unused = false;
        ff_lines_say(lines, FF_SAID_SIDE,
                     "a line that names the side to move applies to the boards below it");
        return NULL;
    }
    FF_TRY(peek(lines, self));
    if (!side_of_line(self->more).stated) return NULL;
    lines->held = false;
    self->after_block = true;
    return ff_fields_scan(lines, self->more, &self->fields);
}

static ff_error *finish_board(ff_lines *lines, text_file *self, ff_record *record) {
    if (!self->name) self->name = "boards";
    if (!self->fields.board.side.stated) FF_TRY(find_side(lines, self, record->line));
    return ff_fields_make_record(lines, &self->fields, record);
}

/* The name before a board may be or hold its side to move. GGS puts the size there: "[8 ". */
static ff_side read_name(ff_lines *lines, char *name, size_t length) {
    while (length && strchr(" \t,;|:\"", name[length - 1])) length--;
    name[length] = '\0';
    const char *word = name + length;
    while (word > name && !strchr(" \t,;|\"", word[-1])) word--;
    ff_side side = {.stated = true};
    if (ff_scan_colour(word, &side.colour) != name + length) side = ff_find_side_phrase(name);
    if (!(side.stated && word == name) && strcmp(name + (*name == '['), "8") != 0)
        ff_lines_say_ignored(lines, FF_SAID_NAME, name, length);
    return side;
}

static ff_error *read_board(ff_lines *lines, text_file *self, const char *board,
                            const char *comment, ff_record *record) {
    ff_side side = ff_find_side_phrase(comment);
    if (board > self->line) {
        const ff_side named = read_name(lines, self->line, (size_t)(board - self->line) - 1);
        if (named.stated) side = named;
    }
    FF_TRY(ff_fields_read(lines, board, &self->fields));
    if (!self->fields.board.side.stated) self->fields.board.side = side;
    return finish_board(lines, self, record);
}

/* Eight rows, perhaps numbered and with remarks beside them. Fewer, if all empty, are rules. */
static ff_error *read_diagram(ff_lines *lines, text_file *self, ff_record *record,
                              ff_found *found) {
    char squares[FF_SQUARES + 1] = "";
    memset(squares, '-', FF_SQUARES);
    const bool upside_down = self->line[strspn(self->line, " \t")] == '8';
    ff_side side = {0};
    lines->held = true;
    for (int row = 0; row < FF_BOARD_SIDE; row++) {
        const char *line = NULL;
        FF_TRY(ff_lines_content(lines, &line));
        char read[FF_BOARD_SIDE];
        FF_TRY(copy_without_comment(line ? line : "", self->more));
        const char *beside = ff_scan_diagram_row(self->more, read);
        lines->held = !beside;
        if (!beside && !squares[strspn(squares, "-._")]) return NULL;
        if (!beside) return FF_FAIL("the board has %d rows of 8 squares, not 8", row);
        memcpy(squares + sizeof read * (upside_down ? FF_BOARD_SIDE - 1 - row : row), read,
               sizeof read);
        if (!side.stated) side = ff_find_side_phrase(line + (beside - self->more));
    }
    *found = FF_FOUND_RECORD;
    self->after_block = true;
    FF_TRY(ff_fields_read(lines, squares, &self->fields));
    self->fields.board.side = side;
    return finish_board(lines, self, record);
}

static bool is_playable(ff_game game, const ff_move_list *list) {
    return ff_play_legal(&game, list->moves, list->count) == list->count;
}

/* How a game has been laid out so far. */
typedef struct {
    uint64_t last_line;
    long last_number;
    bool wrapped; /* it has run on already */
} layout;

/* Whether the layout promises more of the game: by rising move numbers, or as wrapped text. */
static bool goes_on(const ff_lines *lines, const layout *game, const ff_move_list *list) {
    if (list->number && game->last_number)
        return list->number > game->last_number && list->words == list->count;
    return game->wrapped && lines->number == game->last_line + 1 && list->number != 1;
}

/* Legality decides where the line is legal only as a continuation or only as a game. */
static bool continues(const ff_lines *lines, const layout *above, const ff_game *game,
                      const ff_move_list *list) {
    const bool promised = goes_on(lines, above, list);
    if (!list->count || (!promised && (*list->stop || lines->number != above->last_line + 1)))
        return false;
    const bool begins_game = is_playable(ff_start_of(list), list);
    if (!promised && begins_game) return false;
    return is_playable(*game, list) || (promised && !begins_game);
}

/* After a fault, the rest of the game is still taken, so that it cannot pass for other games. */
static ff_error *read_further_lines(ff_lines *lines, text_file *self, long number,
                                    ff_record *record) {
    layout above = {.last_line = record->line, .last_number = number};
    ff_error *fault = NULL;
    while (!ff_board_is_over(record->game.board)) {
        ff_error *error = peek(lines, self);
        if (error) {
            ff_error_free(fault);
            return error;
        }
        ff_move_list list;
        ff_scan_moves(self->more, &list);
        if (ff_find_board(self->more) || !(fault ? list.count && goes_on(lines, &above, &list)
                                                 : continues(lines, &above, &record->game, &list)))
            break;
        lines->held = false;
        above = (layout){.last_line = lines->number, .last_number = list.number, .wrapped = true};
        self->after_block = true;
        ff_lines_say(lines, FF_SAID_JOINED,
                     "line %" PRIu64 " and others like it are read as continuing the game above",
                     lines->number);
        if (fault) continue;
        fault = ff_play_moves(lines, &list, &record->game);
        if (fault) record->line = lines->number;
    }
    return fault;
}

/* "Games after f5d6" is a title if it is the first line and the next has no name. */
static ff_error *is_title_with_moves(ff_lines *lines, text_file *self, const ff_move_list *list,
                                     const ff_game *game, bool *title) {
    if (self->name || !ff_is_sentence(self->line, list) || ff_board_is_over(game->board))
        return NULL;
    FF_TRY(peek(lines, self));
    ff_move_list below;
    ff_scan_moves(self->more, &below);
    *title = (below.count && !*below.stop) || ff_find_board(self->more);
    return NULL;
}

static ff_error *read_game(ff_lines *lines, text_file *self, ff_record *record, ff_found *found) {
    ff_move_list list;
    ff_error *error = ff_read_transcript(lines, self->line, &record->game, &list);
    if (error && ff_holds_bitboards(self->line)) {
        ff_error_free(error);
        error =
            ff_lines_fatal(lines, FF_FAIL("these look like bitboards; name the columns in a line "
                                          "above: 'black white' or 'mover opponent'"));
    }
    bool title = false;
    if (!error) error = is_title_with_moves(lines, self, &list, &record->game, &title);
    if (title) {
        ff_leave_out(&lines->titles, record->line);
        return NULL;
    }
    if (!self->name) self->name = "transcripts";
    *found = FF_FOUND_RECORD;
    return error || *list.stop ? error : read_further_lines(lines, self, list.number, record);
}

/* As "Game 1" and "Game 12" are. */
static bool alike_but_for_numbers(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a) return *a == *b;
    }
}

/* Uses up a line among the records that is a heading, a title, or a comment as in PGN. */
static bool take_title(ff_lines *lines, text_file *self) {
    const char *line = self->line;
    if (self->heading.stated && side_of_line(line).stated) {
        self->heading = side_of_line(line);
        self->heading_unused = true;
        return true;
    }
    const bool may_be_title =
        !self->name || self->after_block || *line == ';' ||
        (lines->title.number && alike_but_for_numbers(line, lines->title.text));
    if (!may_be_title || ff_line_holds_record(line) || side_of_line(line).stated) return false;
    if (*line != ';') ff_leave_out(&lines->titles, lines->number);
    return true;
}

static ff_error *read_line(ff_lines *lines, text_file *self, const char *line, ff_record *record,
                           ff_found *found) {
    FF_TRY(copy_without_comment(line, self->line));
    if (!self->name && ff_is_header(lines->reading, self->line) && strpbrk(self->line, ",;\t"))
        return ff_lines_fatal(lines, FF_FAIL("this header follows a row of 8 empty squares; if "
                                             "that is a ruled line, remove it"));
    if (take_title(lines, self)) return NULL;
    self->after_block = false;
    const char *board = ff_find_board(self->line);
    if (!board && is_diagram_row(self->line)) return read_diagram(lines, self, record, found);
    if (!board) return read_game(lines, self, record, found);
    *found = FF_FOUND_RECORD;
    return read_board(lines, self, board, line + strlen(self->line), record);
}

static ff_error *next(ff_lines *lines, void *state, ff_record *record, ff_found *found) {
    text_file *self = state;
    while (*found == FF_FOUND_NOTHING) {
        const char *line = NULL;
        FF_TRY(ff_lines_content(lines, &line));
        record->line = lines->number;
        if (!line && !self->name)
            return ff_lines_fatal(lines, FF_FAIL("the file ends with no position or game"));
        if (!line && self->heading_unused)
            return ff_lines_fatal(lines, FF_FAIL("sides to move are named both above and below the "
                                                 "boards; keep one of the two"));
        if (!line) break;
        ff_error *error = read_line(lines, self, line, record, found);
        if (error && !self->name) self->name = "text";
        FF_TRY(error);
    }
    return NULL;
}

static ff_error *recognise(ff_lines *lines, void *state, const char *line, bool *recognised) {
    text_file *self = state;
    self->heading = side_of_line(lines->title.text);
    ff_error *too_long = copy_without_comment(line, self->line);
    *recognised = ff_line_holds_record(too_long ? "" : self->line) ||
                  (too_long && ff_has_joined_squares(line, LINE_BYTES));
    ff_error_free(too_long);
    return NULL;
}

static const char *name(const void *state) {
    return ((const text_file *)state)->name;
}

const ff_record_format ff_plain_format = {
    .state_bytes = sizeof(text_file), .recognise = recognise, .next = next, .name = name};
