/* What a game's record says beside its moves: GGF's properties, or PGN's tags. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { FF_TAG_TEXT = 257 }; /* bytes, with the terminator */

typedef enum {
    FF_GGF_NO_RESULT, /* the record does not say */
    FF_GGF_UNFINISHED,
    FF_GGF_PLAYED_OUT,
    FF_GGF_RESIGNED,
    FF_GGF_OUT_OF_TIME,
    FF_GGF_FORFEITED, /* by an illegal move, a crash or leaving */
    FF_GGF_AGREED     /* the players agreed on a score */
} ff_ggf_ending;

/* All zero says nothing. */
typedef struct {
    char names[2][FF_TAG_TEXT]; /* by colour */
    /* As written. GGF has a date with its time, and a place, which stands for the event. */
    char date[FF_TAG_TEXT], time[FF_TAG_TEXT], event[FF_TAG_TEXT], round[FF_TAG_TEXT];
    char forfeit[FF_TAG_TEXT]; /* the cause of a forfeit or of a loss on time */
    ff_ggf_ending ending;
    /* Black's margin as stated, after any komi. Where the record names only the winner, 1 or -1. */
    float margin;
    int opening_plies; /* that were set beforehand, and not chosen by the players */
} ff_game_tags;

/* Whether `margin` says who won. */
static inline bool ff_tags_have_result(const ff_game_tags *tags) {
    return tags->ending != FF_GGF_NO_RESULT && tags->ending != FF_GGF_UNFINISHED;
}

/* Makes them say nothing, at less cost than zeroing. */
void ff_tags_clear(ff_game_tags *tags);
/* Copies `length` bytes of UTF-8, or as many whole characters as fit. */
void ff_tag_copy(char tag[FF_TAG_TEXT], const char *text, size_t length);
