#include "arena/schedule.h"

static void put_in_play(ff_schedule *self, const ff_pairing *pairing) {
    const int64_t played = ff_tally_pairs(&pairing->tally);
    if (played >= self->match->pairs) return;
    self->entries[self->count].pairing = pairing;
    self->entries[self->count++].from = played;
    self->left += self->match->pairs - played;
    if (played < self->opening) self->opening = played;
}

static bool has_met(const ff_schedule *self, const ff_pairing *pairing) {
    return ff_tally_pairs(&pairing->tally) || (self->count && self->entries[0].pairing == pairing);
}

/* The opponents that each player has yet to meet, as far as there are any left. */
static void count_needs(const ff_schedule *self, int needs[FF_MAX_PLAYERS]) {
    const ff_standings *standings = self->standings;
    int met[FF_MAX_PLAYERS] = {0}, unmet[FF_MAX_PLAYERS] = {0};
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        int *counts = has_met(self, pairing) ? met : unmet;
        counts[pairing->first]++;
        counts[pairing->second]++;
    }
    for (int i = 0; i < FF_MAX_PLAYERS; i++) {
        const int wanted = self->match->gauntlet && i ? 0 : self->match->opponents - met[i];
        needs[i] = (int)fmax(0, fmin(wanted, unmet[i]));
    }
}

/* A lower bound, which is 0 only if none is to come. A pairing may serve both its players. */
static int pairings_to_come(const ff_schedule *self) {
    int needs[FF_MAX_PLAYERS], most = 0, sum = 0;
    count_needs(self, needs);
    for (int i = 0; i < FF_MAX_PLAYERS; i++) {
        if (needs[i] > most) most = needs[i];
        sum += needs[i];
    }
    return most > sum / 2 ? most : sum / 2;
}

static ff_error *choose_pairing(ff_schedule *self) {
    ff_standings *standings = self->standings;
    int needs[FF_MAX_PLAYERS], count = 0;
    count_needs(self, needs);
    ff_candidate_pairing candidates[FF_MAX_PAIRINGS];
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        if (!has_met(self, pairing) && (needs[pairing->first] || needs[pairing->second]))
            candidates[count++] = (ff_candidate_pairing){
                .first = pairing->first, .second = pairing->second, .room = 1};
    }
    if (!count) return NULL;
    const ff_rating_input input = ff_standings_rating_input(standings);
    FF_TRY(ff_ratings_choose(&input, candidates, count, 1, (int)(2 * self->match->pairs)));
    const ff_candidate_pairing *best = candidates;
    while (!best->chosen && best + 1 < candidates + count) best++;
    put_in_play(self, ff_standings_pairing(standings, best->first, best->second));
    return NULL;
}

static ff_error *plan(ff_schedule *self) {
    ff_standings *standings = self->standings;
    const ff_match *match = self->match;
    self->count = self->next = 0;
    self->left = 0;
    self->opening = match->pairs;
    for (int i = 0; i < standings->pairing_count; i++) {
        const ff_pairing *pairing = &standings->pairings[i];
        if (pairing->allowed && (!match->opponents || ff_tally_pairs(&pairing->tally)))
            put_in_play(self, pairing);
    }
    if (!self->count) FF_TRY(choose_pairing(self));
    self->end = standings->pairs + self->left;
    standings->scheduled = self->end + pairings_to_come(self) * match->pairs;
    return NULL;
}

ff_error *ff_schedule_begin(ff_schedule *schedule, const ff_match *match, ff_standings *standings) {
    schedule->match = match;
    schedule->standings = standings;
    return plan(schedule);
}

static void advance(ff_schedule *self) {
    self->next = (self->next + 1) % self->count;
    self->opening += self->next == 0;
}

ff_error *ff_schedule_next(ff_schedule *schedule, ff_pair_order *order, ff_job_choice *choice) {
    if (!schedule->left && schedule->standings->pairs == schedule->end) FF_TRY(plan(schedule));
    if (!schedule->left) {
        *choice = FF_JOB_NONE;
        return NULL;
    }
    while (schedule->entries[schedule->next].from > schedule->opening) advance(schedule);
    const ff_pairing *pairing = schedule->entries[schedule->next].pairing;
    const ff_openings *openings = schedule->match->openings;
    order->players[0] = pairing->first;
    order->players[1] = pairing->second;
    order->opening = schedule->opening;
    order->start = openings->games[(size_t)schedule->opening % openings->count];
    schedule->left--;
    advance(schedule);
    return NULL;
}
