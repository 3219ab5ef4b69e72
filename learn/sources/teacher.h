/* A source whose positions are labelled by another evaluator. */
#pragma once
#include "learn/loop.h"

/* Games are dealt into a fixed number of slices, so that their order is the same on any threads. */
enum { FF_TEACHER_SLICES = 64 };

typedef struct {
    const ff_weights *weights;
    uint64_t seed;
    int threads;
    ff_positions slices[FF_TEACHER_SLICES]; /* room to work in; begins as all zero */
} ff_teacher;

ff_source ff_teacher_source(ff_teacher *teacher);
void ff_teacher_free(ff_teacher *teacher);
