#include "base/hash_set.h"
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 }; /* a power of two */

static bool insert(ff_hash_set *set, uint64_t hash) {
    size_t slot = hash & (set->capacity - 1);
    for (; set->slots[slot]; slot = (slot + 1) & (set->capacity - 1))
        if (set->slots[slot] == hash) return false;
    set->slots[slot] = hash;
    set->count++;
    return true;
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
    const bool is_new = insert(set, hash ? hash : 1); /* zero marks an empty slot */
    if (added) *added = is_new;
    return NULL;
}

void ff_hash_set_free(ff_hash_set *set) {
    free(set->slots);
    *set = (ff_hash_set){0};
}
