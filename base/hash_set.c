#include "base/hash_set.h"
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 }; /* a power of two */

/* The slot that holds the hash, or else the empty one where it belongs. */
static uint64_t *slot_of(const ff_hash_set *set, uint64_t hash) {
    size_t slot = hash & (set->capacity - 1);
    while (set->slots[slot] && set->slots[slot] != hash) slot = (slot + 1) & (set->capacity - 1);
    return &set->slots[slot];
}

/* Zero marks an empty slot. */
static uint64_t nonzero(uint64_t hash) {
    return hash ? hash : 1;
}

static bool insert(ff_hash_set *set, uint64_t hash) {
    uint64_t *slot = slot_of(set, hash);
    if (*slot) return false;
    *slot = hash;
    set->count++;
    return true;
}

bool ff_hash_set_has(const ff_hash_set *set, uint64_t hash) {
    return set->count && *slot_of(set, nonzero(hash));
}

ff_error *ff_hash_set_add(ff_hash_set *set, uint64_t hash, bool *added) {
    if (2 * set->count >= set->capacity) {
        ff_hash_set larger = {.capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots) return FF_NO_MEMORY();
        for (size_t i = 0; i < set->capacity; i++)
            if (set->slots[i]) insert(&larger, set->slots[i]);
        free(set->slots);
        *set = larger;
    }
    const bool is_new = insert(set, nonzero(hash));
    if (added) *added = is_new;
    return NULL;
}

void ff_hash_set_free(ff_hash_set *set) {
    free(set->slots);
    *set = (ff_hash_set){0};
}
