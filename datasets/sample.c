#include "datasets/sample.h"

/* Each is taken with the chance wanted / left, which keeps the order and needs no memory. */
static ff_error *choose(void *context, ff_position *rows, size_t *count) {
    ff_sample *sample = context;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        if (ff_row_count_add(&sample->counted, &rows[i]) || !sample->whole_games) {
            sample->chosen = ff_random_below(&sample->random, sample->left--) < sample->wanted;
            sample->wanted -= sample->chosen;
        }
        if (sample->chosen) rows[kept++] = rows[i];
    }
    *count = kept;
    return NULL;
}

ff_error *ff_sample_attach(ff_sample *sample, ff_stream *stream) {
    ff_row_count all = {0};
    FF_TRY(ff_stream_each(stream, ff_count_rows, &all));
    sample->left = sample->whole_games ? all.games : all.positions;
    if (sample->wanted > sample->left)
        return FF_FAIL(
            "cannot take %llu %s: there are only %llu", (unsigned long long)sample->wanted,
            sample->whole_games ? "games" : "positions", (unsigned long long)sample->left);
    stream->step = choose;
    stream->context = sample;
    return ff_stream_rewind(stream);
}
