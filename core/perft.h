/* Counting the game tree, to check and to time move generation. */
#pragma once
#include "base/error.h"
#include "base/progress.h"
#include "core/board.h"

/* The lines of `depth` plies from `board`. A pass counts as a ply, and a finished game as one
 * leaf. The last ply is counted without being played; no position is remembered. */
FF_CHECKED ff_error *ff_perft(ff_board board, int depth, int threads, const ff_progress *progress,
                              uint64_t *leaves);

/* The kernel, for a depth of at least 1 after the placing moves. */
typedef uint64_t ff_perft_kernel(ff_board board, int depth);
