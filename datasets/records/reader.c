#include "datasets/records/reader.h"
#include "base/memory.h"
#include "datasets/records/format.h"
#include "datasets/records/transcript.h"
#include <inttypes.h>
#include <string.h>

enum {
    MAX_TITLE_LINES = 100,
    MAX_TITLES_WITH_SQUARES = 3, /* more must be moves, in some form that is not understood */
    MAX_BAD_NOTES = 10,
    NOTE_BYTES = 1024,
    QUOTED_BYTES = 60
};

/* Tried in this order on each line, until one takes it; the lines before are a title. */
static const ff_record_format *const text_formats[] = {
    &ff_tree_format, &ff_json_format, &ff_pgn_format, &ff_table_format, &ff_line_format};

struct ff_records {
    ff_source source;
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
    ff_source *source = &records->source;
    source->input = input;
    source->reading = reading;
    source->progress = progress;
    source->live = live;
    return NULL;
}

static ff_error *new_state(ff_records *records, const ff_record_format *format) {
    free(records->state);
    records->state = calloc(1, format->state_bytes + 1);
    return records->state ? NULL : FF_NO_MEMORY();
}

/* Leaves the line to be read again, whether or not a format takes it. */
static ff_error *try_formats(ff_records *records, char *line) {
    ff_source *source = &records->source;
    for (size_t i = 0; i < FF_COUNT(text_formats) && !records->format; i++) {
        bool recognised = false;
        FF_TRY(new_state(records, text_formats[i]));
        FF_TRY(text_formats[i]->recognise(source, records->state, line, &recognised));
        if (recognised) records->format = text_formats[i];
    }
    if (!source->replaying) source->rest = line; /* else it looked ahead, and has kept the line */
    return NULL;
}

static void say_title(ff_source *source, const char *first) {
    const ff_left_out titles = source->titles;
    const char *name = ff_input_name(source->input);
    source->titles = (ff_left_out){0};
    if (titles.count == 1)
        ff_progress_notef(source->progress, "%s: line %" PRIu64 " is skipped as a title: '%s'",
                          name, titles.first_line, first);
    if (titles.count > 1)
        ff_progress_notef(source->progress,
                          "%s: %" PRIu64 " lines are skipped as a title, from line %" PRIu64
                          ": '%s'",
                          name, titles.count, titles.first_line, first);
}

static ff_error *recognise_text(ff_records *records) {
    ff_source *source = &records->source;
    const char *name = ff_input_name(source->input);
    FF_TRY(ff_text_open_member(source->input, source->reading->encoding, &source->text));
    char first_title[QUOTED_BYTES + 1] = "";
    ff_left_out with_squares = {0};
    while (source->titles.count < MAX_TITLE_LINES) {
        char *line = NULL;
        FF_TRY(ff_source_content(source, &line));
        if (!line) break;
        FF_TRY(try_formats(records, line));
        if (records->format == &ff_line_format && with_squares.count > MAX_TITLES_WITH_SQUARES)
            return FF_FAIL("%s, line %" PRIu64
                           ": this and other lines name squares, but not as a game; write moves "
                           "such as f5 d6 c3, or begin comments with #",
                           name, with_squares.first_line);
        if (records->format) {
            say_title(source, first_title);
            return NULL;
        }
        FF_TRY(ff_source_line(source, &line));
        if (!source->titles.count) strncat(first_title, line, QUOTED_BYTES);
        if (ff_find_moves(line)) ff_leave_out(source, &with_squares);
        ff_keep_line(&source->title, line, source->line);
        ff_leave_out(source, &source->titles);
    }
    if (source->commented_records.count && !source->titles.count)
        return FF_FAIL(
            "'%s' holds no position or game outside comments, which begin with #, %% or //", name);
    if (!source->titles.count) return FF_FAIL("'%s' is empty: it holds no position or game", name);
    return FF_FAIL("%s, line %" PRIu64
                   ": this is not a game or a position; the formats are shards, WTHOR, "
                   "GGF, PGN, SGF, JSON, CSV, OBF, and text with moves or boards (for text that "
                   "is not UTF-8, see --encoding)",
                   name, source->titles.first_line);
}

static ff_error *recognise(ff_records *records) {
    if (!ff_wthor_recognise(records->source.input)) return recognise_text(records);
    FF_TRY(new_state(records, &ff_wthor_format));
    records->format = &ff_wthor_format;
    return NULL;
}

ff_error *ff_records_blame(const ff_records *records, ff_error *error) {
    return FF_WRAP(error, "%s, %s %" PRIu64, ff_input_name(records->source.input),
                   records->format == &ff_wthor_format ? "game" : "line", records->record.line);
}

/* Returns the error, unless the record may be skipped. */
static ff_error *reject(ff_records *records, ff_error *error) {
    const ff_source *source = &records->source;
    /* What goes wrong below the records names the file itself. */
    const bool placed = source->broken && strstr(error->message, ff_input_name(source->input));
    if (!placed) error = ff_records_blame(records, error);
    if (source->broken || !source->reading->skip_bad) return error;
    char text[NOTE_BYTES];
    if (++records->counts.bad <= MAX_BAD_NOTES)
        ff_progress_notef(source->progress, "skipped %s", ff_error_text(error, text, sizeof text));
    ff_error_free(error);
    return NULL;
}

static void say_count(const ff_source *source, const char *what, uint64_t count) {
    if (count)
        ff_progress_notef(source->progress, "%s: %s skipped: %" PRIu64,
                          ff_input_name(source->input), what, count);
}

static void say_left_out(const ff_source *source, const char *what, ff_left_out left_out) {
    if (left_out.count)
        ff_progress_notef(source->progress,
                          "%s: %s skipped: %" PRIu64 ", the first on line %" PRIu64,
                          ff_input_name(source->input), what, left_out.count, left_out.first_line);
}

static void say_what_was_skipped(const ff_records *records) {
    const ff_source *source = &records->source;
    say_left_out(source, "lines of text between the records", source->titles);
    say_left_out(source, "comments that hold moves or a board", source->commented_records);
    say_left_out(source, "entries with no moves or board", source->moveless_games);
    say_count(source, "bad records", records->counts.bad);
    say_count(source, "anti games and games of other sizes", records->counts.other);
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
        *record = ff_blank_record();
        ff_found found = FF_FOUND_NOTHING;
        ff_error *error = records->format->next(&records->source, records->state, record, &found);
        if (error) {
            FF_TRY(reject(records, error));
        } else if (found == FF_FOUND_OTHER_GAME) {
            records->counts.other++;
        } else if (found == FF_FOUND_RECORD) {
            if (ff_board_is_over(record->game.board))
                record->result = ff_game_black_margin(&record->game);
            records->counts.records++;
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
    return records->source.columns;
}

void ff_records_close(ff_records *records) {
    if (!records) return;
    if (records->format && records->format->close) records->format->close(records->state);
    ff_source_close(&records->source);
    free(records->state);
    free(records);
}
