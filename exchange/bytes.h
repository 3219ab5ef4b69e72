/* Binary files in memory: text, and integers of either byte order. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

/* A growing buffer; all zero is empty. Release with free(data). Appending never fails: without
 * memory it sets `failed`, to be checked once at the end. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} ff_bytes;

void ff_bytes_add(ff_bytes *bytes, const void *data, size_t size);
/* Without its zero byte. */
void ff_bytes_add_text(ff_bytes *bytes, const char *text);
/* The low `size` bytes of `value`, the least significant first. */
void ff_bytes_add_little(ff_bytes *bytes, uint64_t value, int size);
void ff_bytes_add_word(ff_bytes *bytes, int value, bool big_endian);
__attribute__((format(printf, 2, 3))) void ff_bytes_print(ff_bytes *bytes, const char *format, ...);

static inline int16_t ff_word_at(const uint8_t *data, size_t index, bool big_endian) {
    const uint8_t *word = data + 2 * index;
    return (int16_t)(word[!big_endian] << 8 | word[big_endian]);
}
