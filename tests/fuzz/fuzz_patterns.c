/* Models: as the text in a weights file, and as a user's own file. */
#include "eval/feature_set.h"
#include "exchange/model_file.h"
#include "fuzz.h"

enum { QUICK_ENTRIES = 200000 }; /* larger tables would take all of the fuzzer's time */

static void check_lookups(const ff_model *model) {
    ff_feature_set *set = NULL;
    REQUIRE(succeeds(ff_feature_set_new(model, &set)));
    const ff_board boards[] = {
        FF_START, {0, 0}, {~0ULL, 0}, {0, ~0ULL}, {0x55aa55aaULL, 1ULL << 40}};
    for (size_t i = 0; i < sizeof boards / sizeof boards[0]; i++) {
        uint32_t entries[FF_ENTRIES_ROOM];
        ff_feature_set_look_up(set, boards[i], entries);
        for (int k = 0; k < set->lookups; k++)
            REQUIRE(entries[k] < set->entries && set->row_of[entries[k]] < set->rows);
    }
    ff_feature_set_free(set);
}

bool fuzz_input(const char *data, size_t size) {
    ff_model model;
    ff_model again;
    if (!succeeds(ff_model_parse(data, &model)) &&
        !succeeds(ff_model_open(as_file(data, size), &model)))
        return false;
    if (model.entries < QUICK_ENTRIES) check_lookups(&model);
    /* Weights are saved with the normal form, which must give the same model. */
    char text[FF_MODEL_TEXT];
    REQUIRE(succeeds(ff_model_parse(ff_model_text(&model, text), &again)));
    REQUIRE(ff_model_equal(&model, &again));
    REQUIRE(model.entries == again.entries && model.rows == again.rows);
    return true;
}
