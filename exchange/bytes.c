#include "exchange/bytes.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ROOM = 64 };

static bool reserve(ff_bytes *bytes, size_t more) {
    if (bytes->failed) return false;
    if (bytes->data && more <= bytes->capacity - bytes->size) return true;
    const size_t capacity = bytes->size + bytes->size / 2 + more + LEAST_ROOM;
    uint8_t *larger = realloc(bytes->data, capacity);
    bytes->failed = !larger;
    if (!larger) return false;
    bytes->data = larger;
    bytes->capacity = capacity;
    return true;
}

void ff_bytes_add(ff_bytes *bytes, const void *data, size_t size) {
    if (!size || !reserve(bytes, size)) return;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void ff_bytes_add_text(ff_bytes *bytes, const char *text) {
    ff_bytes_add(bytes, text, strlen(text));
}

void ff_bytes_add_little(ff_bytes *bytes, uint64_t value, int size) {
    if (!reserve(bytes, (size_t)size)) return;
    for (int i = 0; i < size; i++) bytes->data[bytes->size++] = (uint8_t)(value >> 8 * i);
}

void ff_bytes_add_word(ff_bytes *bytes, int value, bool big_endian) {
    const uint16_t word = (uint16_t)value;
    ff_bytes_add_little(bytes, big_endian ? __builtin_bswap16(word) : word, 2);
}

void ff_bytes_print(ff_bytes *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (!reserve(bytes, size + 1)) return;
    va_start(arguments, format);
    vsnprintf((char *)bytes->data + bytes->size, size + 1, format, arguments);
    va_end(arguments);
    bytes->size += size;
}
