#include "datasets/records/reader.h"
#include "base/memory.h"
#include "datasets/records/format.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_TITLE_LINES = 100, MAX_BAD_NOTES = 10, NOTE_BYTES = 1024, QUOTED_BYTES = 60 };

/* Tried in this order on each line, until one takes it; the lines before are a title. */
static const ff_record_format *const text_formats[] = {
    &ff_tree_format, &ff_json_format, &ff_pgn_format, &ff_table_format, &ff_plain_format};

struct ff_records {
    ff_lines lines;
    const ff_record_format *format; /* NULL until it is recognised */
    void *state;
    bool begun, ended;
    ff_record_counts counts;
    ff_record record;
};

ff_error *ff_records_open(ff_input *input, const ff_reading *reading, const ff_progress *progress,
                          bool live, ff_records **out) {
    ff_records *records = *out = calloc(1, sizeof *records);
    if (!records) return FF_NO_MEMORY();
    ff_lines *lines = &records->lines;
    lines->input = input;
    lines->reading = reading;
    lines->progress = progress;
    lines->live = live;
    return NULL;
}

static ff_error *new_state(ff_records *records, const ff_record_format *format) {
    free(records->state);
    records->state = calloc(1, format->state_bytes + 1);
    return records->state ? NULL : FF_NO_MEMORY();
}

static ff_error *try_formats(ff_records *records, const char *line) {
    for (size_t i = 0; i < FF_COUNT(text_formats) && !records->format; i++) {
        bool recognised = false;
        FF_TRY(new_state(records, text_formats[i]));
        FF_TRY(text_formats[i]->recognise(&records->lines, records->state, line, &recognised));
        if (recognised) records->format = text_formats[i];
    }
    return NULL;
}

static void say_title(ff_lines *lines, const char *first) {
    const ff_left_out titles = lines->titles;
    const char *name = ff_input_name(lines->input);
    lines->titles = (ff_left_out){0};
    if (titles.count == 1)
        ff_progress_notef(lines->progress, "%s: line %" PRIu64 " is skipped as a title: '%s'", name,
                          titles.first_line, first);
    if (titles.count > 1)
        ff_progress_notef(lines->progress,
                          "%s: %" PRIu64 " lines are skipped as a title, from line %" PRIu64
                          ": '%s'",
                          name, titles.count, titles.first_line, first);
}

static ff_error *recognise_text(ff_records *records) {
    ff_lines *lines = &records->lines;
    const char *name = ff_input_name(lines->input);
    FF_TRY(ff_text_open_member(lines->input, lines->reading->encoding, &lines->text));
    char first_title[QUOTED_BYTES + 1] = "";
    while (lines->titles.count < MAX_TITLE_LINES) {
        const char *line = NULL;
        FF_TRY(ff_lines_content(lines, &line));
        if (!line) break;
        const bool header =
            !strchr("{[(", line[strspn(line, " \t")]) && ff_is_header(lines->reading, line);
        if (!header) FF_TRY(try_formats(records, line));
        if (records->format) {
            lines->held = true;
            say_title(lines, first_title);
            return NULL;
        }
        if (!lines->titles.count) strncat(first_title, line, QUOTED_BYTES);
        if (header) ff_keep_line(&lines->header, line, lines->number);
        ff_keep_line(&lines->title, line, lines->number);
        ff_leave_out(&lines->titles, lines->number);
    }
    if (lines->commented_records.count && !lines->titles.count)
        return FF_FAIL(
            "'%s' holds no position or game outside comments, which begin with #, %% or //", name);
    if (!lines->titles.count) return FF_FAIL("'%s' is empty: it holds no position or game", name);
    return FF_FAIL("%s, line %" PRIu64
                   ": this is not a game or a position; the formats are shards, WTHOR, "
                   "GGF, PGN, SGF, JSON, CSV, OBF, and text with moves or boards (for text that "
                   "is not UTF-8, see --encoding)",
                   name, lines->titles.first_line);
}

static ff_error *recognise(ff_records *records) {
    if (!ff_wthor_recognise(records->lines.input)) return recognise_text(records);
    FF_TRY(new_state(records, &ff_wthor_format));
    records->format = &ff_wthor_format;
    return NULL;
}

ff_error *ff_records_blame(const ff_records *records, ff_error *error) {
    return FF_WRAP(error, "%s, %s %" PRIu64, ff_input_name(records->lines.input),
                   records->format == &ff_wthor_format ? "game" : "line", records->record.line);
}

/* Returns the error, unless the record may be skipped. */
static ff_error *reject(ff_records *records, ff_error *error) {
    const ff_lines *lines = &records->lines;
    /* What goes wrong below the records names the file itself. */
    if (!lines->input_failed) error = ff_records_blame(records, error);
    if (lines->fatal || !lines->reading->skip_bad) return error;
    char text[NOTE_BYTES];
    if (++records->counts.bad <= MAX_BAD_NOTES)
        ff_progress_notef(lines->progress, "skipped %s", ff_error_text(error, text, sizeof text));
    ff_error_free(error);
    return NULL;
}

static void say_count(const ff_lines *lines, const char *what, uint64_t count) {
    if (count)
        ff_progress_notef(lines->progress, "%s: %s skipped: %" PRIu64, ff_input_name(lines->input),
                          what, count);
}

static void say_left_out(const ff_lines *lines, const char *what, ff_left_out left_out) {
    if (left_out.count)
        ff_progress_notef(lines->progress,
                          "%s: %s skipped: %" PRIu64 ", the first on line %" PRIu64,
                          ff_input_name(lines->input), what, left_out.count, left_out.first_line);
}

static void say_what_was_skipped(const ff_records *records) {
    const ff_lines *lines = &records->lines;
    say_left_out(lines, "lines of text between the records", lines->titles);
    say_left_out(lines, "comments that hold moves or a board", lines->commented_records);
    say_left_out(lines, "entries with no moves or board", lines->moveless_games);
    say_count(lines, "bad records", records->counts.bad);
    say_count(lines, "anti games and games of other sizes", records->counts.other);
}

ff_error *ff_records_next(ff_records *records, const ff_record **out) {
    *out = NULL;
    if (!records->begun) {
        records->begun = true;
        ff_error *error = recognise(records);
        records->ended = error != NULL;
        if (error) return error;
    }
    ff_record *record = &records->record;
    while (!records->ended && !*out) {
        ff_record_clear(record);
        ff_found found = FF_FOUND_NOTHING;
        ff_error *error = records->format->next(&records->lines, records->state, record, &found);
        if (error) {
            FF_TRY(reject(records, error));
        } else if (found == FF_FOUND_OTHER_GAME) {
            records->counts.other++;
        } else if (found == FF_FOUND_RECORD) {
            if (ff_board_is_over(record->game.board))
                record->result = ff_game_black_margin(&record->game);
            records->counts.records++;
            records->lines.any_record = true;
            *out = record;
        } else {
            records->ended = true;
            say_what_was_skipped(records);
        }
    }
    return NULL;
}

ff_record_counts ff_records_counts(const ff_records *records) {
    return records->counts;
}

const char *ff_records_format(const ff_records *records) {
    return records->format ? records->format->name(records->state) : NULL;
}

const char *ff_records_columns(const ff_records *records) {
    return records->lines.columns;
}

void ff_records_close(ff_records *records) {
    if (!records) return;
    if (records->format && records->format->close) records->format->close(records->state);
    ff_lines_close(&records->lines);
    free(records->state);
    free(records);
}
