#include "exchange/bytes.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { WINDOW_BITS = 15, GZIP_BITS = WINDOW_BITS + 16, STEP = 1 << 20 };

static bool reserve(ff_bytes *bytes, size_t more) {
    if (bytes->failed) return false;
    if (bytes->data && more <= bytes->capacity - bytes->size) return true;
    const size_t capacity = bytes->size + bytes->size / 2 + more + 64;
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

/* Runs one step of either direction into fresh room at the end of the buffer. */
static int pump(ff_bytes *bytes, z_stream *stream, int (*step)(z_stream *, int), int flush) {
    if (!reserve(bytes, STEP)) return Z_MEM_ERROR;
    stream->next_out = bytes->data + bytes->size;
    stream->avail_out = STEP;
    const int status = step(stream, flush);
    bytes->size += STEP - stream->avail_out;
    return status;
}

void ff_bytes_add_deflated(ff_bytes *bytes, const void *data, size_t size, ff_wrapper wrapper) {
    z_stream stream = {.next_in = data, .avail_in = (uInt)size};
    const int bits = wrapper == FF_GZIP ? GZIP_BITS : -WINDOW_BITS;
    int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, bits, 8, Z_DEFAULT_STRATEGY);
    while (status == Z_OK) status = pump(bytes, &stream, deflate, Z_FINISH);
    deflateEnd(&stream);
    if (status != Z_STREAM_END) bytes->failed = true;
}

ff_error *ff_bytes_add_gunzipped(ff_bytes *bytes, const uint8_t *data, size_t size, size_t limit) {
    z_stream stream = {.next_in = data, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, GZIP_BITS);
    while (status == Z_OK && stream.total_out <= limit)
        status = pump(bytes, &stream, inflate, Z_NO_FLUSH);
    const bool too_large = stream.total_out > limit;
    inflateEnd(&stream);
    if (too_large) return FF_FAIL("unzipped, it is larger than the limit of %zu bytes", limit);
    if (status == Z_MEM_ERROR) return FF_NO_MEMORY();
    return status == Z_STREAM_END ? NULL : FF_FAIL("its gzip stream is damaged or cut short");
}
