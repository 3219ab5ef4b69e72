/* Choosing an exact number of positions, or of whole games, each as likely as any other. */
#pragma once
#include "base/random.h"
#include "datasets/stream.h"

typedef struct {
    uint64_t wanted;
    bool whole_games;
    ff_random random;
    uint64_t left; /* this and what follows start as zero */
    ff_row_count counted;
    bool chosen;
} ff_sample;

/* Counts the stream, rewinds it, and makes the sample its step. Wanting more than there are is
 * an error. */
FF_CHECKED ff_error *ff_sample_attach(ff_sample *sample, ff_stream *stream);
