/* What match.state holds: the players, each in a record before its first game, and the pairs. */
#pragma once
#include "arena/entrant.h"
#include "arena/match.h"
#include "arena/saved/pair.h"

/* Start with zeros but for the first two, and free it even after a failure. */
typedef struct {
    /* Gets each pair, whose players are indices of `players`. May be NULL. */
    ff_error *(*take_pair)(void *context, const ff_saved_pair *pair, double wall_seconds,
                           bool *enough);
    void *context;

    int player_count;
    ff_entrant players[FF_MAX_PLAYERS];
    int adjudicate;
    int64_t pairs; /* counted ones, read so far */
    /* Version 1 lists its players among the settings, and its pairs follow their schedule. */
    int listed_players;
    bool gauntlet;
} ff_match_contents;

/* Fills in `contents` as the file is read. */
ff_state_reader ff_match_contents_reader(ff_match_contents *contents);
/* Reads without a lock, so the match may be running. */
FF_CHECKED ff_error *ff_match_contents_read(const char *folder, ff_match_contents *contents);
void ff_match_contents_free(ff_match_contents *contents);

/* The record that adds a player. NULL without memory. */
json_t *ff_saved_player_to_json(const ff_entrant *player);
