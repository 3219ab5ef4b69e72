#include "exchange/model_size.h"
#include "base/memory.h"
#include "exchange/flat_file.h"
#include "exchange/model_file.h"
#include <inttypes.h>

enum { KILOBYTE = 1024 };

/* From the largest down, each with the widths that it may have. Beyond the widest, the model above
 * it fits, and more features are worth more than more channels. */
static const struct {
    const char *name;
    int narrowest, widest;
} ladder[] = {{.name = "standard", .narrowest = 32, .widest = 64},
              {.name = "large", .narrowest = 16, .widest = 128},
              {.name = "medium", .narrowest = 16, .widest = 64},
              {.name = "small", .narrowest = 16, .widest = 48},
              {.name = "tiny", .narrowest = 16, .widest = 64}};

static uint64_t kilobytes_needed(const ff_model *model) {
    return (ff_flat_size(model) + KILOBYTE - 1) / KILOBYTE;
}

ff_error *ff_model_for_size(uint64_t bytes, ff_model *model) {
    for (size_t i = 0; i < FF_COUNT(ladder); i++) {
        FF_TRY(ff_model_open(ladder[i].name, model));
        for (int width = ladder[i].widest; width >= ladder[i].narrowest; width -= FF_SIZE_STEP) {
            model->layers.width = width;
            if (ff_flat_size(model) <= bytes) return NULL;
        }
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
