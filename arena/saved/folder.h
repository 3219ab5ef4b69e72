/* A match's folder. match.state is the record; games.ggf and result.json are made from it. */
#pragma once
#include "arena/saved/state.h"
#include "base/file.h"

typedef struct {
    FILE *state, *games; /* `state` carries the folder's lock */
    char state_path[FF_PATH_MAX], games_path[FF_PATH_MAX], result_path[FF_PATH_MAX];
    double synced;
} ff_store;

/* Makes and locks the folder, and counts the pairs saved there into the empty `standings`.
 * Close the store even if this fails. */
FF_CHECKED ff_error *ff_store_open(ff_store *store, const ff_match *match, ff_standings *standings,
                                   const ff_progress *progress);
FF_CHECKED ff_error *ff_store_add(ff_store *store, const ff_saved_pair *pair);
/* Writes result.json. */
FF_CHECKED ff_error *ff_store_finish(ff_store *store, const ff_match *match,
                                     const ff_standings *standings);
void ff_store_close(ff_store *store);
