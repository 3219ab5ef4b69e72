/* Egaroucid's eval.egev2: a count of words, then for each ply the unpacked tables and the weights
 * of the mover's disc count, with runs of zeros shortened to one word. */
#include "exchange/engines/engine.h"

enum {
    COUNT_BYTES = 4,
    PLIES = 60,
    BLOCK = 612425,       /* values of a ply */
    SCALE = FF_DISC / 32, /* score units in one of the file's */
    LARGEST = 4092,       /* in the file's units */
    RUN = 4096,           /* a word of RUN + n stands for n zeros */
    LONGEST_RUN = INT16_MAX - RUN
};

static uint32_t entry_of(const ff_feature_set *set, uint32_t index) {
    return index < set->bias_offset ? index
                                    : ff_offset_of(set, FF_KIND_discs) + index - set->bias_offset;
}

static bool recognises(const uint8_t *data, size_t size) {
    if (size <= COUNT_BYTES) return false;
    const uint32_t low = (uint16_t)ff_word_at(data, 0, false);
    const uint32_t high = (uint16_t)ff_word_at(data, 1, false);
    return size == COUNT_BYTES + 2 * (uint64_t)(high << 16 | low);
}

static ff_error *check_length(const uint8_t *words, size_t count) {
    unsigned long long values = 0;
    for (size_t i = 0; i < count; i++) {
        const int word = ff_word_at(words, i, false);
        values += word >= RUN ? word - RUN : 1;
    }
    if (values == PLIES * BLOCK) return NULL;
    return FF_FAIL("this Egaroucid file holds %llu values, not %d: it is damaged, or of a release "
                   "with other patterns",
                   values, PLIES * BLOCK);
}

static ff_error *read_egaroucid(const uint8_t *data, size_t size, ff_weights *weights) {
    const uint8_t *words = data + COUNT_BYTES;
    const size_t count = (size - COUNT_BYTES) / 2;
    FF_TRY(check_length(words, count));
    const ff_feature_set *set = weights->set;
    uint32_t at = 0;
    for (size_t i = 0; i < count; i++) {
        int word = ff_word_at(words, i, false);
        if (word >= RUN) {
            at += (uint32_t)(word - RUN);
            continue;
        }
        if (at % BLOCK < set->bias_offset) /* the engine clamps pattern weights as it loads them */
            word = ff_clamp_score(word, LARGEST);
        else if (word * SCALE < INT16_MIN)
            return FF_FAIL("this Egaroucid file has a weight below -256 discs at ply %u",
                           at / BLOCK);
        ff_ply_table(weights, (int)(at / BLOCK))[entry_of(set, at % BLOCK)] =
            (int16_t)(word * SCALE);
        at++;
    }
    /* The file has nothing for a full board, whose score is known. */
    for (int discs = 0; discs <= FF_SQUARES; discs++)
        ff_ply_table(weights, PLIES)[ff_offset_of(set, FF_KIND_discs) + discs] =
            (int16_t)((2 * discs - FF_SQUARES) * FF_DISC);
    return NULL;
}

static void flush_zeros(ff_bytes *out, int *zeros) {
    if (*zeros) ff_bytes_add_word(out, *zeros == 1 ? 0 : RUN + *zeros, false);
    *zeros = 0;
}

static ff_error *write_egaroucid(const ff_weights *weights, ff_bytes *out) {
    const size_t start = out->size;
    ff_bytes_add_little(out, 0, COUNT_BYTES);
    int zeros = 0;
    for (int ply = 0; ply < PLIES; ply++) {
        const int16_t *table = ff_ply_table(weights, ply);
        for (uint32_t index = 0; index < BLOCK; index++) {
            const int value = table[entry_of(weights->set, index)] / SCALE;
            if (value || ++zeros == LONGEST_RUN) flush_zeros(out, &zeros);
            if (value) ff_bytes_add_word(out, value, false);
        }
    }
    flush_zeros(out, &zeros);
    if (out->failed) return FF_NO_MEMORY();
    const size_t count = (out->size - start - COUNT_BYTES) / 2;
    for (int i = 0; i < COUNT_BYTES; i++) out->data[start + i] = (uint8_t)(count >> 8 * i);
    return NULL;
}

const ff_engine_format ff_egaroucid_format = {.name = "egaroucid",
                                              .scoring = FF_SCORING_EGAROUCID,
                                              .plies = PLIES,
                                              .step = SCALE,
                                              .low = -LARGEST * SCALE,
                                              .high = LARGEST * SCALE,
                                              .bias_in_discs = true,
                                              .recognises = recognises,
                                              .read = read_egaroucid,
                                              .write = write_egaroucid};
