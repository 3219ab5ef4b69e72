#include "datasets/stream.h"
#include "base/memory.h"

enum { BATCH = 1 << 14 };

static size_t filter(const ff_stream *stream, ff_position *rows, size_t count) {
    if (stream->min_empties <= 0 && stream->max_empties >= FF_SQUARES && !stream->exact_only)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const int empties = ff_board_empties(rows[i].board);
        if (empties < stream->min_empties || empties > stream->max_empties) continue;
        if (!stream->exact_only || (rows[i].flags & FF_EXACT)) rows[kept++] = rows[i];
    }
    return kept;
}

ff_error *ff_stream_read(ff_stream *stream, ff_position *rows, size_t capacity, size_t *count) {
    for (*count = 0; !*count;) {
        if (ff_progress_stopped(stream->progress)) return FF_STOPPED();
        ff_progress_report(stream->progress, "positions", (double)stream->read, 0);
        FF_TRY(ff_dataset_read(stream->dataset, rows, capacity < BATCH ? capacity : BATCH, count));
        if (!*count) return NULL;
        stream->read += *count;
        *count = filter(stream, rows, *count);
        if (stream->step) FF_TRY(stream->step(stream->context, rows, count));
    }
    return NULL;
}

ff_error *ff_stream_each(ff_stream *stream, ff_row_visit *visit, void *context) {
    FF_SCOPED ff_position *rows = FF_OWN(malloc(BATCH * sizeof *rows));
    if (!rows) return FF_NO_MEMORY();
    for (;;) {
        size_t count = 0;
        FF_TRY(ff_stream_read(stream, rows, BATCH, &count));
        if (!count) return NULL;
        FF_TRY(visit(context, rows, count));
    }
}

ff_error *ff_stream_rewind(ff_stream *stream) {
    stream->read = 0;
    return ff_dataset_rewind(stream->dataset);
}

ff_error *ff_count_rows(void *counted, const ff_position *rows, size_t count) {
    for (size_t i = 0; i < count; i++) ff_row_count_add(counted, &rows[i]);
    return NULL;
}
