#include "report/results.h"
#include "arena/rating/list.h"
#include "arena/review/review.h"
#include "arena/saved/result.h"
#include "arena/tune/tune.h"
#include "base/memory.h"
#include "report/values.h"
#include "sweep/format.h"
#include <string.h>

typedef struct {
    const char *format;
    int version;
    const char *list; /* the key of what it has to hold some of */
    void (*draw)(FILE *page, const json_t *result);
} result_kind;

static const result_kind kinds[] = {
    {.format = FF_RESULT_FORMAT,
     .version = FF_RESULT_VERSION,
     .list = "pairings",
     .draw = ff_draw_match},
    {.format = FF_LIST_FORMAT, .version = FF_LIST_VERSION, .list = "groups", .draw = ff_draw_list},
    {.format = FF_REVIEW_FORMAT,
     .version = FF_REVIEW_VERSION,
     .list = "players",
     .draw = ff_draw_review},
    {.format = FF_TUNING_FORMAT,
     .version = FF_TUNING_VERSION,
     .list = "parameters",
     .draw = ff_draw_tuning},
    {.format = FF_SWEEP_FORMAT,
     .version = FF_SWEEP_VERSION,
     .list = "settings",
     .draw = ff_draw_sweep},
};

static const result_kind *kind_of(const json_t *result) {
    for (size_t i = 0; i < FF_COUNT(kinds); i++)
        if (strcmp(ff_json_text(result, "format"), kinds[i].format) == 0) return &kinds[i];
    return NULL;
}

ff_error *ff_check_result(const json_t *result) {
    const result_kind *kind = kind_of(result);
    if (!kind || !json_array_size(json_object_get(result, kind->list)))
        return FF_FAIL(
            "it is not the result of a match, list, review, tuning or sweep; name the folder "
            "of one, or of a run");
    if (!json_is_number(json_object_get(result, "version")))
        return FF_FAIL("its version is missing, or is not a number");
    if (ff_json_number(result, "version") <= kind->version) return NULL;
    return FF_FAIL("its version is newer than %d; upgrade flipforge", kind->version);
}

void ff_draw_result(FILE *page, const json_t *result) {
    kind_of(result)->draw(page, result);
}
