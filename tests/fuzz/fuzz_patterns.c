/* Pattern sets: as the text in a weights file, and as a user's own file. */
#include "eval/pattern_set.h"
#include "fuzz.h"
#include <string.h>

static void check_set(const ff_pattern_set *set) {
    const ff_board boards[] = {
        FF_START, {0, 0}, {~0ULL, 0}, {0, ~0ULL}, {0x55aa55aaULL, 1ULL << 40}};
    for (size_t i = 0; i < sizeof boards / sizeof boards[0]; i++) {
        uint32_t entries[FF_MAX_LOOKUPS];
        const int count = ff_pattern_set_lookups(set, boards[i], entries);
        for (int k = 0; k < count; k++)
            REQUIRE(entries[k] < set->entries && set->row_of[entries[k]] < set->rows);
    }
}

bool fuzz_input(const char *data, size_t size) {
    ff_pattern_set *set = NULL, *again = NULL;
    if (!succeeds(ff_pattern_set_parse(data, &set)) &&
        !succeeds(ff_pattern_set_open(as_file(data, size), &set)))
        return false;
    check_set(set);
    /* Weights are saved with the normal form, which must give the same set. */
    REQUIRE(succeeds(ff_pattern_set_parse(set->text, &again)));
    REQUIRE(strcmp(set->text, again->text) == 0 && set->entries == again->entries);
    REQUIRE(memcmp(set->squares, again->squares, sizeof set->squares) == 0);
    REQUIRE(memcmp(set->row_of, again->row_of, set->entries * sizeof *set->row_of) == 0);
    ff_pattern_set_free(again);
    ff_pattern_set_free(set);
    return true;
}
