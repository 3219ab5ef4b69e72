/* A header, then the block of train/state.h as it is in memory. */
#include "train/checkpoint.h"
#include "base/file.h"
#include "base/memory.h"
#include "train/checkpoint_v1.h"
#include <string.h>
#include <xxhash.h>

typedef struct {
    char format[24];
    uint32_t version, round;
    uint64_t words, hash; /* of what follows; a word has 4 bytes */
} header;

static const header current = {.format = "flipforge-checkpoint", .version = 2};

ff_error *ff_checkpoint_write(const char *path, int round, const ff_trainer *trainer) {
    header head = current;
    head.round = (uint32_t)round;
    head.words = trainer->state_bytes / sizeof(uint32_t);
    head.hash = XXH3_64bits(trainer->counts, trainer->state_bytes);
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    if (fwrite(&head, sizeof head, 1, file.stream) == 1 &&
        fwrite(trainer->counts, trainer->state_bytes, 1, file.stream) == 1)
        return ff_atomic_commit(&file);
    ff_error *error = FF_ERRNO("cannot write '%s'", path);
    ff_atomic_abandon(&file);
    return error;
}

static ff_error *read_block(FILE *stream, const header *head, void *block, size_t bytes) {
    if (!bytes || head->words != bytes / sizeof(uint32_t)) return FF_FAIL("it is of another model");
    if (fread(block, bytes, 1, stream) != 1) return FF_FAIL("it is cut short");
    return XXH3_64bits(block, bytes) == head->hash ? NULL : FF_FAIL("its checksum is wrong");
}

static ff_error *read_version_1(FILE *stream, const header *head, ff_trainer *trainer) {
    const size_t bytes = ff_checkpoint_v1_bytes(trainer);
    FF_SCOPED void *block = FF_OWN(malloc(bytes + 1));
    if (!block) return FF_NO_MEMORY();
    FF_TRY(read_block(stream, head, block, bytes));
    ff_checkpoint_v1_load(block, trainer);
    return NULL;
}

static bool read_header(FILE *stream, header *head) {
    return fread(head, sizeof *head, 1, stream) == 1 &&
           memcmp(head->format, current.format, sizeof head->format) == 0 && head->version;
}

bool ff_checkpoint_is_newer(const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return false;
    header head;
    const bool newer = read_header(stream, &head) && head.version > current.version;
    fclose(stream);
    return newer;
}

static ff_error *read_stream(FILE *stream, int round, ff_trainer *trainer) {
    header head;
    if (!read_header(stream, &head)) return FF_FAIL("it is not a checkpoint");
    if (head.version > current.version)
        return FF_FAIL("its version %u is newer than this program's %u; upgrade flipforge",
                       head.version, current.version);
    if (head.round != (uint32_t)round) return FF_FAIL("it is of another round");
    if (head.version == 1) return read_version_1(stream, &head, trainer);
    return read_block(stream, &head, trainer->counts, trainer->state_bytes);
}

ff_error *ff_checkpoint_read(const char *path, int round, ff_trainer *trainer) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FF_ERRNO("cannot open '%s'", path);
    ff_error *error = read_stream(stream, round, trainer);
    fclose(stream);
    return error ? FF_WRAP(error, "cannot use '%s'", path) : NULL;
}
