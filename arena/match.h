/* Matches between two or more players. Every pairing plays every opening with both colours.
 * Pair k of the schedule is opening k / pairings, played by pairing k % pairings. Pairs run in
 * parallel but are counted in that order, so the results do not depend on the threads. */
#pragma once
#include "arena/record.h"
#include "arena/stats/sprt.h"
#include "base/hash_set.h"
#include "base/progress.h"
#include "datasets/openings.h"

enum { FF_MAX_PLAYERS = 64, FF_MAX_PAIRS = 10000000, FF_FORFEITS_KEPT = 100 };

typedef struct {
    const ff_player *players; /* settled and opened */
    int player_count;
    bool gauntlet; /* the first meets each of the others; otherwise all meet all */
    const ff_openings *openings;
    int64_t pairs;       /* for each pairing; past the openings' end they begin again */
    int adjudicate;      /* empties; 0 plays to the end */
    const ff_sprt *sprt; /* NULL, or a test that stops a match of two players */
    double timeout;      /* seconds for an outside program's answer, where it has no time limit */
    int threads;
    const char *folder; /* NULL, or where the match is saved and resumed from */
} ff_match;

typedef struct {
    int first, second; /* players; the tally is the first's */
    ff_tally tally;
} ff_pairing;

typedef struct {
    ff_tally tally; /* against all its opponents */
    ff_effort effort;
    int64_t forfeits[FF_FAULTS];
    ff_estimate rating; /* set when the match ends; the last player has 0 */
} ff_standing;

typedef struct {
    int64_t game; /* from 1, in schedule order */
    int player;
    ff_fault fault;
    char detail[FF_DETAIL_SIZE];
} ff_forfeit;

typedef struct {
    int64_t pairs, scheduled; /* counted so far, and in all */
    int pairing_count;
    ff_pairing pairings[FF_MAX_PLAYERS * (FF_MAX_PLAYERS - 1) / 2];
    ff_standing standings[FF_MAX_PLAYERS];
    uint8_t *half_points; /* of each counted pair, for its pairing's first player */
    ff_hash_set games;    /* the distinct ones */
    int64_t forfeit_count;
    ff_forfeit forfeits[FF_FORFEITS_KEPT]; /* the first ones */
    ff_sprt_state sprt;
    bool virtual_draws; /* the ratings needed a draw added to each pairing */
    double adjudication_seconds;
    double wall_seconds; /* of every sitting of a resumed match */
} ff_standings;

/* Called after each pair, by one thread at a time. */
typedef struct {
    void (*update)(void *context, const ff_standings *standings);
    void *context;
} ff_match_watcher;

/* Plays the match. If `progress` stops it, the call succeeds with the pairs counted so far.
 * `watcher` may be NULL. Free `*out` with ff_standings_free. */
FF_CHECKED ff_error *ff_match_run(const ff_match *match, const ff_progress *progress,
                                  const ff_match_watcher *watcher, ff_standings **out);
