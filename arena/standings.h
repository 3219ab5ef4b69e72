/* Counting a match's pairs. */
#pragma once
#include "arena/match.h"
#include "arena/record.h"
#include "base/hash_set.h"

enum { FF_FORFEITS_KEPT = 100, FF_MAX_PAIRINGS = FF_MAX_PLAYERS * (FF_MAX_PLAYERS - 1) / 2 };

typedef struct {
    int first, second; /* players; the tally is the first's */
    ff_tally tally;
} ff_pairing;

typedef struct {
    ff_tally tally; /* against all its opponents */
    ff_effort effort;
    int64_t forfeits[FF_FAULTS];
    ff_estimate rating; /* set by ff_standings_rate; the last player has 0 */
} ff_standing;

typedef struct {
    int64_t game; /* from 1, in schedule order */
    int player;
    ff_fault fault;
    char detail[FF_DETAIL_SIZE];
} ff_forfeit;

struct ff_standings {
    int64_t pairs, scheduled; /* counted so far, and in all */
    int pairing_count;
    ff_pairing pairings[FF_MAX_PAIRINGS];
    ff_standing standings[FF_MAX_PLAYERS];
    uint8_t *half_points; /* of each counted pair, for its pairing's first player */
    ff_hash_set games;    /* the distinct ones */
    int64_t forfeit_count;
    ff_forfeit forfeits[FF_FORFEITS_KEPT]; /* the first ones */
    bool has_faulty_player;                /* one has failed too often for the result to stand */
    int faulty_player;
    ff_sprt_state sprt;
    bool virtual_draws; /* the ratings needed a draw added to each pairing */
    double adjudication_seconds;
    double wall_seconds; /* of every sitting of a resumed match */
};

/* Fills in who meets whom, in the order of the schedule, and returns the count. */
int ff_list_pairings(int player_count, bool gauntlet, ff_pairing pairings[FF_MAX_PAIRINGS]);

FF_CHECKED ff_error *ff_standings_new(const ff_match *match, ff_standings **out);
void ff_standings_free(ff_standings *standings);
/* Counts the schedule's next pair. */
FF_CHECKED ff_error *ff_standings_add(ff_standings *standings, const ff_match *match,
                                      const ff_pair_result *pair);
/* Looks for a player who has failed too often. With one, the SPRT has no verdict. */
void ff_standings_judge_faults(ff_standings *standings, const ff_match *match);
/* Sets each player's rating, with an interval from resampling whole openings. */
FF_CHECKED ff_error *ff_standings_rate(ff_standings *standings, int player_count);

/* Whether the schedule is at its end, or the SPRT has decided. */
bool ff_standings_played_out(const ff_standings *standings);
/* Whether it is played out, and the result stands. */
bool ff_standings_finished(const ff_standings *standings);
/* The time that all players spent choosing moves. */
double ff_standings_search_seconds(const ff_standings *standings);
/* Its forfeits, but for resignations. */
int64_t ff_standing_failures(const ff_standing *standing);
