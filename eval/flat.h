/* The flat weights file, which needs no library to read: a header, a list of arrays, the model's
 * text, and the arrays' values. docs/format-flat.md describes it. */
#pragma once
#include "eval/weights.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the weights are little-endian, and so must the processor be"
#endif

/* The first byte and the line ends show a transfer that took the file for text. */
#define FF_FLAT_MAGIC "\211FFW\r\n\032\n"
#define FF_FLAT_CALIBRATION "calibration"
enum { FF_FLAT_VERSION = 1, FF_FLAT_MAGIC_BYTES = 8, FF_FLAT_NAME_BYTES = 16 };

typedef struct {
    char magic[FF_FLAT_MAGIC_BYTES];
    uint32_t version;
    uint32_t checksum; /* of all that follows it */
    uint64_t file_bytes;
    uint32_t scoring, array_count;
} ff_flat_header;

typedef struct {
    char name[FF_FLAT_NAME_BYTES]; /* padded with zeros */
    uint32_t value_bytes;
    uint32_t shape[FF_MAX_RANK]; /* padded with ones */
    uint64_t offset;
} ff_flat_array;

typedef enum {
    FF_FLAT_OK,
    FF_FLAT_FOREIGN, /* some other kind of file */
    FF_FLAT_NEWER,   /* a later version, or a model with parts that this code lacks */
    FF_FLAT_DAMAGED,
    FF_FLAT_NO_MEMORY
} ff_flat_status;

bool ff_flat_has_magic(const void *data, size_t size);
/* What belongs in the header of a whole file: the CRC-32 of zip and PNG. */
uint32_t ff_flat_checksum(const uint8_t *file, size_t size);
/* How the file lists a tensor, but for its offset. */
ff_flat_array ff_flat_describe(const ff_tensor *tensor);
/* `data` may lie at any address, and is not needed afterwards. */
ff_flat_status ff_flat_read(const void *data, size_t size, ff_weights **out);
