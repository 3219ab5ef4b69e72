#include "train/feed.h"
#include "base/random.h"
#include "datasets/dataset.h"
#include <stdlib.h>

enum {
    READ_ROWS = 1 << 14,
    CHUNK_ROWS = 1 << 18, /* few enough to shuffle within the cache, and to stop soon when asked */
    MAX_CHUNKS = 1 << 12,
    MAX_VALIDATION_ROWS = 1 << 19
};

struct ff_feed {
    ff_dataset *dataset;
    ff_progress progress;
    uint64_t seed;
    uint64_t held_below; /* a game is held out if its hash is less */
    ff_positions validation;
    uint64_t size, unread;     /* training positions in an epoch, and those still on disk */
    ff_random random;          /* of the deal */
    ff_position *block;        /* [chunks][chunk_rows] */
    size_t chunks, chunk_rows; /* of the block */
    size_t next_chunk;
    size_t filled[MAX_CHUNKS];
    ff_position incoming[READ_ROWS];
};

static bool is_held_out(const ff_feed *feed, const ff_position *row) {
    return ff_random_stream(feed->seed, row->game).state < feed->held_below;
}

static void hold_out_fewer(ff_feed *feed) {
    ff_positions *held = &feed->validation;
    feed->held_below /= 2;
    size_t kept = 0;
    for (size_t i = 0; i < held->count; i++)
        if (is_held_out(feed, &held->rows[i])) held->rows[kept++] = held->rows[i];
    held->count = kept;
}

static ff_error *read_some(ff_feed *feed, size_t most, size_t *count) {
    if (ff_progress_stopped(&feed->progress)) return FF_STOPPED();
    return ff_dataset_read(feed->dataset, feed->incoming, most < READ_ROWS ? most : READ_ROWS,
                           count);
}

/* Counts the positions and collects those held out. */
static ff_error *survey(ff_feed *feed) {
    ff_positions *held = &feed->validation;
    uint64_t total = 0;
    for (size_t count = 1; count; total += count) {
        FF_TRY(read_some(feed, READ_ROWS, &count));
        for (size_t i = 0; i < count; i++) {
            if (is_held_out(feed, &feed->incoming[i]))
                held->rows[held->count++] = feed->incoming[i];
            while (held->count == held->capacity) hold_out_fewer(feed);
        }
        ff_progress_report(&feed->progress, "positions read", (double)total, 0);
    }
    if (!total) return FF_FAIL("the data holds no labelled positions");
    while (held->count == total) hold_out_fewer(feed);
    feed->size = total - held->count;
    feed->progress.note = NULL; /* every later reading would say the same again */
    return NULL;
}

static uint64_t divide_up(uint64_t total, uint64_t parts) {
    return (total + parts - 1) / parts;
}

/* Blocks are of equal size, so that an epoch does not end on a small and poorly mixed one. */
static ff_error *make_block(ff_feed *feed, uint64_t room) {
    if (room > (uint64_t)MAX_CHUNKS * CHUNK_ROWS) room = (uint64_t)MAX_CHUNKS * CHUNK_ROWS;
    const uint64_t rows = divide_up(feed->size, divide_up(feed->size, room));
    feed->chunks = feed->next_chunk = divide_up(rows, CHUNK_ROWS);
    feed->chunk_rows = divide_up(rows, feed->chunks);
    feed->block = reallocarray(NULL, feed->chunks * feed->chunk_rows, sizeof *feed->block);
    return feed->block ? NULL : FF_FAIL("out of memory; lower the memory budget");
}

static ff_error *begin_epoch(ff_feed *feed) {
    feed->unread = feed->size;
    return ff_dataset_rewind(feed->dataset);
}

static ff_error *prepare(ff_feed *feed, uint64_t memory) {
    const uint64_t room = memory / sizeof(ff_position);
    const size_t held = room / 4 < MAX_VALIDATION_ROWS ? room / 4 : MAX_VALIDATION_ROWS;
    if (!ff_positions_reserve(&feed->validation, held)) return FF_NO_MEMORY();
    FF_TRY(survey(feed));
    FF_TRY(make_block(feed, room - held));
    return begin_epoch(feed);
}

ff_error *ff_feed_open(const char *const *paths, int path_count, const ff_feed_settings *settings,
                       ff_feed **out) {
    ff_feed *feed = calloc(1, sizeof *feed);
    if (!feed) return FF_NO_MEMORY();
    if (settings->progress) feed->progress = *settings->progress;
    feed->seed = settings->seed;
    feed->random = ff_random_stream(~settings->seed, 0);
    feed->held_below = (uint64_t)(settings->validation * 0x1p64);
    const ff_dataset_options options = {.reading = settings->reading, .progress = &feed->progress};
    ff_error *error = ff_dataset_open(paths, path_count, &options, &feed->dataset);
    if (!error) error = prepare(feed, settings->memory);
    if (error) ff_feed_close(feed);
    *out = error ? NULL : feed;
    return error;
}

void ff_feed_close(ff_feed *feed) {
    if (!feed) return;
    if (feed->dataset) ff_dataset_close(feed->dataset);
    free(feed->validation.rows);
    free(feed->block);
    free(feed);
}

const ff_positions *ff_feed_validation(const ff_feed *feed) {
    return &feed->validation;
}

uint64_t ff_feed_size(const ff_feed *feed) {
    return feed->size;
}

/* Deals rows to the chunks like cards. Each lap starts at a random chunk, or games of equal length
 * would give each chunk the same few plies. */
static ff_error *fill_block(ff_feed *feed) {
    const size_t room = feed->chunks * feed->chunk_rows;
    const size_t wanted = feed->unread < room ? feed->unread : room;
    for (size_t i = 0; i < feed->chunks; i++) feed->filled[i] = 0;
    size_t chunk = 0, lap_left = 0;
    for (size_t dealt = 0, count = 0; dealt < wanted;) {
        FF_TRY(read_some(feed, wanted - dealt, &count));
        if (!count) return FF_FAIL("the data changed during training");
        for (size_t i = 0; i < count; i++) {
            if (is_held_out(feed, &feed->incoming[i])) continue;
            if (!lap_left) chunk = ff_random_below(&feed->random, lap_left = feed->chunks);
            feed->block[chunk * feed->chunk_rows + feed->filled[chunk]++] = feed->incoming[i];
            if (++chunk == feed->chunks) chunk = 0;
            lap_left--;
            dealt++;
        }
    }
    feed->unread -= wanted;
    feed->next_chunk = 0;
    return NULL;
}

ff_error *ff_feed_next(ff_feed *feed, const ff_position **rows, size_t *count) {
    for (*count = 0; !*count; feed->next_chunk++) {
        if (feed->next_chunk == feed->chunks) {
            if (!feed->unread) return begin_epoch(feed);
            FF_TRY(fill_block(feed));
        }
        *rows = feed->block + feed->next_chunk * feed->chunk_rows;
        *count = feed->filled[feed->next_chunk];
    }
    return NULL;
}
