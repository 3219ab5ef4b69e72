/* Writing arrays. Chunks pass through HDF5's standard filters (shuffle, deflate, fletcher32), but
 * are encoded here: outside the library's lock, so that threads compress at once. */
#include "base/hdf5/private.h"
#include "base/memory.h"
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    MAX_ROW_BYTES = 1 << 28,
    CHECKSUM_BYTES = 4,
    FOLD_BYTES = 1 << 20, /* Fletcher's sums cannot overflow within so many */
    DEFLATE_LEVEL = 1,
    DEFLATE_MEMORY_LEVEL = 8 /* zlib's default */
};

typedef struct {
    ff_h5_type type;
    ff_h5_shape shape;
    bool compress;
    size_t row_bytes, chunk_rows, chunk_bytes; /* a row is one step of the first dimension */
} layout;

static uint64_t fold_to_16_bits(uint64_t sum) {
    while (sum > UINT16_MAX) sum = (sum & UINT16_MAX) + (sum >> 16);
    return sum;
}

/* HDF5's variant: big-endian pairs of bytes, the last padded with zero. */
static uint32_t fletcher32(const uint8_t *bytes, size_t size) {
    uint64_t low = 0, high = 0;
    for (size_t at = 0; at < size;) {
        const size_t end = size - at > FOLD_BYTES ? at + FOLD_BYTES : size;
        for (; at + sizeof(uint64_t) <= end; at += sizeof(uint64_t)) { /* four pairs at once */
            uint64_t word = 0;
            memcpy(&word, bytes + at, sizeof word);
            word = __builtin_bswap64(word);
            const uint64_t a = word >> 48, b = (uint16_t)(word >> 32), c = (uint16_t)(word >> 16),
                           d = (uint16_t)word;
            high += 4 * (low + a) + 3 * b + 2 * c + d;
            low += a + b + c + d;
        }
        for (; at < end; at += 2) {
            low += (unsigned)bytes[at] << 8 | (at + 1 < end ? bytes[at + 1] : 0);
            high += low;
        }
        low = fold_to_16_bits(low);
        high = fold_to_16_bits(high);
    }
    return (uint32_t)(high << 16 | low);
}

static inline void shuffle_values(const uint8_t *values, size_t count, size_t width,
                                  size_t plane_size, uint8_t *restrict planes) {
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 8
        for (size_t byte = 0; byte < width; byte++)
            planes[byte * plane_size + i] = values[i * width + byte];
    }
}

/* Gathers the first bytes of all values, then the second bytes, and so on. Constant widths let the
 * compiler unroll the loop. */
static void shuffle(const uint8_t *values, size_t count, size_t width, size_t plane_size,
                    uint8_t *planes) {
    if (width == sizeof(uint64_t))
        shuffle_values(values, count, sizeof(uint64_t), plane_size, planes);
    else if (width == sizeof(uint32_t))
        shuffle_values(values, count, sizeof(uint32_t), plane_size, planes);
    else if (width == sizeof(uint16_t))
        shuffle_values(values, count, sizeof(uint16_t), plane_size, planes);
    else
        memcpy(planes, values, count);
}

/* Shuffled numbers repeat in runs, and looking for runs alone is much the faster search. */
static bool deflate_runs(const uint8_t *data, size_t size, uint8_t *out, size_t *room) {
    z_stream stream = {
        .next_in = data, .avail_in = (uInt)size, .next_out = out, .avail_out = (uInt)*room};
    if (deflateInit2(&stream, DEFLATE_LEVEL, Z_DEFLATED, MAX_WBITS, DEFLATE_MEMORY_LEVEL, Z_RLE) !=
        Z_OK)
        return false;
    const bool done = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    *room = stream.total_out;
    deflateEnd(&stream);
    return done;
}

static ff_error *store_chunk(hid_t array, size_t first_row, const uint8_t *bytes, size_t size) {
    FF_H5_LOCKED;
    const hsize_t offset[FF_H5_MAX_RANK] = {first_row};
    FF_H5_TRY(H5Dwrite_chunk(array, H5P_DEFAULT, 0, offset, size, bytes));
    return NULL;
}

/* More than deflate can make of a chunk. */
static size_t encoded_room(const layout *plan) {
    return plan->chunk_bytes + plan->chunk_bytes / 8 + 256;
}

/* Pads `used` bytes to a whole chunk and filters them. `out` has room for the result, its
 * checksum and a chunk of scratch. Returns the size, or 0 without memory. */
static size_t encode(const layout *plan, const uint8_t *values, size_t used, uint8_t *out) {
    const size_t whole = plan->chunk_bytes, width = ff_h5_type_size(plan->type);
    uint8_t *const planes = out + encoded_room(plan) + CHECKSUM_BYTES;
    size_t size = plan->compress ? encoded_room(plan) : whole;
    if (used < whole) memset(plan->compress ? planes : out, 0, whole);
    if (plan->compress) {
        shuffle(values, used / width, width, whole / width, planes);
        if (!deflate_runs(planes, whole, out, &size)) return 0;
    } else {
        memcpy(out, values, used);
    }
    const uint32_t sum = fletcher32(out, size);
    for (int i = 0; i < CHECKSUM_BYTES; i++) out[size++] = (uint8_t)(sum >> 8 * i);
    return size;
}

static ff_error *write_chunks(hid_t array, const layout *plan, const uint8_t *data) {
    const size_t whole = plan->chunk_bytes;
    FF_SCOPED uint8_t *encoded = FF_OWN(malloc(encoded_room(plan) + CHECKSUM_BYTES + whole));
    if (!encoded) return FF_NO_MEMORY();
    for (size_t row = 0, size = 0; row < plan->shape.size[0]; row += plan->chunk_rows) {
        const uint8_t *values = data + row * plan->row_bytes;
        const size_t left = (plan->shape.size[0] - row) * plan->row_bytes;
        const bool as_before = row && left >= whole && memcmp(values - whole, values, whole) == 0;
        if (!as_before) size = encode(plan, values, left < whole ? left : whole, encoded);
        if (!size) return FF_NO_MEMORY();
        FF_TRY(store_chunk(array, row, encoded, size));
    }
    return NULL;
}

static ff_error *create_groups(hid_t file, const char *name) {
    FF_HID creation = H5Pcreate(H5P_GROUP_CREATE);
    FF_H5_TRY(H5Pset_obj_track_times(creation, false));
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        char partial[FF_H5_NAME_MAX];
        snprintf(partial, sizeof partial, "%.*s", (int)(slash - name), name);
        if (H5Lexists(file, partial, H5P_DEFAULT) > 0) continue;
        FF_HID group = H5Gcreate2(file, partial, H5P_DEFAULT, creation, H5P_DEFAULT);
        FF_H5_TRY(group);
    }
    return NULL;
}

static ff_error *create_array(hid_t file, const char *name, const layout *plan, hid_t *array) {
    FF_H5_LOCKED;
    FF_TRY(create_groups(file, name));
    hsize_t size[FF_H5_MAX_RANK];
    for (int i = 0; i < FF_H5_MAX_RANK; i++) size[i] = plan->shape.size[i];
    FF_HID space = H5Screate_simple(plan->shape.rank, size, NULL);
    FF_HID creation = H5Pcreate(H5P_DATASET_CREATE);
    FF_H5_TRY(H5Pset_obj_track_times(creation, false));
    if (plan->chunk_bytes) {
        size[0] = plan->chunk_rows;
        FF_H5_TRY(H5Pset_chunk(creation, plan->shape.rank, size));
        if (plan->compress) FF_H5_TRY(H5Pset_shuffle(creation));
        if (plan->compress) FF_H5_TRY(H5Pset_deflate(creation, DEFLATE_LEVEL));
        FF_H5_TRY(H5Pset_fletcher32(creation));
    }
    FF_H5_TRY(*array = H5Dcreate2(file, name, ff_h5_native(plan->type), space, H5P_DEFAULT,
                                  creation, H5P_DEFAULT));
    return NULL;
}

static ff_error *write_array(hid_t file, const char *name, layout plan, const void *data) {
    const size_t width = ff_h5_type_size(plan.type), rows = plan.shape.size[0];
    plan.row_bytes = width;
    for (int i = 1; i < plan.shape.rank; i++) plan.row_bytes *= plan.shape.size[i];
    if (plan.row_bytes > MAX_ROW_BYTES) return FF_FAIL("a row of '%s' exceeds 256 MB", name);
    if (plan.row_bytes) {
        const size_t most = (FF_H5_CHUNK_ROWS * width + plan.row_bytes - 1) / plan.row_bytes;
        plan.chunk_rows = rows < most ? rows : most;
        plan.chunk_bytes = plan.chunk_rows * plan.row_bytes;
    }
    hid_t array = H5I_INVALID_HID;
    FF_TRY(create_array(file, name, &plan, &array));
    ff_error *error = plan.chunk_bytes ? write_chunks(array, &plan, data) : NULL;
    FF_H5_LOCKED;
    if (H5Dclose(array) < 0 && !error) error = ff_h5_cause(); /* a full disk may show only now */
    return error;
}

ff_error *ff_h5_write(ff_h5 *file, const char *name, ff_h5_type type, ff_h5_shape shape,
                      const void *data, bool compress) {
    const layout plan = {.type = type, .shape = shape, .compress = compress};
    ff_error *error = write_array(file->id, name, plan, data);
    return error ? FF_WRAP(error, "cannot write '%s'", file->path) : NULL;
}
