#include "train/lineage.h"
#include "base/memory.h"
#include "train/trainer.h"

enum { DIGITS = 10 };

/* For the caller to free; NULL without memory. */
static char *text_of(const ff_lineage *lineage) {
    json_auto_t *object =
        json_pack("{ss ss so? so so sf ss so* so*}", "command", lineage->command, "version",
                  FF_VERSION, "parent", lineage->parent ? ff_hash_to_json(lineage->parent) : NULL,
                  "data", lineage->data, "settings", lineage->settings, "cpu_seconds",
                  lineage->cpu_seconds, "blas", ff_trainer_blas(), "best_epoch",
                  lineage->best_epoch ? json_integer(lineage->best_epoch) : NULL, "unfinished",
                  lineage->unfinished ? json_true() : NULL);
    return json_dumps(object, JSON_REAL_PRECISION(DIGITS));
}

ff_error *ff_lineage_record(ff_weights *weights, const ff_lineage *lineage) {
    free(weights->lineage);
    weights->lineage = text_of(lineage);
    return weights->lineage ? NULL : FF_NO_MEMORY();
}

static bool agree_on(const json_t *found, const json_t *wanted, const char *key) {
    return json_equal(json_object_get(found, key), json_object_get(wanted, key));
}

static bool agree_within(const json_t *found, const json_t *wanted, const char *part) {
    json_t *wanted_part = json_object_get(wanted, part);
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(wanted_part, key, value) {
        if (!json_equal(value, json_object_get(json_object_get(found, part), key))) return false;
    }
    return true;
}

bool ff_lineage_matches(const ff_weights *weights, const ff_lineage *lineage) {
    FF_SCOPED char *text = FF_OWN(text_of(lineage)); /* so that both are rounded alike */
    if (!text || !weights->lineage) return false;
    json_auto_t *wanted = json_loads(text, 0, NULL);
    json_auto_t *found = json_loads(weights->lineage, 0, NULL);
    if (lineage->unfinished && !agree_on(found, wanted, "unfinished")) return false;
    return agree_on(found, wanted, "command") && agree_on(found, wanted, "parent") &&
           agree_within(found, wanted, "data") && agree_within(found, wanted, "settings");
}
