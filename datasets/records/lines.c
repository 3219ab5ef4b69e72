/* Plain text: transcripts, boards and diagrams, mixed at will. A record is usually one line, but
 * moves may run on over several, and a board's side to move may have a line of its own. */
#include "base/memory.h"
#include "core/notation.h"
#include "datasets/records/boards.h"
#include "datasets/records/format.h"
#include "datasets/records/transcript.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { ROW = 8, TAIL_BYTES = 2048 };

typedef struct {
    const char *name;  /* of the first record's kind */
    bool after_block;  /* the last record took several lines, so titles may follow it */
    ff_side heading;   /* from a line such as "White to move" above the boards */
    bool heading_used; /* by a board since that line */
} line_state;

/* The side that a line names on its own, as in "White" or "O; G8:+18". `rest` gets what follows. */
static ff_side side_of_line(const char *line, const char **rest) {
    ff_side side = {.stated = true};
    line += strspn(line, " \t");
    *rest = "";
    if (strspn(line, "XxOoBbWw*-.") >= ROW)
        return (ff_side){0}; /* the usual case: the next board */
    const char *after = ff_scan_colour(line, &side.colour);
    const char *next = after ? after + strspn(after, " \t.") : NULL;
    const bool score =
        next && next > after && isdigit((unsigned char)next[*next == '+' || *next == '-']);
    if (next && (*next == ';' || *next == ']' || next == ff_find_comment(next) ||
                 (score && !ff_find_moves(next)))) {
        *rest = next;
        return side;
    }
    char squares[ROW];
    const char *unused = NULL;
    const bool record = ff_find_board(line) || ff_has_run_of_squares(line) ||
                        ff_scan_diagram_row(line, squares, &unused);
    return record ? (ff_side){0} : ff_find_side_phrase(line);
}

/* Looks for a board's side to move around it: in its comment, above it, or on the next line. What
 * follows the side on that line is added to `tail`. */
static ff_error *find_side(ff_source *source, line_state *state, const ff_record *record,
                           char tail[TAIL_BYTES], ff_side *side) {
    if (strpbrk(tail, "eyn")) *side = ff_find_side_phrase(tail); /* no number has those letters */
    if (!side->stated && source->comment.number && source->comment.number + 1 == record->line)
        *side = ff_find_side_phrase(source->comment.text);
    if (side->stated) return NULL;
    if (state->heading.stated) {
        *side = state->heading;
        state->heading_used = true;
        ff_source_say(source, FF_SAID_SIDE,
                      "a line that names the side to move applies to the boards below it");
        return NULL;
    }
    char *line = NULL;
    FF_TRY(ff_source_peek(source, &line));
    const char *rest = NULL;
    if (line) *side = side_of_line(line, &rest);
    if (!side->stated) return NULL;
    char *end = ff_find_comment(tail);
    snprintf(end, TAIL_BYTES - (size_t)(end - tail), " %s", rest);
    source->rest = NULL;
    state->after_block = true;
    return NULL;
}

static ff_error *finish_board(ff_source *source, line_state *state, ff_written_board *board,
                              const char *rest, ff_record *record) {
    char tail[TAIL_BYTES]; /* a copy, since looking ahead replaces the line */
    const size_t length = strlen(rest);
    if (length >= sizeof tail && ff_find_comment(rest) - rest >= TAIL_BYTES)
        return FF_FAIL("more than 2 KB follow the board");
    *(char *)mempcpy(tail, rest, length < sizeof tail ? length : sizeof tail - 1) = '\0';
    if (!board->side.stated) FF_TRY(find_side(source, state, record, tail, &board->side));
    source->line = record->line; /* for the notes */
    FF_TRY(ff_start_at_board(source, board, record));
    *ff_find_comment(tail) = '\0';
    return ff_read_after_board(source, tail, record);
}

/* A number there may be a label, unless it is the size that GGS puts before a board. */
static void say_text_before_board(ff_source *source, const char *line, const char *start) {
    ff_say_text_before(source, line, start);
    const char *number = line + strspn(line, " \t[");
    const bool size = strncmp(number, "8 ", 2) == 0 && number + 2 == start;
    if (!size && number + strcspn(number, "0123456789") < start && ff_reads_labels(source->reading))
        ff_source_say(
            source, FF_SAID_TEXT_BEFORE,
            "the number before each board is ignored; if it is the label, see --label-column");
}

static ff_error *read_board(ff_source *source, line_state *state, const char *line,
                            const char *start, ff_record *record) {
    ff_written_board board;
    const char *rest = NULL;
    FF_TRY(ff_scan_board(start, &board, &rest));
    if (start != line && !board.side.stated) board.side = ff_find_side_phrase(line);
    if (start != line) say_text_before_board(source, line, start);
    return finish_board(source, state, &board, rest, record);
}

/* Eight rows, perhaps numbered, ruled and with remarks beside them. */
static ff_error *read_diagram(ff_source *source, line_state *state, char *line, ff_record *record) {
    char squares[FF_SQUARES + 1] = "";
    const bool upside_down = line[strspn(line, " \t")] == '8';
    ff_side side = {0};
    int row = isdigit((unsigned char)line[strspn(line, " \t")]) ? 0 : source->empty_rows;
    if (row >= ROW) row = 0;
    memset(squares, '-', FF_SQUARES);
    state->after_block = true;
    for (;;) {
        const char *beside = NULL;
        char read[ROW];
        if (line && ff_scan_diagram_row(line, read, &beside)) {
            memcpy(squares + ROW * (upside_down ? ROW - 1 - row : row), read, ROW);
            if (!side.stated) side = ff_find_side_phrase(beside);
            if (++row == ROW) break;
        } else if (!line || !ff_is_rule(line)) {
            source->rest = line;
            return FF_FAIL("the board has %d rows of 8 squares, not 8", row);
        }
        FF_TRY(ff_source_line(source, &line));
    }
    ff_written_board board;
    const char *rest = NULL;
    FF_TRY(ff_scan_board(squares, &board, &rest));
    board.side = side;
    return finish_board(source, state, &board, rest, record);
}

static bool is_playable(ff_game game, const ff_move_run *run) {
    return ff_play_legal(&game, run->moves, run->count) == run->count;
}

/* What is known of a game so far, to tell whether the next line belongs to it. */
typedef struct {
    uint64_t last_line;
    long last_number;
    bool wrapped; /* it has run on already */
} game_lines;

/* A line goes on with the game if it cannot begin one, or if the layout so far says so. */
static bool continues(const ff_source *source, const game_lines *lines, const ff_game *game,
                      const ff_move_run *run) {
    if (!run->count) return false;
    const bool numbered =
        lines->last_number && run->number > lines->last_number && run->longest_word <= 1;
    const bool adjacent = source->line == lines->last_line + 1 && run->number != 1;
    const bool expected = numbered || (lines->wrapped && adjacent);
    const bool fits = is_playable(*game, run);
    if (fits == expected) return fits;
    /* What fits neither way is reported as the game's fault, where more of it was expected. */
    return !is_playable(ff_start_of(run), run) && (fits || lines->wrapped || run->squares <= 2);
}

/* After a fault, the rest of a game must not pass for other games. */
static ff_error *skip_rest_of_game(ff_source *source, game_lines *lines) {
    for (;;) {
        char *line = NULL;
        FF_TRY(ff_source_peek(source, &line));
        if (!line) return NULL;
        ff_move_run run;
        ff_scan_moves(line, &run);
        const bool adjacent = source->line == lines->last_line + 1;
        const bool begins_game = run.longest_word > 2 && is_playable(ff_start_of(&run), &run);
        if (!run.count || run.number == 1 || begins_game || (!run.number && !adjacent)) return NULL;
        lines->last_line = source->line;
        source->rest = NULL;
    }
}

static ff_error *read_further_lines(ff_source *source, line_state *state, long number,
                                    ff_record *record) {
    game_lines lines = {.last_line = record->line, .last_number = number};
    while (!ff_board_is_over(record->game.board)) {
        char *line = NULL;
        FF_TRY(ff_source_peek(source, &line));
        if (!line || ff_find_board(line)) break;
        ff_move_run run;
        ff_scan_moves(line, &run);
        if (!continues(source, &lines, &record->game, &run)) break;
        source->rest = NULL;
        *ff_find_comment(line) = '\0';
        ff_scan_moves(line, &run);
        lines = (game_lines){.last_line = source->line, .last_number = run.number, .wrapped = true};
        state->after_block = true;
        ff_error *error = ff_play_run(source, &run, &record->game);
        if (error) {
            record->line = source->line;
            ff_error *worse = source->reading->skip_bad ? skip_rest_of_game(source, &lines) : NULL;
            if (worse) ff_error_free(error);
            return worse ? worse : error;
        }
        ff_source_say(source, FF_SAID_JOINED,
                      "line %" PRIu64 " and others like it are read as continuing the game above",
                      source->line);
    }
    return NULL;
}

static ff_error *read_game(ff_source *source, line_state *state, char *line, ff_record *record) {
    ff_move_run run;
    FF_TRY(ff_read_transcript(source, line, &record->game, &run));
    return read_further_lines(source, state, run.number, record);
}

/* As a table's header does, from a1 to h8. No game begins in a corner. */
static bool names_all_squares(const char *line) {
    const char *first = ff_find_moves(line);
    ff_move_run run = {0};
    if (first) ff_scan_moves(first, &run);
    return run.squares >= FF_SQUARES && run.moves[0] == 0;
}

/* A game with a fault in it must not pass for a title, so squares anywhere count. */
static bool is_surely_game(const char *line) {
    ff_move_run run;
    ff_scan_moves(line, &run);
    const bool prose = strcspn(run.stop, " \t,;") > 2 && strchr(run.stop, ' ');
    return run.squares >= 2 || (run.squares == 1 && !prose) || ff_has_run_of_squares(line) ||
           ff_is_number_list(line);
}

/* Such as "Cow: f5 d6 c5"; but a title may look the same. */
static bool may_be_named_game(const char *line) {
    const char *first = ff_find_moves(line);
    if (!first) return false;
    ff_move_run run;
    ff_scan_moves(first, &run);
    return run.squares >= 2 || ff_board_is_legal(FF_START, run.moves[0]);
}

static bool begins_with_name(const char *line) {
    ff_move_run run;
    ff_scan_moves(line, &run);
    return !run.count || *run.stop;
}

static bool is_diagram_row(const char *line) {
    char squares[ROW];
    const char *rest = NULL;
    return ff_scan_diagram_row(line, squares, &rest);
}

/* As "Game 1" and "Game 12" are. */
static bool alike_but_for_numbers(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a) return *a == *b;
    }
}

/* Whether a line among the records is a heading, a comment or a title, and so used up. */
static bool is_between_records(ff_source *source, line_state *state, const char *line) {
    const bool like_title = source->title.number && alike_but_for_numbers(line, source->title.text);
    if (!like_title && !state->after_block && !state->heading.stated && *line != ';') return false;
    const char *rest = NULL;
    const ff_side side = side_of_line(line, &rest);
    if (side.stated && state->heading.stated) {
        state->heading = side;
        state->heading_used = false;
        return true;
    }
    if (side.stated || is_surely_game(line)) return false;
    if (*line != ';') ff_leave_out(source, &source->titles); /* that is a comment, as in PGN */
    return true;
}

static ff_error *next(ff_source *source, void *context, ff_record *record, ff_found *found) {
    line_state *state = context;
    for (;;) {
        char *line = NULL;
        FF_TRY(ff_source_content(source, &line));
        record->line = source->line;
        if (!line) break;
        const char *board = ff_find_board(line);
        const bool diagram = !board && is_diagram_row(line);
        if (!board && !diagram && is_between_records(source, state, line)) continue;
        *found = FF_FOUND_RECORD;
        state->after_block = false;
        if (!state->name) state->name = board || diagram ? "boards" : "transcripts";
        if (board) return read_board(source, state, line, board, record);
        return diagram ? read_diagram(source, state, line, record)
                       : read_game(source, state, line, record);
    }
    if (!state->heading.stated || state->heading_used) return NULL;
    return ff_source_fail(
        source,
        FF_FAIL("sides to move are named both above and below the boards; keep one of the two"));
}

/* A short named game is one if the next line is named too, or if it is all that the file has. */
static ff_error *recognise_named_game(ff_source *source, const char *line, bool *recognised) {
    ff_keep_line(&source->replay, line, source->line);
    char *after = NULL;
    FF_TRY(ff_source_peek(source, &after));
    *recognised = !after || (!ff_find_board(after) && may_be_named_game(after) &&
                             begins_with_name(after) && !strchr("[({", *after));
    source->replaying = true;
    return NULL;
}

static ff_error *recognise(ff_source *source, void *context, char *line, bool *recognised) {
    line_state *state = context;
    if (names_all_squares(line)) return NULL;
    const bool board = ff_find_board(line) || is_diagram_row(line);
    const char *rest = NULL;
    if (board && source->title.number) {
        state->heading = side_of_line(source->title.text, &rest);
        state->heading_used = true;
    }
    *recognised = board || is_surely_game(line);
    if (*recognised || !may_be_named_game(line) || strlen(line) >= FF_TITLE_BYTES) return NULL;
    return recognise_named_game(source, line, recognised);
}

static const char *name(const void *state) {
    const line_state *lines = state;
    return lines->name ? lines->name : "text";
}

const ff_record_format ff_line_format = {
    .state_bytes = sizeof(line_state), .recognise = recognise, .next = next, .name = name};
