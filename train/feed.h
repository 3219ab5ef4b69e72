/* A dataset split into validation games, which stay in memory, and training games, which are
 * streamed: as many positions as fit are read at once and dealt into well-mixed chunks. A game's
 * side follows from its positions (game_keys.h), so its copies all fall on the same one. */
#pragma once
#include "base/progress.h"
#include "datasets/position.h"
#include "datasets/reading.h"

typedef struct ff_feed ff_feed;

enum { FF_FEED_MIN_MEMORY = 1 << 16 };

typedef struct {
    uint64_t memory;   /* bytes for positions; at least FF_FEED_MIN_MEMORY */
    double validation; /* the share of games to hold out; halved while they are too many to keep */
    uint64_t seed;
    bool split_by_number; /* as a fit that was begun by 0.2.0 must go on */
    ff_reading reading;
    const ff_progress *progress; /* may be NULL */
} ff_feed_settings;

/* Reads all the data once, so that a fault in it shows before any training. */
FF_CHECKED ff_error *ff_feed_open(const char *const *paths, int path_count,
                                  const ff_feed_settings *settings, ff_feed **out);
void ff_feed_close(ff_feed *feed);

const ff_positions *ff_feed_validation(const ff_feed *feed);
/* Some thousand positions drawn from all the data, to judge a fit that holds none out. */
const ff_positions *ff_feed_sample(const ff_feed *feed);
/* The training positions in an epoch: at least one. */
uint64_t ff_feed_size(const ff_feed *feed);
/* The bytes of the positions that it holds at once. */
uint64_t ff_feed_memory(const ff_feed *feed);
/* Equal for feeds that give the same chunks, whatever their files are called. */
uint64_t ff_feed_hash(const ff_feed *feed);
/* The next chunk, valid until the next call. A count of 0 ends an epoch; the next then begins. */
FF_CHECKED ff_error *ff_feed_next(ff_feed *feed, const ff_position **rows, size_t *count);
/* Takes a new feed to where it would be after giving so many positions, in chunks. It reads less
 * than one epoch for that. `epochs` of them have been ended by a count of 0. */
FF_CHECKED ff_error *ff_feed_skip(ff_feed *feed, int epochs, uint64_t positions);
