#include "exchange/model_size.h"
#include "base/memory.h"
#include "exchange/flat_file.h"
#include "exchange/model_file.h"
#include <inttypes.h>

enum { KILOBYTE = 1024 };

/* From the largest down. A model gets the greatest width that fits, from the one in its file up to
 * `widest`: beyond that, the next model's features are worth more than further channels. */
static const struct {
    const char *name;
    int widest;
} ladder[] = {{.name = "network", .widest = 64},
              {.name = "large", .widest = 64},
              {.name = "medium", .widest = 64},
              {.name = "small", .widest = 64},
              {.name = "tiny", .widest = 48}};

static uint64_t kilobytes_needed(const ff_model *model) {
    return (ff_flat_size(model) + KILOBYTE - 1) / KILOBYTE;
}

ff_error *ff_model_for_size(uint64_t bytes, ff_model *model) {
    for (size_t i = 0; i < FF_COUNT(ladder); i++) {
        FF_TRY(ff_model_open(ladder[i].name, model));
        if (ff_flat_size(model) > bytes) continue;
        for (ff_model wider = *model; wider.layers.width < ladder[i].widest;) {
            wider.layers.width += FF_SIZE_STEP;
            if (ff_flat_size(&wider) <= bytes) *model = wider;
        }
        return NULL;
    }
    return FF_USAGE("the smallest built-in model needs %" PRIu64 "K; raise --max-size",
                    kilobytes_needed(model));
}

ff_error *ff_model_check_size(const ff_model *model, uint64_t bytes) {
    if (ff_flat_size(model) <= bytes) return NULL;
    return FF_USAGE("this model needs %" PRIu64 "K, and --max-size is %" PRIu64
                    "K; raise that, or let it choose the model",
                    kilobytes_needed(model), bytes / KILOBYTE);
}
