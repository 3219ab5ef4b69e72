#include "cli/data_files.h"
#include "base/text/plain.h"
#include "core/notation.h"
#include "engine/diagram.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { FEW_FILES = 5 };

typedef struct ff_kept_report {
    char *name, *columns;
    const char *format;
    ff_position first;
    char moves[FF_TRANSCRIPT_TEXT];
} kept_report;

static bool is_like_a_kept_one(const ff_file_reports *reports, const ff_file_report *file) {
    for (const kept_report *kept = reports->items; kept != reports->items + reports->count; kept++)
        if (strcmp(kept->format, file->format) == 0 && strcmp(kept->columns, file->columns) == 0)
            return true;
    return false;
}

/* Names come from archives and headers, and must not steer the terminal. */
static char *printable_copy(const char *text) {
    char *copy = strdup(text);
    for (char *c = copy; c && *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
    return copy;
}

static bool keep(ff_file_reports *reports, const ff_file_report *file) {
    kept_report *larger = realloc(reports->items, (reports->count + 1) * sizeof *larger);
    if (!larger) return false;
    reports->items = larger;
    kept_report kept = {.name = printable_copy(file->name),
                        .columns = printable_copy(file->columns),
                        .format = file->format,
                        .first = file->first};
    if (file->game) ff_game_format(file->game, kept.moves);
    if (kept.name && kept.columns) {
        reports->items[reports->count++] = kept;
        return true;
    }
    free(kept.name);
    free(kept.columns);
    return false;
}

void ff_file_reports_add(void *context, const ff_file_report *file) {
    ff_file_reports *reports = context;
    const bool wanted = reports->all || !reports->count ||
                        (reports->count < FEW_FILES && !is_like_a_kept_one(reports, file));
    if (!wanted || !keep(reports, file)) reports->not_kept++;
}

static void print_report(const kept_report *file) {
    const ff_position *first = &file->first;
    printf("file        %s\nformat      %s\n", file->name, file->format);
    if (*file->columns) printf("columns     %s\n", file->columns);
    if (*file->moves) printf("first game  %s\n", file->moves);
    puts("first position");
    const ff_game start = ff_game_from(first->board, ff_position_colour(first));
    ff_draw_board(stdout, &start, false);
    if (isnan(first->label))
        puts(", no label\n");
    else
        printf(", %slabel %+g for that side\n\n", first->flags & FF_EXACT ? "exact " : "",
               first->label);
}

void ff_file_reports_print(const ff_file_reports *reports) {
    for (size_t i = 0; i < reports->count; i++) print_report(&reports->items[i]);
    if (reports->not_kept)
        printf("other files %" PRIu64 " (--files shows them)\n", reports->not_kept);
}

/* JSON holds only UTF-8, which a file's name need not be. */
static json_t *text_json(const char *text) {
    char *mended = strdup(text);
    if (mended) ff_mend_utf8(mended);
    json_t *value = json_string(mended ? mended : "");
    free(mended);
    return value;
}

static json_t *report_json(const kept_report *file) {
    const ff_position *first = &file->first;
    char board[FF_BOARD_TEXT];
    ff_board_format(first->board, ff_position_colour(first), board);
    return json_pack("{so ss so ss so}", "name", text_json(file->name), "format", file->format,
                     "columns", text_json(file->columns), "first_position", board, "first_label",
                     isnan(first->label) ? json_null() : json_real(first->label));
}

json_t *ff_file_reports_json(const ff_file_reports *reports) {
    json_t *list = json_array();
    for (size_t i = 0; i < reports->count; i++)
        json_array_append_new(list, report_json(&reports->items[i]));
    return list;
}

void ff_file_reports_free(ff_file_reports *reports) {
    for (size_t i = 0; i < reports->count; i++) {
        free(reports->items[i].name);
        free(reports->items[i].columns);
    }
    free(reports->items);
}
