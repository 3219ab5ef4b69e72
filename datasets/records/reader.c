#include "base/memory.h"
#include "datasets/records/format.h"
#include <stdio.h>

enum { MAX_TITLE_LINES = 100, MAX_NOTES = 10 };

/* Tried in this order on each line, until one takes it; the lines before are a title. */
static const struct {
    ff_format_recognise *recognise;
    ff_format_next *next;
} text_formats[] = {
    {ff_tree_recognise, ff_tree_next},
    {ff_pgn_recognise, ff_pgn_next},
    {ff_table_recognise, ff_table_next},
    {ff_board_line_recognise, ff_transcript_next},
    {ff_transcript_recognise, ff_transcript_next},
};

struct ff_records {
    ff_source source;
    ff_format_next *next;
    bool skip_bad, started, ended;
    const ff_progress *progress;
    ff_record_counts counts;
    ff_record record;
};

static ff_error *adopt(ff_input *input, bool skip_bad, const ff_progress *progress,
                       ff_records **out) {
    if (!(*out = malloc(sizeof **out))) {
        ff_input_close(input);
        return FF_NO_MEMORY();
    }
    **out = (ff_records){.source.input = input, .skip_bad = skip_bad, .progress = progress};
    return ff_text_open_member(input, NULL, &(*out)->source.text);
}

ff_error *ff_records_open(const char *path, bool skip_bad, const ff_progress *progress,
                          ff_records **out) {
    ff_input *text = NULL;
    *out = NULL;
    FF_TRY(ff_input_open(path, &text));
    return adopt(text, skip_bad, progress, out);
}

ff_error *ff_records_open_memory(const char *name, const void *data, size_t size, bool skip_bad,
                                 ff_records **out) {
    ff_input *text = NULL;
    *out = NULL;
    FF_TRY(ff_input_open_memory(name, data, size, &text));
    return adopt(text, skip_bad, NULL, out);
}

static ff_error *recognise_text(ff_records *records) {
    ff_source *source = &records->source;
    uint64_t first = 0;
    for (int titles = 0; titles < MAX_TITLE_LINES; titles++) {
        char *line = NULL;
        FF_TRY(ff_source_content(source, &line));
        if (!line && !titles) return NULL;
        if (!line) break;
        if (!titles) first = ff_text_line_number(source->text);
        for (size_t i = 0; i < FF_COUNT(text_formats); i++) {
            if (!text_formats[i].recognise(source, line)) continue;
            records->next = text_formats[i].next;
            source->rest = line;
            return NULL;
        }
        snprintf(source->header, sizeof source->header, "%s", line);
    }
    return FF_FAIL("%s, line %llu: this is not a game or a position; the formats are shards, "
                   "WTHOR, GGF, PGN, SGF, transcripts, CSV, OBF and board-and-score text",
                   ff_text_name(source->text), (unsigned long long)first);
}

static ff_error *recognise(ff_records *records) {
    records->started = true;
    bool wthor = false;
    ff_error *error = ff_input_first(records->source.input);
    if (!error) error = ff_wthor_recognise(&records->source, &wthor);
    if (wthor) records->next = ff_wthor_next;
    if (!error && !wthor) error = recognise_text(records);
    records->ended = error || !records->next;
    return error;
}

static ff_error *reject(ff_records *records, ff_error *error) {
    if (records->source.broken) return error;
    error = FF_WRAP(error, "%s, %s %llu", ff_text_name(records->source.text),
                    records->next == ff_wthor_next ? "game" : "line",
                    (unsigned long long)records->record.line);
    if (!records->skip_bad) return error;
    char text[1024], note[1100];
    snprintf(note, sizeof note, "skipped %s", ff_error_text(error, text, sizeof text));
    if (++records->counts.bad <= MAX_NOTES) ff_progress_note(records->progress, note);
    ff_error_free(error);
    return NULL;
}

static void note_count(const ff_records *records, uint64_t count, const char *what) {
    char note[1100];
    snprintf(note, sizeof note, "%s: %s skipped: %llu", ff_text_name(records->source.text), what,
             (unsigned long long)count);
    if (count) ff_progress_note(records->progress, note);
}

ff_error *ff_records_next(ff_records *records, const ff_record **out) {
    *out = NULL;
    if (!records->started) FF_TRY(recognise(records));
    ff_record *record = &records->record;
    while (!records->ended && !*out) {
        *record = (ff_record){.game = ff_game_from(FF_START, FF_BLACK),
                              .result = FF_NO_RESULT,
                              .known = {.empties = -1, .move = FF_NO_MOVE}};
        ff_found found = FF_FOUND_NOTHING;
        ff_error *error = records->next(&records->source, record, &found);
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
            FF_TRY(ff_input_expect_end(records->source.input));
            note_count(records, records->counts.bad, "bad records");
            note_count(records, records->counts.other, "anti games and games of other sizes");
        }
    }
    return NULL;
}

ff_record_counts ff_records_counts(const ff_records *records) {
    return records->counts;
}

bool ff_records_recognised(const ff_records *records) {
    return records->next != NULL;
}

void ff_records_close(ff_records *records) {
    if (!records) return;
    ff_text_close(records->source.text);
    ff_input_close(records->source.input);
    free(records);
}
