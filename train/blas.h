/* OpenBLAS, and what it takes to call it safely from our own threads. */
#pragma once
#include "base/progress.h"
#include <cblas.h>

/* LAPACK's solver for a symmetric, positive definite system. OpenBLAS has it, but no header. */
void dposv_(const char *triangle, const blasint *order, const blasint *sides, double *matrix,
            const blasint *matrix_stride, double *solutions, const blasint *solutions_stride,
            blasint *failed, size_t triangle_length);

/* Comes before any other call. After it, one caller at a time is sure of its memory. */
FF_CHECKED ff_error *ff_blas_prepare(void);
/* How many of `wanted` threads may call OpenBLAS at once: at least one. */
int ff_blas_threads(int wanted);
/* Says so, with the remedy, if this build of OpenBLAS holds a job of `threads` to one of them. */
void ff_blas_warn(int threads, const ff_progress *progress);
