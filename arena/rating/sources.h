/* Reading the games of a rating list: saved matches, files of GGF or PGN, and folders of those. */
#pragma once
#include "arena/rating/records.h"
#include "arena/rating/roster.h"
#include "datasets/reading.h"

/* A zeroed one is empty. */
typedef struct {
    ff_roster roster;
    ff_rated_records records;
    int64_t repeated; /* records that were dropped at once, as copies of a match's games */
    /* Games that cannot be rated. */
    int64_t without_result, without_names, against_itself;
} ff_rated_sources;

/* Free `out` even if this fails. */
FF_CHECKED ff_error *ff_rated_sources_read(const char *const *paths, int count,
                                           const ff_reading *reading, const ff_progress *progress,
                                           ff_rated_sources *out);
void ff_rated_sources_free(ff_rated_sources *sources);
