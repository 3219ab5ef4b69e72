/* Values that every JSON object of ours spells the same way. The includer links Jansson. */
#pragma once
#include <inttypes.h>
#include <jansson.h>

/* Sixteen hexadecimal digits, since many readers of JSON round large numbers. */
static inline json_t *ff_hash_to_json(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}
