#include "train/feed.h"
#include "base/random.h"
#include "train/game_keys.h"
#include "train/game_sample.h"
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    SAMPLE_ROWS = 1 << 13,
    CHUNK_ROWS = 1 << 18, /* few enough to shuffle within the cache, and to stop soon when asked */
    MAX_CHUNKS = 1 << 12,
    MAX_VALIDATION_ROWS = 1 << 19,
    VALIDATION_PARTS = 4 /* it may take one part in so many of the memory */
};

/* The training positions that are in memory together. */
typedef struct {
    ff_position *rows; /* [chunks][chunk_rows] */
    size_t chunks, chunk_rows;
    size_t filled[MAX_CHUNKS];
    size_t next_chunk; /* to give */
} block;

struct ff_feed {
    ff_keyed_reader reader;
    ff_progress progress;
    uint64_t rows_hash; /* of all the data */
    ff_game_sample validation;
    ff_positions sample;
    uint64_t size, unread; /* training positions in an epoch, and those still on disk */
    ff_random random;      /* of the deal */
    block block;
};

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t divide_up(uint64_t total, uint64_t parts) {
    return (total + parts - 1) / parts;
}

static uint64_t block_rows(const ff_feed *feed) {
    return feed->block.chunks * feed->block.chunk_rows;
}

static ff_error *read_some(ff_feed *feed, size_t most, const ff_position **rows, size_t *count) {
    *count = 0;
    if (ff_progress_stopped(&feed->progress)) return FF_STOPPED();
    return ff_keyed_read(&feed->reader, most, rows, count);
}

/* Reservoir sampling. `before` rows came before these. */
static void offer_to_sample(ff_positions *sample, const ff_position *rows, size_t count,
                            uint64_t before) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t number = before + i;
        const uint64_t place =
            number < SAMPLE_ROWS ? sample->count++ : ff_mix(number) % (number + 1);
        if (place < SAMPLE_ROWS) sample->rows[place] = rows[i];
    }
}

/* Counts and hashes the positions, and collects those held out. */
static ff_error *survey(ff_feed *feed, ff_row_hash *hash) {
    uint64_t total = 0;
    for (size_t count = 1; count; total += count) {
        const ff_position *rows = NULL;
        FF_TRY(read_some(feed, SIZE_MAX, &rows, &count));
        ff_row_hash_add(hash, rows, count);
        ff_game_sample_offer(&feed->validation, rows, count);
        offer_to_sample(&feed->sample, rows, count, total);
        ff_progress_report(&feed->progress, "positions read", (double)total, 0);
    }
    if (!total) return FF_FAIL("the data holds no labelled positions");
    while (feed->validation.kept.count == total) ff_game_sample_halve(&feed->validation);
    feed->size = total - feed->validation.kept.count;
    feed->rows_hash = ff_row_hash_value(hash);
    feed->progress.note = NULL; /* every later reading would say the same again */
    return NULL;
}

/* Blocks are of equal size, so that an epoch does not end on a small and poorly mixed one. */
static ff_error *make_block(ff_feed *feed, uint64_t room) {
    const uint64_t blocks = divide_up(feed->size, least(room, (uint64_t)MAX_CHUNKS * CHUNK_ROWS));
    const uint64_t rows = divide_up(feed->size, blocks);
    block *made = &feed->block;
    made->chunks = divide_up(rows, CHUNK_ROWS);
    made->chunk_rows = divide_up(rows, made->chunks);
    made->next_chunk = made->chunks;
    made->rows = malloc(block_rows(feed) * sizeof *made->rows);
    return made->rows ? NULL : FF_FAIL("out of memory; lower the memory budget");
}

static ff_error *begin_epoch(ff_feed *feed) {
    feed->unread = feed->size;
    return ff_keyed_rewind(&feed->reader);
}

static ff_error *prepare(ff_feed *feed, const ff_feed_settings *settings) {
    const uint64_t room = settings->memory / sizeof(ff_position);
    const size_t held_out = least(room / VALIDATION_PARTS, MAX_VALIDATION_ROWS);
    FF_TRY(ff_game_sample_start(&feed->validation, settings->validation, held_out, settings->seed));
    if (!ff_positions_reserve(&feed->sample, SAMPLE_ROWS)) return FF_NO_MEMORY();
    ff_row_hash *hash = ff_row_hash_new();
    ff_error *error = hash ? survey(feed, hash) : FF_NO_MEMORY();
    ff_row_hash_free(hash);
    if (error) return error;
    FF_TRY(make_block(feed, room - held_out));
    return begin_epoch(feed);
}

ff_error *ff_feed_open(const char *const *paths, int path_count, const ff_feed_settings *settings,
                       ff_feed **out) {
    ff_feed *feed = calloc(1, sizeof *feed);
    if (!feed) return FF_NO_MEMORY();
    if (settings->progress) feed->progress = *settings->progress;
    feed->random = ff_random_stream(~settings->seed, 0);
    const ff_dataset_options options = {.reading = settings->reading, .progress = &feed->progress};
    feed->reader.keep_numbers = settings->split_by_number;
    ff_error *error = ff_dataset_open(paths, path_count, &options, &feed->reader.dataset);
    if (!error) error = prepare(feed, settings);
    if (error) ff_feed_close(feed);
    *out = error ? NULL : feed;
    return error;
}

void ff_feed_close(ff_feed *feed) {
    if (!feed) return;
    if (feed->reader.dataset) ff_dataset_close(feed->reader.dataset);
    free(feed->sample.rows);
    free(feed->validation.kept.rows);
    free(feed->block.rows);
    free(feed);
}

const ff_positions *ff_feed_validation(const ff_feed *feed) {
    return &feed->validation.kept;
}

const ff_positions *ff_feed_sample(const ff_feed *feed) {
    return &feed->sample;
}

uint64_t ff_feed_size(const ff_feed *feed) {
    return feed->size;
}

uint64_t ff_feed_memory(const ff_feed *feed) {
    return (block_rows(feed) + feed->validation.kept.count) * sizeof(ff_position);
}

uint64_t ff_feed_hash(const ff_feed *feed) {
    const uint64_t parts[] = {feed->rows_hash, feed->validation.seed, feed->validation.below,
                              feed->block.chunks, feed->block.chunk_rows};
    return XXH3_64bits(parts, sizeof parts);
}

/* Rows are dealt to the chunks like cards. Each lap starts at a random chunk, or games of equal
 * length would give each chunk the same few plies. */
static size_t start_lap(ff_feed *feed) {
    return ff_random_below(&feed->random, feed->block.chunks);
}

static ff_error *fill_block(ff_feed *feed) {
    block *filling = &feed->block;
    const size_t wanted = least(feed->unread, block_rows(feed));
    memset(filling->filled, 0, sizeof filling->filled);
    size_t chunk = 0;
    size_t lap_left = 0;
    size_t dealt = 0;
    while (dealt < wanted) {
        size_t count = 0;
        const ff_position *rows = NULL;
        FF_TRY(read_some(feed, wanted - dealt, &rows, &count));
        if (!count) return FF_FAIL("the data changed during training");
        for (const ff_position *row = rows; row < rows + count; row++) {
            if (ff_game_sample_has(&feed->validation, row)) continue;
            if (!lap_left) {
                chunk = start_lap(feed);
                lap_left = filling->chunks;
            }
            filling->rows[chunk * filling->chunk_rows + filling->filled[chunk]++] = *row;
            if (++chunk == filling->chunks) chunk = 0;
            lap_left--;
            dealt++;
        }
    }
    feed->unread -= wanted;
    filling->next_chunk = 0;
    return NULL;
}

ff_error *ff_feed_next(ff_feed *feed, const ff_position **rows, size_t *count) {
    block *held = &feed->block;
    *count = 0;
    while (!*count) {
        if (held->next_chunk == held->chunks) {
            if (!feed->unread) return begin_epoch(feed);
            FF_TRY(fill_block(feed));
        }
        *rows = held->rows + held->next_chunk * held->chunk_rows;
        *count = held->filled[held->next_chunk++];
    }
    return NULL;
}

ff_error *ff_feed_skip(ff_feed *feed, int epochs, uint64_t positions) {
    /* All that a whole epoch leaves behind is its laps' draws. Only its last lap can be short. */
    const uint64_t laps = (uint64_t)epochs * divide_up(feed->size, feed->block.chunks);
    for (uint64_t lap = 0; lap < laps; lap++) start_lap(feed);
    uint64_t given = (uint64_t)epochs * feed->size;
    for (size_t count = 1; count && given < positions; given += count) {
        const ff_position *rows = NULL;
        FF_TRY(ff_feed_next(feed, &rows, &count));
    }
    return given == positions ? NULL : FF_FAIL("no chunk of the data ends at that position");
}
