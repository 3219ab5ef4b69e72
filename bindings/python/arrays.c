#include "arrays.h"
#include "base/clock.h"
#include "selfplay/judge.h"
#include <stdlib.h>

_Static_assert(sizeof(ff_position) == 40 && offsetof(ff_position, result) == 35,
               "ROW in _native.py has the layout of a position");

static flipforge_board board_at(const uint64_t *movers, const uint64_t *opponents, size_t index) {
    return (flipforge_board){.mover = movers[index], .opponent = opponents[index]};
}

void flipforge_py_moves(const uint64_t *movers, const uint64_t *opponents, size_t count,
                        uint64_t *moves) {
    for (size_t i = 0; i < count; i++) moves[i] = flipforge_moves(board_at(movers, opponents, i));
}

size_t flipforge_py_play(uint64_t *movers, uint64_t *opponents, const int64_t *moves,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        flipforge_board board = board_at(movers, opponents, i);
        if (moves[i] < 0 || moves[i] > FLIPFORGE_PASS || !flipforge_play(&board, (int)moves[i]))
            return i;
        movers[i] = board.mover;
        opponents[i] = board.opponent;
    }
    return count;
}

void flipforge_py_final_scores(const uint64_t *movers, const uint64_t *opponents, size_t count,
                               int32_t *scores) {
    for (size_t i = 0; i < count; i++)
        scores[i] = flipforge_final_score(board_at(movers, opponents, i));
}

bool flipforge_py_search(flipforge_search *search, const uint64_t *movers,
                         const uint64_t *opponents, size_t count, size_t *next, size_t step,
                         double patience, const flipforge_limits *limits, flipforge_result *results,
                         flipforge_error *error) {
    for (const double began = ff_now(); *next < count && ff_now() - began < patience; *next += step)
        if (!flipforge_search_run(search, board_at(movers, opponents, *next), limits,
                                  &results[*next], error))
            return false;
    return true;
}

struct flipforge_py_reader {
    ff_dataset *dataset;
    ff_dataset_options options;
    ff_progress progress;
    flipforge_py_note *note;
};

static void pass_note(void *context, const char *line) {
    const flipforge_py_reader *reader = context;
    reader->note(line);
}

static bool hand_over(ff_error *failure, flipforge_error *error) {
    ff_error_text(failure, error->message, sizeof error->message);
    ff_error_free(failure);
    return !failure;
}

flipforge_py_reader *flipforge_py_open(const char *const *paths, int count,
                                       const flipforge_py_options *options, flipforge_py_note *note,
                                       flipforge_error *error) {
    flipforge_py_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        hand_over(FF_NO_MEMORY(), error);
        return NULL;
    }
    reader->note = note;
    reader->progress = (ff_progress){.note = pass_note, .context = reader};
    reader->options = (ff_dataset_options){.progress = &reader->progress, .unlabelled = true};
    reader->options.reading = (ff_reading){.skip_bad = options->skip_bad,
                                           .to_move = (ff_to_move)options->to_move,
                                           .score_for = (ff_score_for)options->score_for,
                                           .record_column = options->record_column,
                                           .side_column = options->side_column,
                                           .label_column = options->label_column,
                                           .black_is = options->black_is,
                                           .encoding = options->encoding,
                                           .unpack_limit = options->unpack_limit,
                                           .judge = ff_shipped_judge};
    if (hand_over(ff_dataset_open(paths, count, &reader->options, &reader->dataset), error))
        return reader;
    free(reader);
    return NULL;
}

bool flipforge_py_read(flipforge_py_reader *reader, ff_position *rows, size_t capacity,
                       size_t *count, flipforge_error *error) {
    return hand_over(ff_dataset_read(reader->dataset, rows, capacity, count), error);
}

void flipforge_py_close(flipforge_py_reader *reader) {
    ff_dataset_close(reader->dataset);
    free(reader);
}
