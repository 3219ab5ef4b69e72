/* Reading games and positions from WTHOR, GGF, SGF, PGN, transcripts, CSV, OBF and
 * board-and-score text: gzipped or not, recognised by content, in bounded memory. */
#pragma once
#include "base/progress.h"
#include "core/game.h"
#include "datasets/position.h"

typedef struct {
    ff_game game;    /* a lone position is a game with no moves */
    uint64_t line;   /* where it begins; in WTHOR, its number from 1 */
    int result;      /* Black's final margin, or FF_NO_RESULT */
    struct {         /* what the file says that one of the game's positions is worth */
        int empties; /* which position; -1 if there is none */
        float score; /* for Black */
        bool exact;
        int move; /* the move given with a lone position, or FF_NO_MOVE */
    } known;
} ff_record;

typedef struct {
    uint64_t records; /* given so far */
    uint64_t bad;     /* passed over under `skip_bad` */
    uint64_t other;   /* anti games and games of other sizes, which are always passed over */
} ff_record_counts;

typedef struct ff_records ff_records;

/* A path of NULL or "-" is standard input. `progress` gets notes on what was skipped. */
FF_CHECKED ff_error *ff_records_open(const char *path, bool skip_bad, const ff_progress *progress,
                                     ff_records **out);
/* `data` must outlive the reader. */
FF_CHECKED ff_error *ff_records_open_memory(const char *name, const void *data, size_t size,
                                            bool skip_bad, ff_records **out);
/* The next record, valid until the next call; NULL at the end. An error names file, line and
 * move. A file with text but no record is an error. */
FF_CHECKED ff_error *ff_records_next(ff_records *records, const ff_record **record);
ff_record_counts ff_records_counts(const ff_records *records);
/* Whether the first call of ff_records_next found a format that it knows. */
bool ff_records_recognised(const ff_records *records);
void ff_records_close(ff_records *records);

enum { FF_RECORD_ROWS = 65 };

/* One row for each disc placed, and one for the last position of an unfinished game; none for
 * passes or the Reversi start's placing. The label is the known score, else the result, else NaN.
 * Game numbers are left 0. Returns the count. */
size_t ff_record_rows(const ff_record *record, ff_position rows[FF_RECORD_ROWS]);
