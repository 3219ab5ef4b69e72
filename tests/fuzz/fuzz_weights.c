/* Our flat file, npz files and the files of Edax, Zebra and Egaroucid, packed or not. They run to
 * megabytes, so an input is short for one: its first three bytes count the zeros that follow the
 * rest. */
#include "base/memory.h"
#include "exchange/engines/engine.h"
#include "exchange/npz.h"
#include "exchange/weights_file.h"
#include "fuzz.h"
#include <string.h>

static const ff_engine_format *const engines[] = {&ff_edax_format, &ff_zebra_format,
                                                  &ff_egaroucid_format};

/* Making an engine's tables takes far longer than refusing a file, so they are made once. */
static bool read_as(size_t engine, const uint8_t *data, size_t size) {
    static ff_weights *made[FF_COUNT(engines)];
    if (!made[engine]) REQUIRE(succeeds(ff_engine_weights_new(engines[engine], &made[engine])));
    ff_weights *weights = made[engine];
    free(weights->source);
    weights->source = NULL;
    if (!succeeds(engines[engine]->read(data, size, weights))) return false;
    ff_weights_prepare(weights);
    REQUIRE(abs(ff_evaluate(weights, FF_START)) <= 256 * FF_DISC);
    return true;
}

/* Few changes to an npz file get past its checksums. So the input may instead be its arrays laid
 * end to end, each as NAME.npy, a line feed, its bytes and this word. */
#define ARRAY_END "<end>"

static bool read_arrays(const uint8_t *data, size_t size) {
    ff_bytes file = {0};
    const ff_zip zip = ff_zip_begin(&file);
    for (const uint8_t *at = data, *end;
         (end = memmem(at, size - (size_t)(at - data), ARRAY_END, strlen(ARRAY_END)));
         at = end + strlen(ARRAY_END)) {
        const uint8_t *name_end = memchr(at, '\n', (size_t)(end - at));
        if (!name_end) break;
        char name[FF_FEATURE_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)(name_end - at), (const char *)at);
        ff_zip_add(zip, name, name_end + 1, (size_t)(end - name_end - 1));
    }
    ff_zip_finish(zip);
    ff_weights *weights = NULL;
    ff_clamped clamped;
    const bool accepted =
        !file.failed && succeeds(ff_npz_weights(file.data, file.size, &weights, &clamped));
    ff_weights_free(weights);
    free(file.data);
    return accepted;
}

static bool read_any(const uint8_t *data, size_t size) {
    const size_t end = strlen(ARRAY_END);
    if (size > end && memcmp(data + size - end, ARRAY_END, end) == 0)
        return read_arrays(data, size);
    for (size_t i = 0; i < FF_COUNT(engines); i++)
        if (engines[i]->recognises(data, size)) return read_as(i, data, size);
    ff_weights *weights = NULL;
    const bool accepted = succeeds(ff_weights_open_memory("weights", data, size, &weights));
    ff_weights_free(weights);
    return accepted;
}

bool fuzz_input(const char *data, size_t size) {
    if (size <= 3) return false;
    const uint8_t *count = (const uint8_t *)data;
    const size_t whole = size - 3 + (count[0] | count[1] << 8 | count[2] << 16);
    uint8_t *file = calloc(whole, 1);
    REQUIRE(file);
    memcpy(file, data + 3, size - 3);
    const bool accepted = read_any(file, whole);
    free(file);
    return accepted;
}
