/* Growing a book in rounds: choose the most useful searches, run them all, back up, repeat.
 * Unless time cuts it short, the book is the same on any number of threads and ranks. */
#pragma once
#include "base/ranks/cluster.h"
#include "book/book.h"
#include "datasets/dataset.h"
#include "datasets/openings.h"
#include "eval/weights.h"

enum { FF_BOOK_USUAL_DEPTH = 22, FF_BOOK_USUAL_PLIES = 36 };
#define FF_BOOK_USUAL_SPREAD 1.0

typedef struct {
    const char *path; /* a book to add to, or a new file */
    const ff_weights *weights;
    double seconds;     /* 0: no limit */
    uint64_t positions; /* stop once the book has so many; 0: no limit */
    int depth;          /* 0: as the book was last grown, or the usual one */
    int max_plies;
    double spread;               /* see book/frontier.h */
    bool refresh;                /* take all the book's leaves for out of date */
    const ff_openings *openings; /* grow from the ends of these; if empty, from the start */
    ff_dataset *games;           /* whose positions are added first; may be NULL */
} ff_grow_settings;

typedef struct {
    size_t positions, added;
    size_t outdated; /* positions that are yet to be searched to the depth */
    bool complete;   /* nothing is left to search within `max_plies` */
    ff_book_history history;
} ff_grow_report;

/* For rank 0. Saves now and then, and at the end, also after a stop or a failure. Refuses a file
 * that is not a book, and a book that another process is growing. `report` is filled once the
 * growth has begun. */
FF_CHECKED ff_error *ff_book_grow(const ff_grow_settings *settings, ff_cluster *cluster,
                                  const ff_progress *progress, ff_grow_report *report);
/* For the other ranks, which need no files. */
FF_CHECKED ff_error *ff_book_serve(ff_cluster *cluster, const ff_progress *progress);
