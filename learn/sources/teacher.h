/* A source whose positions are labelled by another evaluator, the teacher, for a student. */
#pragma once
#include "learn/loop.h"

typedef struct {
    const ff_weights *weights;
    uint64_t seed;
    int threads;
} ff_teacher;

ff_source ff_teacher_source(ff_teacher *teacher);
