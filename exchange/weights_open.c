/* Telling the formats of weights apart, by their content. */
#include "base/memory.h"
#include "base/text/input.h"
#include "exchange/engines/engine.h"
#include "exchange/flat_file.h"
#include "exchange/npz.h"
#include "exchange/weights_file.h"
#include <sys/stat.h>

enum { MAX_OWN_FILE = 1 << 30 }; /* bytes of one of our own files, when it is read into memory */

enum { MAX_MODEL_AS_SAVED = 4 * FF_MAX_MODEL_FILE }; /* bytes, in the widest encoding */

/* A file's name, and where to put what it holds. */
typedef struct {
    const char *name;
    ff_weights **out;
    ff_weights_origin *origin;
} reading;

static ff_error *read_hdf5(reading self, const void *data, size_t size) {
    ff_h5 *file = NULL;
    FF_TRY(data ? ff_h5_open_memory(self.name, data, size, NULL, 0, &file)
                : ff_h5_open(self.name, NULL, 0, &file));
    ff_error *error = ff_weights_read_hdf5(file, self.name, self.out, self.origin);
    ff_h5_close(file);
    return error;
}

static ff_error *parse_other(reading self, const void *data, size_t size) {
    if (ff_flat_has_magic(data, size)) {
        self.origin->format = "flat";
        return ff_flat_parse(data, size, self.out);
    }
    if (ff_npz_recognised(data, size)) {
        self.origin->format = "npz";
        return ff_npz_weights(data, size, self.out, &self.origin->clamped);
    }
    FF_TRY(ff_engine_weights_parse(data, size, self.out));
    self.origin->format = ff_scoring_name((*self.out)->scoring);
    return NULL;
}

static ff_error *parse(reading self, const void *data, size_t size) {
    if (ff_h5_has_signature(data, size)) return read_hdf5(self, data, size);
    ff_error *error = parse_other(self, data, size);
    return error ? FF_WRAP(error, "cannot read weights from '%s'", self.name) : NULL;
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
static ff_error *read_input(reading self, ff_input *input) {
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    ff_error *error = read_only_member(input, &data, &size);
    ff_input_close(input);
    return error ? error : parse(self, data, size);
}

static ff_error *read_memory(reading self, const void *data, size_t size) {
    /* Egaroucid's file begins with its own length, which may look like any archive's mark. */
    if (ff_egaroucid_format.recognises(data, size) || ff_flat_has_magic(data, size) ||
        ff_npz_recognised(data, size))
        return parse(self, data, size);
    ff_input *input = NULL;
    FF_TRY(ff_input_open_memory(self.name, data, size, &input));
    return read_input(self, input);
}

ff_error *ff_weights_read(const char *path, ff_weights **out, ff_weights_origin *origin) {
    *out = NULL;
    *origin = (ff_weights_origin){0};
    const reading self = {.name = path, .out = out, .origin = origin};
    if (ff_h5_is_hdf5(path)) return read_hdf5(self, NULL, 0);
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, MAX_OWN_FILE, &data, &size));
    return read_memory(self, data, size);
}

/* Our own formats have a mark. The rest are too large for a model's text, unless they are packed.
 */
bool ff_looks_like_weights(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    if (file.st_size > MAX_MODEL_AS_SAVED) return true;
    FF_SCOPED char *data = NULL;
    size_t size = 0;
    ff_error *error = ff_file_read(path, MAX_MODEL_AS_SAVED, &data, &size);
    ff_error_free(error);
    if (error) return false;
    if (ff_h5_has_signature(data, size) || ff_flat_has_magic(data, size) ||
        ff_npz_recognised(data, size))
        return true;
    ff_weights *weights = NULL;
    error = ff_weights_open_memory(path, data, size, &weights);
    ff_error_free(error);
    ff_weights_free(weights);
    return !error;
}

/* Only `import` can say what it clamped, and no other command may do so in silence. */
static ff_error *refuse_clamped(reading self) {
    if (!self.origin->clamped.total) return NULL;
    ff_weights_free(*self.out);
    *self.out = NULL;
    return FF_FAIL("'%s' has floats beyond the range of their tensors; 'flipforge import' would "
                   "clamp %s",
                   self.name, self.origin->clamped.text);
}

ff_error *ff_weights_open_memory(const char *name, const void *data, size_t size,
                                 ff_weights **out) {
    *out = NULL;
    ff_weights_origin origin = {0};
    const reading self = {.name = name, .out = out, .origin = &origin};
    FF_TRY(read_memory(self, data, size));
    return refuse_clamped(self);
}

ff_error *ff_weights_open(const char *name, ff_weights **out) {
    *out = NULL;
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(name, path));
    ff_weights_origin origin;
    FF_TRY(ff_weights_read(path, out, &origin));
    return refuse_clamped((reading){.name = path, .out = out, .origin = &origin});
}
