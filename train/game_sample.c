#include "train/game_sample.h"
#include "base/random.h"

ff_error *ff_game_sample_start(ff_game_sample *sample, double share, size_t room, uint64_t seed) {
    const uint64_t below = share < 1 ? (uint64_t)(share * 0x1p64) : UINT64_MAX;
    *sample = (ff_game_sample){.seed = seed, .below = below};
    return ff_positions_reserve(&sample->kept, room) ? NULL : FF_NO_MEMORY();
}

bool ff_game_sample_has(const ff_game_sample *sample, const ff_position *row) {
    return ff_random_stream(sample->seed, row->game).state < sample->below;
}

void ff_game_sample_halve(ff_game_sample *sample) {
    ff_positions *kept = &sample->kept;
    sample->below /= 2;
    size_t count = 0;
    for (size_t i = 0; i < kept->count; i++)
        if (ff_game_sample_has(sample, &kept->rows[i])) kept->rows[count++] = kept->rows[i];
    kept->count = count;
}

void ff_game_sample_offer(ff_game_sample *sample, const ff_position *rows, size_t count) {
    ff_positions *kept = &sample->kept;
    for (size_t i = 0; i < count; i++) {
        if (ff_game_sample_has(sample, &rows[i])) kept->rows[kept->count++] = rows[i];
        while (kept->count == kept->capacity) ff_game_sample_halve(sample);
    }
}
