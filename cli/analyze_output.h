/* Searching one position for `analyze` or `solve`, and printing what was found. */
#pragma once
#include "search/search.h"

typedef struct {
    ff_search_limits limits;
    bool all;    /* score every move */
    bool review; /* give the loss of each move played */
    bool json;
    uint64_t positions, nodes; /* totals so far */
    double seconds;
} ff_analysis;

/* Prints one JSON line, or some rows of a table, for the position at the end of `game`. */
void ff_analysis_print(ff_analysis *analysis, ff_search *search, const ff_game *game);
/* Ends the table. */
void ff_analysis_print_totals(const ff_analysis *analysis);

#define FF_ALL_OPTION(analysis)                                                                    \
    { .name = "all", .type = FF_FLAG, .value = &(analysis).all, .help = "score every legal move" }
