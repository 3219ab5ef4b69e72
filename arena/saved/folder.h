/* A match's folder. match.state is the record; games.ggf and result.json are made from it. */
#pragma once
#include "arena/saved/pair.h"
#include "arena/standings.h"

/* A zeroed one can be closed. */
typedef struct {
    ff_state_file state;
    FILE *games;
    char games_path[FF_PATH_MAX];
} ff_match_folder;

/* Makes and locks the folder, and counts the pairs saved there into the empty `standings`.
 * Close the folder even if this fails. */
FF_CHECKED ff_error *ff_match_folder_open(ff_match_folder *folder, const ff_match *match,
                                          ff_standings *standings, const ff_progress *progress);
FF_CHECKED ff_error *ff_match_folder_add(ff_match_folder *folder, const ff_saved_pair *pair,
                                         double wall_seconds);
/* Writes result.json. */
FF_CHECKED ff_error *ff_match_folder_finish(ff_match_folder *folder, const ff_match *match,
                                            const ff_standings *standings);
void ff_match_folder_close(ff_match_folder *folder);
