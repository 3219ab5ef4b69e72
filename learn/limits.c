#include "learn/limits.h"
#include "learn/window.h"
#include <inttypes.h>
#include <math.h>

/* A round may take a third of the memory and the window the rest. Of the disk, a round may take a
 * quarter, a window half, and a checkpoint's window with the rounds since three quarters. */
enum {
    MEGA = 1 << 20,
    GAME_ROWS = 64, /* more than a round's average, passes included */
    SHARD_ROW = 37,
    SHARD_OVERHEAD = 700 << 10,
    PROGRAM_MEMORY = 64 * MEGA,
    LEAST_ROOM = 8 * MEGA
};

uint64_t ff_shard_bytes(int rounds, uint64_t positions) {
    return (uint64_t)rounds * SHARD_OVERHEAD + positions * SHARD_ROW;
}

static uint64_t parameter_bytes(const ff_weights *weights) {
    return ff_tensors_bytes(&weights->tensors) + weights->source_size;
}

static ff_error *room(const char *flag, uint64_t budget, uint64_t fixed, uint64_t *out) {
    if (budget < fixed + LEAST_ROOM)
        return FF_USAGE("%s is too small for this model; it needs at least %" PRIu64 "M", flag,
                        (fixed + LEAST_ROOM) / MEGA + 1);
    *out = budget - fixed;
    return NULL;
}

ff_error *ff_limits_find(const ff_settings *settings, const ff_model *model, uint64_t state_bytes,
                         const ff_weights *init, ff_limits *out) {
    const ff_tensors tensors = ff_model_tensors(model);
    const uint64_t file = ff_tensors_bytes(&tensors) + MEGA / 4, loaded = ff_weights_memory(model);
    /* A checkpoint, a snapshot and best.h5, with the small files; and each again while written. */
    const uint64_t files = state_bytes + 2 * file + (uint64_t)2 * MEGA + settings->disk / 128;
    out->disk_headroom = files;
    const uint64_t init_bytes = init ? parameter_bytes(init) : 0;
    FF_TRY(room("--disk", settings->disk, 2 * files + init_bytes, &out->disk));
    return room("--memory", settings->memory,
                PROGRAM_MEMORY + state_bytes + 3 * loaded + settings->memory / 16, &out->memory);
}

static uint64_t positions_since(const ff_journal *journal, int round) {
    return ff_journal_last(journal)->positions - journal->rounds[round].positions;
}

static bool window_fits(const ff_limits *limits, const ff_journal *journal,
                        const ff_round_plan *plan) {
    const uint64_t positions =
        positions_since(journal, journal->count - plan->window) + plan->games * GAME_ROWS;
    return positions * sizeof(ff_held_position) <= limits->memory / 3 * 2 &&
           ff_shard_bytes(plan->window + 1, positions) <= limits->disk / 2;
}

void ff_limits_fit(const ff_limits *limits, const ff_journal *journal, ff_round_plan *plan) {
    const double row_bytes = (1 + plan->replay) * (sizeof(ff_position) + sizeof(uint32_t));
    const double rows = fmin((double)limits->memory / 3 / row_bytes,
                             ((double)limits->disk / 4 - SHARD_OVERHEAD) / SHARD_ROW);
    plan->games = (uint64_t)fmax(1, fmin((double)plan->games, rows / GAME_ROWS));
    /* A round that has left the window never comes back. */
    const int held = journal->count ? ff_journal_last(journal)->plan.window + 1 : 0;
    if (plan->window > held) plan->window = held;
    while (plan->window > 0 && !window_fits(limits, journal, plan)) plan->window--;
}

bool ff_limits_need_checkpoint(const ff_limits *limits, const ff_journal *journal, int checkpoint) {
    const int before = checkpoint ? checkpoint - journal->rounds[checkpoint].plan.window - 1 : 0;
    return ff_shard_bytes(journal->count - before, positions_since(journal, before)) >
           limits->disk / 4 * 3;
}
