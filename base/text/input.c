/* An input is a stack of layers. The lowest is the file itself, and each one above it is a member
 * of the one below, unpacked. The top layer is the member being read. */
#include "base/text/input.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text/unpack.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LAYERS = 6,
    HEAD_BYTES = 4096, /* read ahead, to learn how a layer is packed */
    BLOCK_BYTES = 1 << 16,
    MEGABYTE = 1 << 20
};

typedef struct {
    ff_input *input;
    ff_unpacker *unpacker; /* NULL in the lowest layer */
    bool in_archive, ended;
    char name[FF_PATH_MAX];
    size_t head_size, head_given;
    uint8_t head[HEAD_BYTES];
} layer;

struct ff_input {
    int descriptor; /* -1 when reading `memory` */
    const uint8_t *memory;
    bool seekable, begun, failed;
    uint64_t size, position; /* of a file that is seekable */
    uint64_t bytes_read, bytes_unpacked, limit;
    int top;
    layer layers[MAX_LAYERS];
};

ff_error *ff_input_open_memory(const char *name, const void *data, size_t size, ff_input **out) {
    ff_input *input = *out = calloc(1, sizeof *input);
    if (!input) return FF_NO_MEMORY();
    input->descriptor = -1;
    input->memory = data;
    input->size = size;
    input->seekable = true;
    for (int i = 0; i < MAX_LAYERS; i++) input->layers[i].input = input;
    snprintf(input->layers[0].name, FF_PATH_MAX, "%s", name);
    return NULL;
}

ff_error *ff_input_open(const char *path, ff_input **out) {
    *out = NULL;
    const bool standard = !path || strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return FF_ERRNO("cannot open '%s'", name);
    struct stat status;
    const bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    ff_error *error = ff_input_open_memory(name, NULL, regular ? (size_t)status.st_size : 0, out);
    if (!*out) {
        close(descriptor);
        return error;
    }
    (*out)->descriptor = descriptor;
    (*out)->seekable = regular && lseek(descriptor, 0, SEEK_CUR) == 0;
    return NULL;
}

void ff_input_limit(ff_input *input, uint64_t bytes) {
    input->limit = bytes;
}

void ff_input_close(ff_input *input) {
    if (!input) return;
    for (; input->top > 0; input->top--) ff_unpacker_close(input->layers[input->top].unpacker);
    if (input->descriptor >= 0) close(input->descriptor);
    free(input);
}

const char *ff_input_name(const ff_input *input) {
    return input->layers[input->top].name;
}

bool ff_input_in_archive(const ff_input *input) {
    return input->layers[input->top].in_archive;
}

static ff_error *read_file(ff_input *input, void *into, size_t room, size_t *size) {
    if (input->descriptor < 0) {
        const uint64_t left = input->size - input->position;
        *size = room < left ? room : left;
        if (*size) memcpy(into, input->memory + input->position, *size);
    } else {
        ssize_t got = 0;
        while ((got = read(input->descriptor, into, room)) < 0)
            if (errno != EINTR) return FF_ERRNO("cannot read '%s'", input->layers[0].name);
        *size = (size_t)got;
    }
    input->position += *size;
    input->bytes_read += *size;
    return NULL;
}

/* Zip and 7z keep their table of contents at the end. */
static int64_t seek_file(void *context, int64_t offset, int whence) {
    layer *lowest = context;
    ff_input *input = lowest->input;
    uint64_t target = (uint64_t)offset;
    if (whence == SEEK_END) target += input->size;
    if (whence == SEEK_CUR) target += input->position - (lowest->head_size - lowest->head_given);
    if (target > input->size) return -1;
    if (input->descriptor >= 0 && lseek(input->descriptor, (off_t)target, SEEK_SET) < 0) return -1;
    input->position = target;
    lowest->head_given = lowest->head_size;
    lowest->ended = false;
    return (int64_t)target;
}

static ff_error *check_limit(const ff_input *input, uint64_t unpacked, uint64_t packed) {
    const char *name = input->layers[0].name;
    if (input->limit) {
        if (unpacked <= input->limit) return NULL;
        return FF_FAIL("'%s' unpacks to more than the limit of %.0f MB", name,
                       (double)input->limit / MEGABYTE);
    }
    if (unpacked <= FF_UNPACK_FREE_BYTES || unpacked / FF_UNPACK_MAX_RATIO <= packed) return NULL;
    return FF_FAIL("'%s' unpacks past the limit of %d MB and %d times its size; if it is sound, "
                   "unpack it first, or give --unpack-limit",
                   name, FF_UNPACK_FREE_BYTES / MEGABYTE, FF_UNPACK_MAX_RATIO);
}

static ff_error *read_past_head(layer *self, void *into, size_t room, size_t *size) {
    ff_input *input = self->input;
    *size = 0;
    if (self->ended) return NULL; /* a terminal would wait for a second Ctrl-D */
    if (self->unpacker) {
        FF_TRY(ff_unpacker_read(self->unpacker, into, room, size));
        /* Every layer counts, since an archive within may be all padding and names. */
        input->bytes_unpacked += *size;
        FF_TRY(check_limit(input, input->bytes_unpacked, input->bytes_read));
    } else {
        FF_TRY(read_file(input, into, room, size));
    }
    self->ended = *size == 0;
    return NULL;
}

static ff_error *read_layer(void *context, void *into, size_t room, size_t *size) {
    layer *self = context;
    const size_t left = self->head_size - self->head_given;
    if (!left) return read_past_head(self, into, room, size);
    *size = room < left ? room : left;
    memcpy(into, self->head + self->head_given, *size);
    self->head_given += *size;
    return NULL;
}

/* The file itself is read only once: whoever writes to a pipe may be waiting for an answer. */
static ff_error *read_head(layer *self) {
    self->ended = false;
    self->head_size = 0;
    self->head_given = 0;
    do {
        size_t size = 0;
        FF_TRY(read_past_head(self, self->head + self->head_size, HEAD_BYTES - self->head_size,
                              &size));
        self->head_size += size;
    } while (self->unpacker && !self->ended && self->head_size < HEAD_BYTES);
    return NULL;
}

static ff_error *push_layer(ff_input *input, ff_packing packing) {
    layer *below = &input->layers[input->top];
    if (input->top + 1 == MAX_LAYERS)
        return FF_FAIL("'%s' is packed more than %d times over; unpack it first", below->name,
                       MAX_LAYERS - 1);
    const ff_packed_bytes source = {.read = read_layer,
                                    .seek = !input->top && input->seekable ? seek_file : NULL,
                                    .context = below,
                                    .name = below->name};
    layer *above = below + 1;
    FF_TRY(ff_unpacker_open(packing, &source, &above->unpacker));
    above->in_archive = below->in_archive || packing == FF_ARCHIVED;
    above->ended = true; /* it is at no member yet */
    input->top++;
    return NULL;
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* A file is hidden if any part of its path is, as in ".git/HEAD". */
static bool is_hidden(const char *path) {
    for (; *path; path += strcspn(path, "/\\"), path += *path != '\0') {
        const size_t dots = strspn(path, ".");
        if (dots && path[dots] && !strchr("/\\", path[dots])) return true;
    }
    return false;
}

/* Reading what is skipped keeps it within the limit, and reaches any checksum at its end. */
static ff_error *drain(layer *self) {
    uint8_t unused[BLOCK_BYTES];
    for (size_t size = 0; !self->ended;) FF_TRY(read_past_head(self, unused, sizeof unused, &size));
    return NULL;
}

/* Moves the top layer to its next member. Where it has none, the layer below goes on. */
static ff_error *advance(ff_input *input, bool *found) {
    *found = false;
    while (input->top > 0) {
        layer *self = &input->layers[input->top];
        const layer *below = self - 1;
        ff_packed_member member;
        FF_TRY(drain(self));
        FF_TRY(ff_unpacker_next(self->unpacker, &member, found));
        if (!*found) {
            ff_unpacker_close(self->unpacker);
            input->top--;
            continue;
        }
        self->ended = !member.regular;
        if (input->seekable) FF_TRY(check_limit(input, member.size, input->size));
        snprintf(self->name, FF_PATH_MAX, "%.2000s%s%.2000s", below->name, member.name ? "/" : "",
                 member.name ? member.name : "");
        if (member.regular && !(member.name && is_hidden(member.name))) return NULL;
    }
    return NULL;
}

ff_error *ff_input_next(ff_input *input, bool *found) {
    *found = true;
    if (input->begun) FF_TRY(advance(input, found));
    input->begun = true;
    while (*found) {
        layer *self = &input->layers[input->top];
        FF_TRY(read_head(self));
        const ff_packing packing = ff_packing_of(self->head, self->head_size);
        if (packing == FF_NOT_PACKED) break;
        FF_TRY(push_layer(input, packing));
        FF_TRY(advance(input, found));
    }
    return NULL;
}

ff_error *ff_input_read(ff_input *input, void *into, size_t room, size_t *size) {
    ff_error *error = read_layer(&input->layers[input->top], into, room, size);
    if (error) input->failed = true;
    return error;
}

bool ff_input_failed(const ff_input *input) {
    return input->failed;
}

const uint8_t *ff_input_head(const ff_input *input, size_t *size) {
    *size = input->layers[input->top].head_size;
    return input->layers[input->top].head;
}

bool ff_input_ready(const ff_input *input, int milliseconds) {
    const layer *lowest = &input->layers[0];
    if (input->top || input->seekable || lowest->ended || lowest->head_given < lowest->head_size)
        return true;
    return poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, milliseconds) != 0;
}

static ff_error *fill(ff_input *input, size_t limit, char **data, size_t *size) {
    for (size_t room = 0, got = 1; got; *size += got) {
        if (*size > limit)
            return FF_FAIL("'%s' is larger than the limit of %zu bytes", ff_input_name(input),
                           limit);
        if (*size == room) {
            room = room > limit / 2 ? limit + 1 : 2 * room + BLOCK_BYTES;
            char *larger = realloc(*data, room + 1);
            if (!larger) return FF_NO_MEMORY();
            *data = larger;
        }
        FF_TRY(ff_input_read(input, *data + *size, room - *size, &got));
    }
    (*data)[*size] = '\0';
    return NULL;
}

ff_error *ff_input_read_all(ff_input *input, size_t limit, char **data, size_t *size) {
    *data = NULL;
    *size = 0;
    ff_error *error = fill(input, limit, data, size);
    if (!error) return NULL;
    free(*data);
    *data = NULL;
    return error;
}

bool ff_is_readme_or_licence(const char *name) {
    static const char *const beginnings[] = {"readme", "licence", "license",     "copying",
                                             "notice", "lisez",   "desktop.ini", "thumbs.db"};
    for (size_t i = 0; i < FF_COUNT(beginnings); i++)
        if (strncasecmp(base_name(name), beginnings[i], strlen(beginnings[i])) == 0) return true;
    return false;
}

static ff_error *next_past_readme(ff_input *input, bool *found) {
    do {
        FF_TRY(ff_input_next(input, found));
    } while (*found && ff_input_in_archive(input) && ff_is_readme_or_licence(ff_input_name(input)));
    return NULL;
}

ff_error *ff_input_first(ff_input *input) {
    bool found = false;
    FF_TRY(next_past_readme(input, &found));
    return found ? NULL : FF_FAIL("the archive '%s' holds no file to read", ff_input_name(input));
}

ff_error *ff_input_expect_end(ff_input *input) {
    bool found = false;
    FF_TRY(next_past_readme(input, &found));
    if (!found) return NULL;
    return FF_FAIL("'%s' holds several files; unpack it, and name the one to read",
                   input->layers[0].name);
}

ff_error *ff_input_read_file(const char *path, size_t limit, char **data, size_t *size) {
    *data = NULL;
    ff_input *input = NULL;
    ff_error *error = ff_input_open(path, &input);
    if (!input) return error;
    /* Weights that are mostly zeros pack far better than games. A compressed tar counts twice. */
    ff_input_limit(input, 2 * (uint64_t)limit + MEGABYTE);
    error = ff_input_first(input);
    if (!error) error = ff_input_read_all(input, limit, data, size);
    if (!error) error = ff_input_expect_end(input);
    ff_input_close(input);
    if (!error) return NULL;
    free(*data);
    *data = NULL;
    return error;
}
