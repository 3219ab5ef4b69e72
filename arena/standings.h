/* Counting a match's pairs. */
#pragma once
#include "arena/match.h"
#include "arena/record.h"
#include "arena/stats/ratings.h"
#include "base/hash_set.h"

enum { FF_FORFEITS_KEPT = 100, FF_MAX_PAIRINGS = FF_MAX_PLAYERS * (FF_MAX_PLAYERS - 1) / 2 };

typedef struct {
    int first, second; /* players, in their order; the tally is the first's */
    bool allowed;      /* this run of the match may play it; otherwise it has only saved games */
    ff_tally tally;
} ff_pairing;

typedef struct {
    ff_entrant player;
    bool absent;    /* it keeps its saved games, and plays no more */
    ff_tally tally; /* against all its opponents */
    ff_effort effort;
    int64_t forfeits[FF_FAULTS];
    ff_estimate rating; /* set by ff_standings_rate; the anchor has 0, and no interval */
} ff_standing;

typedef struct {
    int64_t game; /* from 1, in schedule order */
    int player;
    ff_fault fault;
    char detail[FF_DETAIL_SIZE];
} ff_forfeit;

/* The match's players come first, in their order, and then those that only its folder knows. */
struct ff_standings {
    int64_t pairs, scheduled; /* counted so far, and at least in all (arena/schedule.h) */
    int player_count;
    int anchor; /* the match's last player */
    ff_standing standings[FF_MAX_PLAYERS];
    int pairing_count;
    ff_pairing pairings[FF_MAX_PAIRINGS];
    int16_t pairing_numbers[FF_MAX_PLAYERS][FF_MAX_PLAYERS]; /* from 1; 0 is none */
    ff_rated_result *results; /* of each counted pair, with more than two players */
    size_t result_capacity;
    ff_hash_set games; /* the distinct ones */
    int64_t forfeit_count;
    ff_forfeit forfeits[FF_FORFEITS_KEPT]; /* the first ones */
    bool has_faulty_player;                /* one has failed too often for the result to stand */
    int faulty_player;
    ff_sprt_state sprt;
    bool virtual_draws; /* the ratings needed a draw added to a one-sided pairing */
    double adjudication_seconds;
    double wall_seconds; /* of every run of a resumed match */
};

/* Free them even if this fails. */
FF_CHECKED ff_error *ff_standings_new(const ff_match *match, ff_standings **out);
void ff_standings_free(ff_standings *standings);
/* Before any pair is counted, and while there is room. */
void ff_standings_add_absent(ff_standings *standings, const ff_entrant *player);
/* Of two players in either order; NULL if they have not met and may not. */
const ff_pairing *ff_standings_pairing(const ff_standings *standings, int a, int b);
/* Counts the next pair. */
FF_CHECKED ff_error *ff_standings_add(ff_standings *standings, const ff_match *match,
                                      const ff_pair_result *pair);
/* Looks for a player who is present and has failed too often. With one, the SPRT has no verdict. */
void ff_standings_judge_faults(ff_standings *standings, const ff_match *match);
ff_rating_input ff_standings_rating_input(ff_standings *standings);
FF_CHECKED ff_error *ff_standings_rate(ff_standings *standings);

/* Whether the schedule is at its end, or the SPRT has decided. */
bool ff_standings_played_out(const ff_standings *standings);
/* Whether it is played out, and the result stands. */
bool ff_standings_finished(const ff_standings *standings);
/* The time that all players spent choosing moves. */
double ff_standings_search_seconds(const ff_standings *standings);
/* Its forfeits, but for resignations. */
int64_t ff_standing_failures(const ff_standing *standing);
