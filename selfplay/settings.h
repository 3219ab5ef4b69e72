/* How self-play games are played and labelled, and the one table of those settings that flags, the
 * plans of `learn` and the attributes of shards are all made from. */
#pragma once
#include "datasets/openings.h"

/* Scores are in discs. docs/selfplay.md explains the choices. */
typedef struct {
    uint64_t seed;
    bool reversi; /* the players place the four centre discs */
    /* If set, each game begins with one of these, drawn at random, and with no random moves. */
    const ff_openings *openings;

    /* These are the rows of ff_play_settings. */
    int depth;          /* at least 1 */
    int exact_empties;  /* play and labels are exact from here on */
    int opening_moves;  /* each game begins with 0 to this many random moves */
    double exploration; /* the chance of a random move after that */
    double blend;       /* the share of a label that comes from the next position's label */
    double margin;      /* at depths 2 to 6, moves that look this much worse are not searched */
    /* A random move that looks this much worse is e times less likely. 0: all are as likely. */
    double temperature;
    /* Likewise for an opening move that leaves a lead of this much. 0: as any random move. */
    double balance;
    double carry;  /* the share of `blend` that goes through an exploratory move */
    double resign; /* four games in five end once a score passes this. 0: none does */
    double lead;   /* in those four, a random move aims at no greater lead than this. 0: at any */
} ff_selfplay_settings;

/* What `learn` plays in the middle of a run, and `selfplay` without flags. */
ff_selfplay_settings ff_selfplay_defaults(void);

typedef struct {
    const char *name; /* in plans */
    const char *flag; /* without its dashes; also the key in a shard's settings */
    const char *argument, *help;
    size_t offset; /* in ff_selfplay_settings */
    bool whole;    /* an int, and not a double */
    double low, high;
    bool since_0_1; /* files of every version state it; the others are 0 where they are absent */
} ff_play_setting;

enum { FF_PLAY_SETTINGS = 11 };
extern const ff_play_setting ff_play_settings[FF_PLAY_SETTINGS];

double ff_play_setting_get(const ff_selfplay_settings *settings, const ff_play_setting *which);
void ff_play_setting_put(ff_selfplay_settings *settings, const ff_play_setting *which,
                         double value);
/* Refuses a setting that is out of its range. */
FF_CHECKED ff_error *ff_selfplay_settings_check(const ff_selfplay_settings *settings);
