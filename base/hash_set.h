/* A growing set of 64-bit hashes. A zeroed one is empty. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *slots;
    size_t count, capacity;
} ff_hash_set;

/* `added`, which may be NULL, tells whether the hash is new. */
FF_CHECKED ff_error *ff_hash_set_add(ff_hash_set *set, uint64_t hash, bool *added);
bool ff_hash_set_has(const ff_hash_set *set, uint64_t hash);
void ff_hash_set_free(ff_hash_set *set);
