/* The one way in for users' files: a path, a pipe or memory, unpacked as it is read. gzip, bzip2,
 * xz, zstd, lz4, zip, tar and 7z are known by content, and may lie within each other. An input has
 * members: the files of an archive, or else just itself. Memory use is bounded. */
#pragma once
#include "base/error.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct ff_input ff_input;

/* Unless given another limit, an input is refused once it has unpacked to more than both of these:
 * so many bytes, and so many times what was read. Real data packs less than 30 to one. */
enum { FF_UNPACK_FREE_BYTES = 64 << 20, FF_UNPACK_MAX_RATIO = 500 };

/* A path of NULL or "-" is standard input. Nothing is read yet. */
FF_CHECKED ff_error *ff_input_open(const char *path, ff_input **out);
/* `data` must outlive the input. */
FF_CHECKED ff_error *ff_input_open_memory(const char *name, const void *data, size_t size,
                                          ff_input **out);
/* The most bytes that it may unpack to, in place of the rule above. */
void ff_input_limit(ff_input *input, uint64_t bytes);
void ff_input_close(ff_input *input);

/* Goes to the first member, or the next. Folders and hidden files are no members. After an error
 * of any of these functions, the input can only be closed. */
FF_CHECKED ff_error *ff_input_next(ff_input *input, bool *found);
/* Reads on in the member; a size of 0 is its end. A pipe gives what it has, without waiting for
 * more. */
FF_CHECKED ff_error *ff_input_read(ff_input *input, void *into, size_t room, size_t *size);
/* The member's first bytes, before any is read: 512 or more, unless it is shorter or a pipe. */
const uint8_t *ff_input_head(const ff_input *input, size_t *size);
/* All the rest of the member, with a zero byte after it, for the caller to free. */
FF_CHECKED ff_error *ff_input_read_all(ff_input *input, size_t limit, char **data, size_t *size);
/* Whether a read would return, if need be after waiting so long. Only a pipe or a terminal can keep
 * it waiting. */
bool ff_input_ready(const ff_input *input, int milliseconds);

/* Whether reading a member has met an error: one of the file or its packing, not of its content. */
bool ff_input_failed(const ff_input *input);

/* The path or "standard input"; then, within an archive, a slash and the member's name. */
const char *ff_input_name(const ff_input *input);
bool ff_input_in_archive(const ff_input *input);

/* Whether the name is that of a README, a licence or the like, which come along in archives. */
bool ff_is_readme_or_licence(const char *name);
/* As ff_input_next, for a reader that wants one file: passes over such files in an archive. */
FF_CHECKED ff_error *ff_input_first(ff_input *input);
/* Once that one is read, refuses an archive that holds another. */
FF_CHECKED ff_error *ff_input_expect_end(ff_input *input);

/* A whole file, unpacked, with a zero byte after it, for the caller to free. Refuses more than
 * `limit` bytes, and an archive of several files. */
FF_CHECKED ff_error *ff_input_read_file(const char *path, size_t limit, char **data, size_t *size);
