/* Printing what `analyze` and `solve` find. */
#pragma once
#include "engine/analysis.h"

typedef struct {
    bool json;
    bool all_moves;            /* JSON lists them under a key of their own */
    bool without_scores;       /* from an engine that gives only moves */
    uint64_t positions, nodes; /* totals so far */
    double seconds;
} ff_analysis_printer;

/* Prints one JSON line, or some rows of a table, for the position at the end of `game`. */
void ff_analysis_print(ff_analysis_printer *printer, const ff_game *game, const ff_analysis *found);
/* Ends the table. */
void ff_analysis_print_totals(const ff_analysis_printer *printer);

#define FF_ALL_OPTION(target)                                                                      \
    { .name = "all", .type = FF_FLAG, .value = (target), .help = "score every legal move" }
