/* The hash table, which threads share without locks: a slot holds its data and its key xor that
 * data, so that a torn slot matches no position. Every search has a stamp, and slots stamped
 * before the last clearing count as empty. */
#pragma once
#include "base/isa.h"
#include "core/board.h"
#include "search/parameters.h"
#include <stdatomic.h>
#include <string.h>

enum { FF_INFINITE = 40000 }; /* beyond any score, Zebra's 16-bit sums included */

enum { FF_DRAFT_BITS = 9 };

typedef struct {
    int16_t lower, upper;           /* INT16_MIN and INT16_MAX are no bound */
    uint16_t draft : FF_DRAFT_BITS; /* ff_draft(depth, confidence) */
    uint16_t move : 7;
    uint16_t stamp; /* 0 in an entry that was not found */
} ff_entry;

typedef struct {
    _Atomic uint64_t check, data;
} ff_slot;

enum { FF_BUCKET_SLOTS = 4, FF_MAX_HASH_BITS = 34 };

typedef struct {
    ff_slot *slots;
    uint64_t mask; /* of the first slot in a bucket */
    unsigned stamp, first_stamp;
} ff_table;

typedef struct {
    ff_slot *bucket;
    uint64_t key;
} ff_place;

FF_CHECKED ff_error *ff_hash_init(ff_table *table, int bits);
void ff_hash_release(ff_table *table);
void ff_hash_clear(ff_table *table);
/* Starts a search: older entries still count, but are the first to be replaced. */
void ff_hash_age(ff_table *table);

/* How sure a search is. A selective midgame search is FF_BOLD. In a search to the end, ProbCut's
 * margin grows with each step from there, and FF_CERTAIN never prunes. */
enum { FF_BOLD = 0, FF_LIKELY = 3, FF_CERTAIN = FF_SELECTIVE_SOLVES, FF_CONFIDENCES };

FF_INLINE int ff_draft(int depth, int confidence) {
    return depth * FF_CONFIDENCES + confidence;
}

/* Odd numbers with well-mixed bits. */
#define FF_MOVER_MULTIPLIER 0x9e3779b97f4a7c15U
#define FF_OPPONENT_MULTIPLIER 0xd1b54a32d192ed03U
#define FF_BUCKET_MULTIPLIER 0xbf58476d1ce4e5b9U
/* So that few discs do not make a small product. */
#define FF_MOVER_SALT 0x243f6a8885a308d3U
#define FF_OPPONENT_SALT 0x13198a2e03707344U

FF_INLINE uint64_t ff_fold(uint64_t a, uint64_t b) {
    const unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

FF_INLINE uint64_t ff_key(ff_board board) {
    return ff_fold(board.mover ^ FF_MOVER_SALT, FF_MOVER_MULTIPLIER) +
           ff_fold(board.opponent ^ FF_OPPONENT_SALT, FF_OPPONENT_MULTIPLIER);
}

/* The bucket is not a function of the key, so that all the key's bits tell positions apart. */
FF_INLINE ff_place ff_hash_place(const ff_table *table, ff_board board) {
    const uint64_t key = ff_key(board);
    const uint64_t first = ff_fold(key ^ board.mover, FF_BUCKET_MULTIPLIER) & table->mask;
    return (ff_place){.bucket = table->slots + first, .key = key};
}

FF_INLINE ff_entry ff_slot_read(const ff_slot *slot, uint64_t *key) {
    const uint64_t data = atomic_load_explicit(&slot->data, memory_order_relaxed);
    *key = atomic_load_explicit(&slot->check, memory_order_relaxed) ^ data;
    ff_entry entry;
    memcpy(&entry, &data, sizeof entry);
    return entry;
}

FF_INLINE ff_entry ff_hash_find(const ff_table *table, ff_place place) {
    for (int i = 0; i < FF_BUCKET_SLOTS; i++) {
        uint64_t key = 0;
        const ff_entry entry = ff_slot_read(&place.bucket[i], &key);
        if (key == place.key && entry.stamp >= table->first_stamp) return entry;
    }
    return (ff_entry){.lower = INT16_MIN, .upper = INT16_MAX, .move = FF_NO_MOVE};
}

/* Whether the entry's bounds answer a search. One that is certain takes no deeper result, since it
 * must equal minimax at its own depth. */
FF_INLINE bool ff_entry_answers(ff_entry entry, int depth, int confidence) {
    if (confidence == FF_CERTAIN) return entry.draft == ff_draft(depth, confidence);
    return entry.draft >= ff_draft(depth, confidence) && entry.draft % FF_CONFIDENCES >= confidence;
}

FF_INLINE int ff_entry_lower(ff_entry entry) {
    return entry.lower == INT16_MIN ? -FF_INFINITE : entry.lower;
}

FF_INLINE int ff_entry_upper(ff_entry entry) {
    return entry.upper == INT16_MAX ? FF_INFINITE : entry.upper;
}

/* Records that the score lies in lower..upper. `move` may be FF_NO_MOVE. */
void ff_hash_store(const ff_table *table, ff_place place, int draft, int lower, int upper,
                   int move);
