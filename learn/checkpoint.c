#include "learn/checkpoint.h"
#include "base/file.h"
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    char format[24];
    uint32_t version, round;
    uint64_t count, hash;
} header;

static const header current = {.format = "flipforge-checkpoint", .version = 1};

ff_error *ff_checkpoint_write(const char *path, int round, const float *state, size_t count) {
    header head = current;
    head.round = (uint32_t)round;
    head.count = count;
    head.hash = XXH3_64bits(state, count * sizeof *state);
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    if (fwrite(&head, sizeof head, 1, file.stream) == 1 &&
        fwrite(state, sizeof *state, count, file.stream) == count)
        return ff_atomic_commit(&file);
    ff_error *error = FF_ERRNO("cannot write '%s'", path);
    ff_atomic_abandon(&file);
    return error;
}

static ff_error *read_stream(FILE *stream, int round, float *state, size_t count) {
    header head;
    if (fread(&head, sizeof head, 1, stream) != 1 ||
        memcmp(head.format, current.format, sizeof head.format) != 0)
        return FF_FAIL("it is not a checkpoint");
    if (head.version != current.version)
        return FF_FAIL("it has version %u, and this program reads version %u", head.version,
                       current.version);
    if (head.round != (uint32_t)round || head.count != count)
        return FF_FAIL("it is of another round or model");
    if (fread(state, sizeof *state, count, stream) != count) return FF_FAIL("it is cut short");
    if (XXH3_64bits(state, count * sizeof *state) != head.hash)
        return FF_FAIL("its checksum is wrong");
    return NULL;
}

ff_error *ff_checkpoint_read(const char *path, int round, float *state, size_t count) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FF_ERRNO("cannot open '%s'", path);
    ff_error *error = read_stream(stream, round, state, count);
    fclose(stream);
    return error ? FF_WRAP(error, "cannot use '%s'", path) : NULL;
}
