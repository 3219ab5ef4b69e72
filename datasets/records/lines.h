/* The lines of a file of records, and the notes on how they were read. */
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
    FF_SAID_NAME,
    FF_SAID_REMARK,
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

/* What the first board of numbers shows, and every later one must follow. */
typedef struct {
    bool seen, zero_is_disc, side_follows;
} ff_number_boards;

typedef struct {
    ff_input *input;
    ff_text *text;
    const ff_reading *reading;
    const ff_progress *progress;
    bool live; /* do not wait long for a line that might continue a record */
    bool writer_waits;
    bool fatal;        /* the fault is the whole file's, so skipping a record will not help */
    bool any_record;   /* has been read, so that the layout is known to make sense */
    bool input_failed; /* so too, and the error names the file already */

    uint64_t number; /* of the last line given */
    char *raw;       /* that line as it is written; NULL at the end */
    char *plain;     /* its plain form, where that differs */
    bool held;       /* it is to be given again */

    char *joined; /* a record of several lines; see ff_lines_join */
    size_t joined_size, joined_room;

    ff_kept_line title, header, comment; /* the last of each; a header is a title too */
    ff_left_out titles, commented_records, moveless_games;
    ff_number_boards number_boards;
    unsigned said;                 /* a bit for each ff_topic */
    char columns[FF_COLUMNS_TEXT]; /* what each column of a table was taken for */
} ff_lines;

void ff_lines_close(ff_lines *lines);

/* The next line as it is written; NULL at the end. */
FF_CHECKED ff_error *ff_lines_next(ff_lines *lines, const char **line);
/* The next line that is no blank, rule or comment, in plain characters; NULL at the end. */
FF_CHECKED ff_error *ff_lines_content(ff_lines *lines, const char **line);
/* The same, but the line is held. It is NULL too if the file is live and no more has arrived. */
FF_CHECKED ff_error *ff_lines_peek(ff_lines *lines, const char **line);
/* Appends to `joined`, which stays terminated. Set `joined_size` to 0 to begin anew. */
FF_CHECKED ff_error *ff_lines_join(ff_lines *lines, const char *text, size_t length);

/* A copy of the text in plain characters, for the caller to free. NULL without memory. */
char *ff_plain_record_text(const char *text);
/* Where a comment begins in the line, or else its end. */
const char *ff_find_comment(const char *line);
void ff_keep_line(ff_kept_line *kept, const char *text, uint64_t number);

/* Notes an assumption, after the file's name, unless the topic has come up before. */
__attribute__((format(printf, 3, 4))) void ff_lines_say(ff_lines *lines, ff_topic topic,
                                                        const char *format, ...);
/* Notes that a name (FF_SAID_NAME) or a remark (FF_SAID_REMARK) of the last line is ignored. */
void ff_lines_say_ignored(ff_lines *lines, ff_topic topic, const char *text, size_t length);
void ff_leave_out(ff_left_out *kind, uint64_t line);
/* Marks an error, if there is one, as the whole file's, and returns it. */
ff_error *ff_lines_fatal(ff_lines *lines, ff_error *error);
