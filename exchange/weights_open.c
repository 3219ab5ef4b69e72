/* Telling the formats of weights apart, by their content. */
#include "base/memory.h"
#include "base/text/input.h"
#include "exchange/engines/engine.h"
#include "exchange/flat_file.h"
#include "exchange/weights_file.h"
#include <sys/stat.h>

enum { MAX_OWN_FILE = 1 << 30 }; /* bytes of one of our own files, when it is read into memory */

static ff_error *read_hdf5(const char *name, const void *data, size_t size, ff_weights **out) {
    ff_h5 *file = NULL;
    FF_TRY(data ? ff_h5_open_memory(name, data, size, NULL, 0, &file)
                : ff_h5_open(name, NULL, 0, &file));
    ff_error *error = ff_weights_read_hdf5(file, name, out);
    ff_h5_close(file);
    return error;
}

static ff_error *parse(const char *name, const void *data, size_t size, ff_weights **out) {
    if (ff_h5_has_signature(data, size)) return read_hdf5(name, data, size, out);
    ff_error *error = ff_flat_has_magic(data, size) ? ff_flat_parse(data, size, out)
                                                    : ff_engine_weights_parse(data, size, out);
    return error ? FF_WRAP(error, "cannot read weights from '%s'", name) : NULL;
}

static ff_error *read_only_member(ff_input *input, char **data, size_t *size) {
    /* Weights that are mostly zeros pack far better than games. A compressed tar counts twice. */
    ff_input_limit(input, 2 * (uint64_t)MAX_OWN_FILE);
    FF_TRY(ff_input_first(input));
    size_t head_size = 0;
    const uint8_t *head = ff_input_head(input, &head_size);
    const bool is_ours = ff_h5_has_signature(head, head_size) || ff_flat_has_magic(head, head_size);
    FF_TRY(ff_input_read_all(input, is_ours ? MAX_OWN_FILE : FF_MAX_ENGINE_FILE, data, size));
    return ff_input_expect_end(input);
}

/* Closes `input`. */
static ff_error *read_input(ff_input *input, const char *name, ff_weights **out) {
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    ff_error *error = read_only_member(input, &data, &size);
    ff_input_close(input);
    return error ? error : parse(name, data, size, out);
}

ff_error *ff_weights_open_memory(const char *name, const void *data, size_t size,
                                 ff_weights **out) {
    *out = NULL;
    /* Egaroucid's file begins with its own length, which may look like any archive's mark. */
    if (ff_egaroucid_format.recognises(data, size) || ff_flat_has_magic(data, size))
        return parse(name, data, size, out);
    ff_input *input = NULL;
    FF_TRY(ff_input_open_memory(name, data, size, &input));
    return read_input(input, name, out);
}

ff_error *ff_weights_open(const char *name, ff_weights **out) {
    *out = NULL;
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(name, path));
    if (ff_h5_is_hdf5(path)) return read_hdf5(path, NULL, 0, out);
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, MAX_OWN_FILE, &data, &size));
    return ff_weights_open_memory(path, data, size, out);
}

ff_error *ff_weights_open_unless(const char *name, const char *out, ff_weights **weights) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(name, path));
    struct stat input;
    struct stat output;
    if (stat(path, &input) == 0 && stat(out, &output) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino)
        return FF_USAGE("--out '%s' is the input itself; name another file", out);
    return ff_weights_open(name, weights);
}
