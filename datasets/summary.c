#include "datasets/summary.h"
#include "datasets/duplicates.h"
#include <math.h>

typedef struct {
    ff_data_summary *summary;
    ff_row_hash *hash;
    ff_duplicates *duplicates;
} survey;

static void count_label(ff_label_counts *counts, const ff_position *row) {
    counts->positions++;
    if (isnan(row->label)) return;
    const double label = row->label;
    if (!counts->labelled || label < counts->least) counts->least = label;
    if (!counts->labelled || label > counts->most) counts->most = label;
    counts->labelled++;
    counts->exact += (row->flags & FF_EXACT) != 0;
    counts->sum += label;
    counts->squares += label * label;
}

static ff_error *visit(void *context, const ff_position *rows, size_t count) {
    const survey *work = context;
    for (const ff_position *row = rows; row < rows + count; row++) {
        ff_row_count_add(&work->summary->counted, row);
        count_label(&work->summary->all, row);
        count_label(
            &work->summary->phases[(ff_board_empties(row->board) - 1) / FF_SUMMARY_PHASE_EMPTIES],
            row);
    }
    ff_row_hash_add(work->hash, rows, count);
    return ff_duplicates_add(work->duplicates, rows, count);
}

ff_error *ff_data_summarise(ff_stream *stream, uint64_t memory, ff_data_summary *summary) {
    *summary = (ff_data_summary){0};
    survey work = {.summary = summary, .hash = ff_row_hash_new()};
    if (!work.hash) return FF_NO_MEMORY();
    ff_error *error = ff_duplicates_new(memory, &work.duplicates);
    if (!error) error = ff_stream_each(stream, visit, &work);
    if (!error) error = ff_duplicates_finish(work.duplicates, stream);
    if (!error) summary->duplicates = ff_duplicates_count(work.duplicates);
    summary->hash = ff_row_hash_value(work.hash);
    ff_duplicates_free(work.duplicates);
    ff_row_hash_free(work.hash);
    return error;
}

double ff_label_mean(const ff_label_counts *counts) {
    return counts->sum / (double)counts->labelled;
}

double ff_label_deviation(const ff_label_counts *counts) {
    const double mean = ff_label_mean(counts);
    return sqrt(fmax(0, counts->squares / (double)counts->labelled - mean * mean));
}
