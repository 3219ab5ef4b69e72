#include "search/table.h"
#include "base/memory.h"
#include "search/arithmetic.h"
#include <limits.h>

_Static_assert(sizeof(ff_entry) == sizeof(uint64_t), "an entry is one word");

enum { HALF_THE_STAMPS = 1 << 15 };

ff_error *ff_hash_init(ff_table *table, int bits) {
    if (bits < 0 || bits > FF_MAX_HASH_BITS)
        return FF_FAIL("a hash table of 2^%d entries is out of range; the most is 2^%d", bits,
                       FF_MAX_HASH_BITS);
    const uint64_t slots =
        (((uint64_t)1 << bits) + FF_BUCKET_SLOTS - 1) / FF_BUCKET_SLOTS * FF_BUCKET_SLOTS;
    *table = (ff_table){.slots = ff_table_alloc(slots * sizeof(ff_slot)),
                        .mask = slots - FF_BUCKET_SLOTS,
                        .stamp = 1,
                        .first_stamp = 1};
    return table->slots ? NULL : FF_FAIL("no memory for a hash table of 2^%d entries", bits);
}

void ff_hash_release(ff_table *table) {
    ff_table_free(table->slots);
}

void ff_hash_clear(ff_table *table) {
    if (++table->stamp >= HALF_THE_STAMPS) {
        memset(table->slots, 0, (table->mask + FF_BUCKET_SLOTS) * sizeof(ff_slot));
        table->stamp = 1;
    }
    table->first_stamp = table->stamp;
}

/* Stamps run out after a fixed number of searches since the clearing, whatever came before it. */
void ff_hash_age(ff_table *table) {
    if (++table->stamp - table->first_stamp >= HALF_THE_STAMPS) ff_hash_clear(table);
}

static int16_t saturate(int score) {
    return (int16_t)ff_within(score, INT16_MIN, INT16_MAX);
}

/* What to keep of two results for one position. */
static ff_entry merge(ff_entry old, ff_entry fresh) {
    if (old.draft > fresh.draft) {
        old.stamp = fresh.stamp;
        if (old.move == FF_NO_MOVE) old.move = fresh.move;
        return old;
    }
    if (fresh.move == FF_NO_MOVE) fresh.move = old.move;
    if (old.draft == fresh.draft && old.lower <= fresh.upper && fresh.lower <= old.upper) {
        if (old.lower > fresh.lower) {
            fresh.lower = old.lower;
            fresh.move = old.move;
        }
        if (old.upper < fresh.upper) fresh.upper = old.upper;
    }
    return fresh;
}

void ff_hash_store(const ff_table *table, ff_place place, int draft, int lower, int upper,
                   int move) {
    ff_entry fresh = {.lower = saturate(lower),
                      .upper = saturate(upper),
                      .draft = (uint16_t)draft,
                      .move = (uint16_t)move,
                      .stamp = (uint16_t)table->stamp};
    ff_slot *victim = place.bucket;
    int least = INT_MAX;
    for (ff_slot *slot = place.bucket; slot < place.bucket + FF_BUCKET_SLOTS; slot++) {
        uint64_t key = 0;
        const ff_entry old = ff_slot_read(slot, &key);
        const bool live = old.stamp >= table->first_stamp;
        if (live && key == place.key) {
            fresh = merge(old, fresh);
            victim = slot;
            break;
        }
        /* The oldest goes first, and of those the shallowest. */
        const int worth = live ? old.stamp << FF_DRAFT_BITS | old.draft : 0;
        if (worth < least) {
            least = worth;
            victim = slot;
        }
    }
    uint64_t data = 0;
    memcpy(&data, &fresh, sizeof data);
    atomic_store_explicit(&victim->data, data, memory_order_relaxed);
    atomic_store_explicit(&victim->check, data ^ place.key, memory_order_relaxed);
}
