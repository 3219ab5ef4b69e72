/* A file is a header, the block of train/state.h as it is in memory, and the attachment. Versions 1
 * and 2 have no attachment. */
#include "train/checkpoint.h"
#include "base/memory.h"
#include "train/checkpoint_v1.h"
#include "train/numbered_files.h"
#include <string.h>
#include <unistd.h>
#define XXH_STATIC_LINKING_ONLY /* for a hash's state on the stack */
#include <xxhash.h>

#define ASIDE_SUFFIX ".unreadable"
enum { PIECE_BYTES = 1 << 16, NOTE_SIZE = 1536 };

typedef struct {
    char format[24];
    uint32_t version, number;
    uint64_t words; /* of the trainer's block; a word has 4 bytes */
    uint64_t hash;  /* of all that follows the header */
} header;

static const header current = {.format = "flipforge-checkpoint", .version = 3};

static ff_error *write_file(const char *path, int number, const ff_trainer *trainer,
                            const ff_checkpoint_part *parts, int part_count) {
    XXH3_state_t hash;
    XXH3_64bits_reset(&hash);
    XXH3_64bits_update(&hash, trainer->counts, trainer->state_bytes);
    for (int i = 0; i < part_count; i++) XXH3_64bits_update(&hash, parts[i].data, parts[i].size);
    header head = current;
    head.number = (uint32_t)number;
    head.words = trainer->state_bytes / sizeof(uint32_t);
    head.hash = XXH3_64bits_digest(&hash);
    ff_atomic_file file;
    FF_TRY(ff_atomic_open(&file, path));
    bool written = fwrite(&head, sizeof head, 1, file.stream) == 1 &&
                   fwrite(trainer->counts, trainer->state_bytes, 1, file.stream) == 1;
    for (int i = 0; written && i < part_count; i++)
        written = !parts[i].size || fwrite(parts[i].data, parts[i].size, 1, file.stream) == 1;
    if (written) return ff_atomic_commit(&file);
    ff_error *error = FF_ERRNO("cannot write '%s'", path);
    ff_atomic_abandon(&file);
    return error;
}

ff_error *ff_checkpoint_save(const char *folder, int number, const ff_trainer *trainer,
                             const ff_checkpoint_part *parts, int part_count) {
    char path[FF_PATH_MAX];
    FF_TRY(ff_numbered_path(path, folder, number, FF_CHECKPOINT_SUFFIX));
    FF_TRY(write_file(path, number, trainer, parts, part_count));
    FF_SCOPED int *numbers = NULL;
    size_t count = 0;
    FF_TRY(ff_numbered_files(folder, FF_CHECKPOINT_SUFFIX, &numbers, &count));
    for (size_t i = 0; i < count && numbers[i] < number; i++) {
        FF_TRY(ff_numbered_path(path, folder, numbers[i], FF_CHECKPOINT_SUFFIX));
        unlink(path);
    }
    return NULL;
}

static bool read_header(FILE *stream, header *head) {
    return fread(head, sizeof *head, 1, stream) == 1 &&
           memcmp(head->format, current.format, sizeof head->format) == 0 && head->version;
}

static size_t block_bytes(const header *head, const ff_trainer *trainer) {
    return head->version == 1 ? ff_checkpoint_v1_bytes(trainer) : trainer->state_bytes;
}

/* Reads the whole file without keeping it, so that a damaged one does not spoil the trainer. */
static ff_error *verify(FILE *stream, const ff_trainer *trainer, int number, header *head,
                        size_t *attached) {
    if (!read_header(stream, head)) return FF_FAIL("it is not a checkpoint");
    if (head->version > current.version) return FF_FAIL("it is of a newer version");
    if (head->number != (uint32_t)number) return FF_FAIL("it is of another round");
    const size_t bytes = block_bytes(head, trainer);
    if (!bytes || head->words != bytes / sizeof(uint32_t)) return FF_FAIL("it is of another model");
    XXH3_state_t hash;
    XXH3_64bits_reset(&hash);
    char piece[PIECE_BYTES];
    size_t total = 0;
    while (!feof(stream) && !ferror(stream)) {
        const size_t size = fread(piece, 1, sizeof piece, stream);
        XXH3_64bits_update(&hash, piece, size);
        total += size;
    }
    if (total < bytes) return FF_FAIL("it is cut short");
    *attached = total - bytes;
    return XXH3_64bits_digest(&hash) == head->hash ? NULL : FF_FAIL("its checksum is wrong");
}

static ff_error *read_verified(FILE *stream, const header *head, size_t attached,
                               ff_trainer *trainer, ff_checkpoint *out) {
    const size_t bytes = block_bytes(head, trainer);
    FF_SCOPED void *old_block = head->version == 1 ? FF_OWN(malloc(bytes + 1)) : NULL;
    if (head->version == 1 && !old_block) return FF_NO_MEMORY();
    char *attachment = calloc(attached + 1, 1);
    if (!attachment) return FF_NO_MEMORY();
    if (fseek(stream, sizeof *head, SEEK_SET) != 0 ||
        fread(old_block ? old_block : trainer->counts, bytes, 1, stream) != 1 ||
        fread(attachment, 1, attached, stream) != attached) {
        free(attachment);
        return FF_FAIL("it changed while it was read");
    }
    if (old_block) ff_checkpoint_v1_load(old_block, trainer);
    *out = (ff_checkpoint){.number = (int)head->number, .attachment = attachment, .size = attached};
    return NULL;
}

/* Without `out`, it only verifies. `damaged` tells a fault of the file from any other failure. */
static ff_error *read_file(const char *path, int number, ff_trainer *trainer, ff_checkpoint *out,
                           bool *damaged) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return FF_ERRNO("cannot open '%s'", path);
    header head = {0};
    size_t attached = 0;
    ff_error *error = verify(stream, trainer, number, &head, &attached);
    *damaged = error != NULL;
    if (!error && out) error = read_verified(stream, &head, attached, trainer, out);
    fclose(stream);
    return error ? FF_WRAP(error, "cannot use '%s'", path) : NULL;
}

ff_error *ff_checkpoint_read(const char *path, int number, ff_trainer *trainer,
                             ff_checkpoint *out) {
    bool damaged = false;
    return read_file(path, number, trainer, out, &damaged);
}

/* Takes over `cause`. */
static ff_error *set_aside(const char *path, ff_error *cause, const ff_progress *progress) {
    char text[NOTE_SIZE];
    ff_error_text(cause, text, sizeof text);
    ff_error_free(cause);
    char wanted[FF_PATH_MAX + sizeof ASIDE_SUFFIX];
    char aside[FF_PATH_MAX];
    snprintf(wanted, sizeof wanted, "%s" ASIDE_SUFFIX, path);
    FF_TRY(ff_set_aside(path, wanted, aside));
    ff_progress_notef(progress, "%s; it is kept as %s", text, aside);
    return NULL;
}

ff_error *ff_checkpoint_load(const char *folder, int last, ff_trainer *trainer,
                             const ff_progress *progress, ff_checkpoint *out) {
    *out = (ff_checkpoint){0};
    FF_TRY(ff_checkpoints_refuse_newer(folder));
    FF_SCOPED int *numbers = NULL;
    size_t count = 0;
    FF_TRY(ff_numbered_files(folder, FF_CHECKPOINT_SUFFIX, &numbers, &count));
    while (count && !out->number) {
        const int number = numbers[--count];
        char path[FF_PATH_MAX];
        FF_TRY(ff_numbered_path(path, folder, number, FF_CHECKPOINT_SUFFIX));
        bool damaged = false;
        ff_error *error = read_file(path, number, trainer, number <= last ? out : NULL, &damaged);
        FF_TRY(damaged ? set_aside(path, error, progress) : error);
        if (!damaged && number > last) unlink(path);
    }
    return NULL;
}

static bool is_newer(const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return false;
    header head;
    const bool newer = read_header(stream, &head) && head.version > current.version;
    fclose(stream);
    return newer;
}

ff_error *ff_checkpoints_refuse_newer(const char *folder) {
    FF_SCOPED int *numbers = NULL;
    size_t count = 0;
    FF_TRY(ff_numbered_files(folder, FF_CHECKPOINT_SUFFIX, &numbers, &count));
    for (size_t i = 0; i < count; i++) {
        char path[FF_PATH_MAX];
        FF_TRY(ff_numbered_path(path, folder, numbers[i], FF_CHECKPOINT_SUFFIX));
        if (is_newer(path))
            return FF_FAIL("'%s' is of a newer version; upgrade flipforge, or move that file away "
                           "to go on without it",
                           path);
    }
    return NULL;
}
