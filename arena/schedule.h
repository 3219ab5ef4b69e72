/* Which pair a match plays next. Each pairing plays the openings in their order, so what is missing
 * follows from the standings alone, and a resumed match goes on as an unbroken one would.
 *
 * The pairings take turns at each opening. With `opponents`, they are played one after another
 * instead, since each is chosen by the results of those before. */
#pragma once
#include "arena/pairs.h"
#include "arena/standings.h"

typedef struct {
    const ff_match *match;
    ff_standings *standings;
    /* The pairings now in play, and the first opening that each lacked. */
    int count;
    struct {
        const ff_pairing *pairing;
        int64_t from;
    } entries[FF_MAX_PAIRINGS];
    int64_t opening; /* with `next`, the entry whose turn it is */
    int next;
    int64_t left, end; /* pairs to hand out, and the standings' pairs once they are all counted */
} ff_schedule;

/* Both keep the standings' `scheduled` up to date. */
FF_CHECKED ff_error *ff_schedule_begin(ff_schedule *schedule, const ff_match *match,
                                       ff_standings *standings);
/* Sets FF_JOB_NONE at the end, or while the next choice waits for results. */
FF_CHECKED ff_error *ff_schedule_next(ff_schedule *schedule, ff_pair_order *order,
                                      ff_job_choice *choice);
