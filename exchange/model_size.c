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
              {.name = "large", .narrowest = 16, .widest = 80},
              {.name = "medium", .narrowest = 16, .widest = 64},
              {.name = "small", .narrowest = 16, .widest = 48},
              {.name = "tiny", .narrowest = 16, .widest = 64}};

ff_error *ff_size_refusal(const char *what, uint64_t needed, uint64_t given) {
    const uint64_t kilobytes = (needed + KILOBYTE - 1) / KILOBYTE;
    if (given >= KILOBYTE)
        return FF_USAGE("%s needs %" PRIu64 "K, and --max-size is %" PRIu64
                        " bytes; raise --max-size",
                        what, kilobytes, given);
    return FF_USAGE("%s needs %" PRIu64 "K, and --max-size is %" PRIu64
                    " bytes; give it a unit, as in %" PRIu64 "%c",
                    what, kilobytes, given, given, given >= kilobytes ? 'K' : 'M');
}

ff_error *ff_model_below(uint64_t flat_bytes, ff_model *model, bool *found) {
    *found = false;
    for (size_t i = 0; i < FF_COUNT(ladder); i++) {
        FF_TRY(ff_model_open(ladder[i].name, model));
        for (int width = ladder[i].widest; width >= ladder[i].narrowest; width -= FF_SIZE_STEP) {
            model->layers.width = width;
            *found = ff_flat_size(model) <= flat_bytes;
            if (*found) return NULL;
        }
    }
    return NULL;
}

ff_error *ff_model_for_size(uint64_t bytes, ff_model *model) {
    bool found = false;
    FF_TRY(ff_model_below(bytes, model, &found));
    if (found) return NULL;
    return ff_size_refusal("the smallest built-in model", ff_flat_size(model), bytes);
}

ff_error *ff_model_check_size(const ff_model *model, uint64_t bytes) {
    if (ff_flat_size(model) <= bytes) return NULL;
    return ff_size_refusal("this model", ff_flat_size(model), bytes);
}
