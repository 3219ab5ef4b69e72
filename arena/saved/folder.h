/* A match's folder. match.state is the record; games.ggf and result.json are made from it.
 * The players of all pairs here are those of the standings. */
#pragma once
#include "arena/saved/roster.h"

/* A zeroed one can be closed. */
typedef struct {
    ff_state_file state;
    ff_roster roster;
    FILE *games;
    char games_path[FF_PATH_MAX];
    ff_saved_pair *early; /* what an earlier run saved ahead of its turn, and never counted */
    size_t early_count;
} ff_match_folder;

/* Makes and locks the folder, and counts the pairs saved there into the new `standings`.
 * Close the folder even if this fails. */
FF_CHECKED ff_error *ff_match_folder_open(ff_match_folder *folder, const ff_match *match,
                                          ff_standings *standings, const ff_progress *progress);
/* The early pair of these players and this opening, or NULL. */
const ff_saved_pair *ff_match_folder_early(const ff_match_folder *folder, const int players[2],
                                           int64_t opening);
FF_CHECKED ff_error *ff_match_folder_add(ff_match_folder *folder, const ff_saved_pair *pair,
                                         double wall_seconds);
/* Writes result.json. */
FF_CHECKED ff_error *ff_match_folder_finish(ff_match_folder *folder, const ff_match *match,
                                            const ff_standings *standings);
void ff_match_folder_close(ff_match_folder *folder);
