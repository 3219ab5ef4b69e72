/* A round may take a third of the memory and a quarter of the disk. */
#include "learn/capacity.h"
#include "base/memory.h"
#include "learn/budget.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    GAME_ROWS = 64, /* more than a round's average, passes included */
    /* In bytes. */
    MEGA = 1 << 20,
    SHARD_ROW = 37,
    SHARD_OVERHEAD = 700 << 10,
    WEIGHTS_OVERHEAD = MEGA / 4,
    SMALL_FILES = 2 * MEGA,
    PROGRAM_MEMORY = 64 * MEGA,
    LEAST_ROOM = 8 * MEGA,
    /* One part in so many of a budget is kept in reserve. */
    MEMORY_RESERVE = 16,
    DISK_RESERVE = 64,
    LOADED_WEIGHTS = 3, /* the latest, a snapshot, and those being saved */
    WEIGHTS_FILES = 3,
    COMPLAINT_SIZE = 256
};

uint64_t ff_shard_bytes(int rounds, uint64_t positions) {
    return (uint64_t)rounds * SHARD_OVERHEAD + positions * SHARD_ROW;
}

typedef struct {
    const char *flag;
    uint64_t budget, fixed, reserve;
} resource;

/* In whole megabytes. The reserve grows with the budget, so it counts here too. */
static uint64_t least_budget(const resource *self) {
    return (self->fixed + LEAST_ROOM) * self->reserve / (self->reserve - 1) / MEGA + 1;
}

static uint64_t room(const resource *self, char complaint[COMPLAINT_SIZE]) {
    const uint64_t taken = self->fixed + self->budget / self->reserve;
    if (self->budget >= taken + LEAST_ROOM) return self->budget - taken;
    const size_t used = strlen(complaint);
    snprintf(complaint + used, COMPLAINT_SIZE - used,
             "%s%s is too small; it needs at least %" PRIu64 "M", used ? ", and " : "", self->flag,
             least_budget(self));
    return 0;
}

ff_error *ff_capacity_find(const ff_manifest *manifest, const ff_weights *init, ff_capacity *out) {
    const ff_settings *settings = &manifest->settings;
    const ff_tensors tensors = ff_model_tensors(&manifest->model);
    const uint64_t trainer = ff_trainer_memory(&manifest->model);
    const uint64_t model = trainer + LOADED_WEIGHTS * ff_weights_memory(&manifest->model);
    /* A checkpoint, a snapshot, best.h5 and last.h5, with the small files; and each again while
     * written. */
    const uint64_t files =
        trainer + WEIGHTS_FILES * (ff_tensors_bytes(&tensors) + WEIGHTS_OVERHEAD) + SMALL_FILES;
    const uint64_t init_file = init ? ff_tensors_bytes(&init->tensors) + init->source_size : 0;
    const resource memory = {.flag = "--memory",
                             .budget = settings->memory,
                             .fixed = PROGRAM_MEMORY + model,
                             .reserve = MEMORY_RESERVE};
    const resource disk = {.flag = "--disk",
                           .budget = ff_budget_disk(settings),
                           .fixed = 2 * files + init_file,
                           .reserve = DISK_RESERVE};
    FF_TRY(ff_memory_check_budget("this run", least_budget(&memory) * MEGA,
                                  "use a smaller model, such as with --width 16"));
    char complaint[COMPLAINT_SIZE] = "";
    out->memory = room(&memory, complaint);
    out->disk = room(&disk, complaint);
    out->disk_headroom = files + disk.budget / DISK_RESERVE / 2;
    out->trainer_bytes = trainer;
    if (!*complaint) return NULL;
    return FF_USAGE("training this model takes %" PRIu64 "M, so %s", model / MEGA + 1, complaint);
}

/* Further trainers may take half of the memory. Returns what they leave. */
static uint64_t fit_shape(const ff_capacity *capacity, ff_round_shape *shape) {
    uint64_t trainers = capacity->memory / 2 / capacity->trainer_bytes;
    if (!trainers) shape->lag = false;
    trainers -= shape->lag; /* for the backup */
    if ((uint64_t)shape->replicas > trainers) shape->replicas = trainers > 1 ? (int)trainers : 0;
    return capacity->memory - (uint64_t)(shape->replicas + shape->lag) * capacity->trainer_bytes;
}

void ff_capacity_fit(const ff_capacity *capacity, ff_round_plan *plan) {
    const uint64_t memory = fit_shape(capacity, &plan->shape);
    const double row_bytes = sizeof(ff_position) + sizeof(uint32_t);
    const double rows = fmin((double)memory / 3 / row_bytes,
                             ((double)capacity->disk / 4 - SHARD_OVERHEAD) / SHARD_ROW);
    plan->games = (uint64_t)fmax(1, fmin((double)plan->games, rows / GAME_ROWS));
}

bool ff_capacity_needs_checkpoint(const ff_capacity *capacity, const ff_history *history,
                                  int checkpoint) {
    uint64_t bytes = 0;
    for (int number = checkpoint + 1; number <= history->count; number++) {
        const ff_round_metrics *round = &history->rounds[number];
        if (!round->plan.shape.discard)
            bytes += ff_shard_bytes(1, round->positions - round[-1].positions);
    }
    return bytes > capacity->disk / 2;
}
