/* Positions from files, in order. */
#include "base/system/c_locale.h"
#include "binding.h"
#include "selfplay/judge.h"

_Static_assert(sizeof(ff_position) == 40 && offsetof(ff_position, result) == 35,
               "ROW in _native.py has the layout of a position");

ff_reading ff_py_reading(const flipforge_py_source *source) {
    return (ff_reading){.skip_bad = source->skip_bad,
                        .to_move = (ff_to_move)source->to_move,
                        .score_for = (ff_score_for)source->score_for,
                        .record_column = source->record_column,
                        .side_column = source->side_column,
                        .label_column = source->label_column,
                        .black_is = source->black_is,
                        .encoding = source->encoding,
                        .unpack_limit = source->unpack_limit,
                        .judge = ff_shipped_judge};
}

ff_error *flipforge_py_dataset_open(const flipforge_py_source *source, const ff_progress *progress,
                                    ff_dataset **out) {
    FF_IN_C_LOCALE;
    const ff_dataset_options options = {
        .reading = ff_py_reading(source), .progress = progress, .unlabelled = true};
    return ff_dataset_open(source->paths, source->path_count, &options, out);
}

ff_error *flipforge_py_dataset_read(ff_dataset *dataset, ff_position *rows, size_t capacity,
                                    size_t *count) {
    FF_IN_C_LOCALE;
    return ff_dataset_read(dataset, rows, capacity, count);
}

void flipforge_py_dataset_close(ff_dataset *dataset) {
    ff_dataset_close(dataset);
}
