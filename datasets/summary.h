/* What a dataset holds: counts and labels, overall and by phase. */
#pragma once
#include "datasets/stream.h"

/* The phases are 0-10 empties, 11-20, ... 51-60, and the Reversi start. */
enum { FF_SUMMARY_PHASES = 7, FF_SUMMARY_PHASE_EMPTIES = 10 };

typedef struct {
    uint64_t positions, labelled, exact;
    double sum, squares, least, most; /* of the labels */
} ff_label_counts;

typedef struct {
    ff_row_count counted;
    ff_label_counts all, phases[FF_SUMMARY_PHASES];
    uint64_t hash, duplicates; /* neither depends on how the rows are cut into files */
} ff_data_summary;

/* `memory` is for finding duplicates. */
FF_CHECKED ff_error *ff_data_summarise(ff_stream *stream, uint64_t memory,
                                       ff_data_summary *summary);
/* These two need a labelled row. */
double ff_label_mean(const ff_label_counts *counts);
double ff_label_deviation(const ff_label_counts *counts);
