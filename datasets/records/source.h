/* The lines of a file of records, and what is said about how they were read. */
#pragma once
#include "base/progress.h"
#include "base/text/text.h"
#include "datasets/reading.h"

enum { FF_TITLE_BYTES = 4096, FF_COLUMNS_TEXT = 600 };

/* Things that are said once a file, however often they occur. */
typedef enum {
    FF_SAID_SIDE,
    FF_SAID_LABEL,
    FF_SAID_COLUMNS,
    FF_SAID_TEXT_BEFORE,
    FF_SAID_TEXT_AFTER,
    FF_SAID_JOINED,
    FF_SAID_NOTATION
} ff_topic;

/* A line that is remembered. All zero is none. */
typedef struct {
    uint64_t number;
    char text[FF_TITLE_BYTES];
} ff_kept_line;

/* Lines or records of one kind that were left out. */
typedef struct {
    uint64_t count, first_line;
} ff_left_out;

typedef struct {
    ff_input *input;
    ff_text *text;
    const ff_reading *reading;
    const ff_progress *progress;
    bool live; /* do not wait long for a line that might continue a record */
    bool writer_waits;
    bool broken; /* the fault is the whole file's, so skipping a record will not help */

    uint64_t line;       /* the number of the last one given */
    char *raw;           /* that line, before it was made plain */
    char *plain;         /* its plain form, where that differs */
    char *rest;          /* set it to all or part of the last line, and that is given again */
    ff_kept_line replay; /* a line to give before `rest` */
    bool replaying;

    ff_kept_line title, comment; /* the last of each; the title is before the first record */
    int empty_rows;              /* of a diagram, just passed over because they look like rules */
    ff_left_out titles, commented_records, moveless_games;
    unsigned said;                 /* a bit for each ff_topic */
    char columns[FF_COLUMNS_TEXT]; /* what each column of a table was taken for */
} ff_source;

void ff_source_close(ff_source *source);

/* The next line, in plain characters; NULL at the end. */
FF_CHECKED ff_error *ff_source_line(ff_source *source, char **line);
/* The same, but passes over blank lines, rules and comments. */
FF_CHECKED ff_error *ff_source_content(ff_source *source, char **line);
/* The same, but leaves the line to be given again; set `rest` to NULL to use it up. It is NULL too
 * if the source is live and nothing more has arrived. */
FF_CHECKED ff_error *ff_source_peek(ff_source *source, char **line);
/* A copy of the text as ff_source_line would give it, for the caller to free. NULL without
 * memory. */
char *ff_plain_record_text(const char *text);

bool ff_is_comment(const char *line);
/* Whether the line is blank, or only rules, borders or a diagram's column letters. */
bool ff_is_rule(const char *line);
/* Where a comment begins in the line, or else its end. */
char *ff_find_comment(const char *line);
void ff_keep_line(ff_kept_line *kept, const char *text, uint64_t number);

bool ff_source_has_said(const ff_source *source, ff_topic topic);
/* Notes an assumption, after the file's name, unless the topic has come up before. */
__attribute__((format(printf, 3, 4))) void ff_source_say(ff_source *source, ff_topic topic,
                                                         const char *format, ...);
/* Counts the last line among those left out. */
void ff_leave_out(const ff_source *source, ff_left_out *kind);
/* Marks an error as the whole file's, and returns it. */
ff_error *ff_source_fail(ff_source *source, ff_error *error);
