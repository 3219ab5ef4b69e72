/* Matches between two or more players. Every pairing plays the same openings, each with both
 * colours. Pairs run in parallel but are counted in the order of the schedule, so the results
 * depend on neither threads nor ranks. Nothing here prints. */
#pragma once
#include "arena/player.h"
#include "arena/stats/sprt.h"
#include "base/progress.h"
#include "base/ranks/cluster.h"
#include "datasets/openings.h"
#include <jansson.h>

enum { FF_MAX_PLAYERS = 64, FF_MAX_PAIRS = 10000000, FF_DEFAULT_PAIRS = 500 };

typedef struct {
    const ff_player *players; /* settled, opened and tried out */
    int player_count;
    bool gauntlet; /* the first meets each of the others; otherwise all meet all */
    int opponents; /* if not 0, a player need meet only so many: those that tell most */
    const ff_openings *openings;
    int64_t pairs;       /* for each pairing; past the openings' end they begin again */
    int adjudicate;      /* empties; 0 plays to the end */
    uint64_t seed;       /* of the choices among a book's moves */
    const ff_sprt *sprt; /* NULL, or a test that stops a match of two players */
    double timeout;      /* seconds for an outside program's answer, where it has no time limit */
    bool has_time_margin;
    double time_margin; /* seconds by which a player may overrun, in place of the usual */
    double max_faults;  /* the percent of its games in which a player may fail */
    int threads;
    ff_cluster *cluster; /* NULL, or the ranks that play in place of `threads` (arena/pairs.h) */
    /* NULL, or where the match is saved and resumed from. Players that are new to it join it, and
     * those that it alone knows keep their games. */
    const char *folder;
} ff_match;

typedef struct ff_standings ff_standings; /* in arena/standings.h */

/* Called after each pair, by one thread at a time. */
typedef struct {
    void (*update)(void *context, const ff_standings *standings);
    void *context;
} ff_match_watcher;

/* Sets `pairs` to those `asked` for (0: the default), or to fewer if the openings run out and may
 * not `repeat`. Says so wherever that is not what the user would assume. */
void ff_match_plan_pairs(ff_match *match, int64_t asked, bool repeat, const ff_progress *progress);
/* Whether a settled player's files are gone, and the match's folder has games of it. */
bool ff_match_keeps_gone_player(const ff_match *match, const ff_player *player);

/* Plays the match. If `progress` or a player's faults stop it, the call still succeeds, with the
 * pairs counted so far. `watcher` may be NULL. Free `*out` with ff_standings_free. */
FF_CHECKED ff_error *ff_match_run(const ff_match *match, const ff_progress *progress,
                                  const ff_match_watcher *watcher, ff_standings **out);
/* Plays a match that is part of a larger job. `*result` gets its JSON, even if it was stopped. */
FF_CHECKED ff_error *ff_match_play_for_json(const ff_match *match, const ff_progress *progress,
                                            json_t **result);
/* An error that says why the match has no result to rely on, if it has none. */
FF_CHECKED ff_error *ff_match_require_result(const ff_match *match, const ff_standings *standings);
