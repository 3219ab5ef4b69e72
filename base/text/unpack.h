/* One layer of packing, taken off a stream of bytes. For input.c. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

typedef enum { FF_NOT_PACKED, FF_GZIPPED, FF_COMPRESSED, FF_ARCHIVED } ff_packing;

/* How a stream that begins with these bytes is packed. */
ff_packing ff_packing_of(const void *head, size_t size);

/* Where the packed bytes come from. */
typedef struct {
    ff_error *(*read)(void *context, void *into, size_t room, size_t *size);
    int64_t (*seek)(void *context, int64_t offset, int whence); /* as lseek; may be NULL */
    void *context;
    const char *name; /* for messages */
} ff_packed_bytes;

typedef struct {
    const char *name; /* valid until the next member; NULL in a stream that is only compressed */
    uint64_t size;    /* as the archive declares it, or 0 */
    bool regular;     /* not a folder or a link */
} ff_packed_member;

typedef struct ff_unpacker ff_unpacker;

FF_CHECKED ff_error *ff_unpacker_open(ff_packing packing, const ff_packed_bytes *source,
                                      ff_unpacker **out);
FF_CHECKED ff_error *ff_unpacker_next(ff_unpacker *unpacker, ff_packed_member *member, bool *found);
/* A size of 0 is the member's end. */
FF_CHECKED ff_error *ff_unpacker_read(ff_unpacker *unpacker, void *into, size_t room, size_t *size);
void ff_unpacker_close(ff_unpacker *unpacker);
