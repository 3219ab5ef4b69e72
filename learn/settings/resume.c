/* Holding a resumed run to its settings. Files count as the same if they hold the same. */
#include "base/json/changes.h"
#include "base/memory.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include "learn/settings/define.h"
#include <string.h>
#include <strings.h>
#include <xxhash.h>

#define REMEDY                                                                                     \
    "give the old ones or none to resume, or name a new folder (--init carries the weights over)"

static uint64_t text_hash(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

static uint64_t model_hash(const ff_model *model) {
    char text[FF_MODEL_TEXT];
    return text_hash(ff_model_text(model, text));
}

/* What --model now stands for. Features and widths that replace its own are compared apart. */
static ff_error *asked_model_hash(const ff_manifest *manifest, const ff_settings *asked,
                                  uint64_t *hash) {
    const ff_settings *saved = &manifest->settings;
    ff_model model = manifest->model;
    const bool same_built_in =
        ff_model_is_built_in(asked->model) && strcasecmp(asked->model, saved->model) == 0;
    if (!same_built_in) {
        ff_model named;
        FF_TRY(ff_model_open(asked->model, &named));
        if (named.layers.kind != FF_NO_LAYERS) model.layers = ff_layers_trained(named.layers);
        const bool width_replaced = asked->given[FF_SET_WIDTH] || saved->given[FF_SET_WIDTH];
        if (width_replaced && model.layers.kind == FF_NETWORK)
            model.layers.width = manifest->model.layers.width;
        if (!asked->given[FF_SET_FEATURES]) ff_model_take_features(&model, &named);
    }
    *hash = model_hash(&model);
    return NULL;
}

typedef struct {
    json_t *saved, *wanted;
} comparison;

static void compare_contents(comparison *both, ff_setting setting, uint64_t saved,
                             uint64_t wanted) {
    const char *key = ff_setting_about(setting)->name;
    const char *old_name = json_string_value(json_object_get(both->saved, key));
    const char *new_name = json_string_value(json_object_get(both->wanted, key));
    json_object_set_new(both->saved, key, ff_file_setting(old_name ? old_name : "", saved));
    json_object_set_new(both->wanted, key, ff_file_setting(new_name, wanted));
}

static ff_error *compare_files(comparison *both, const ff_manifest *manifest,
                               const ff_asked *asked) {
    const ff_settings *settings = asked->settings;
    if (asked->init)
        compare_contents(both, FF_SET_INIT, manifest->init_hash, ff_weights_hash(asked->init));
    if (asked->openings.count)
        compare_contents(both, FF_SET_OPENINGS, manifest->openings_hash,
                         ff_openings_hash(&asked->openings));
    if (settings->given[FF_SET_FEATURES]) {
        ff_model named;
        FF_TRY(ff_model_open(settings->features, &named));
        compare_contents(both, FF_SET_FEATURES, text_hash(manifest->model.features),
                         text_hash(named.features));
    }
    if (!settings->given[FF_SET_MODEL]) return NULL;
    uint64_t hash = 0;
    FF_TRY(asked_model_hash(manifest, settings, &hash));
    compare_contents(both, FF_SET_MODEL, model_hash(&manifest->model), hash);
    return NULL;
}

static ff_error *refuse_changes(const ff_manifest *manifest, const ff_asked *asked) {
    json_auto_t *saved = ff_settings_to_json(&manifest->settings);
    json_auto_t *wanted = ff_settings_to_json(asked->settings);
    if (!saved || !wanted) return FF_NO_MEMORY();
    for (ff_setting setting = 0; setting < FF_SET_COUNT; setting++)
        if (!ff_setting_about(setting)->fixed)
            json_object_del(wanted, ff_setting_about(setting)->name);
    const int width = manifest->model.layers.width;
    if (width) json_object_set_new(saved, "width", json_sprintf("%d", width));
    FF_TRY(compare_files(&(comparison){.saved = saved, .wanted = wanted}, manifest, asked));
    return ff_refuse_changed_settings(saved, wanted, REMEDY);
}

static ff_error *refuse_other_plans(const ff_run_record *record, const ff_settings *asked) {
    for (int round = 1; round <= asked->plans.count; round++) {
        const ff_round_plan *known = ff_run_known_plan(record, round);
        if (!known) break;
        ff_round_plan given = *ff_given_plan(asked, round);
        given.restart |= known->restart; /* a lost checkpoint forces one */
        if (!ff_plan_equal(known, &given))
            return FF_USAGE("the settings have changed: the plan of round %d is not this run's; "
                            "name a new folder",
                            round);
    }
    return NULL;
}

ff_error *ff_define_resumed_run(const ff_asked *asked, const ff_progress *progress,
                                ff_run_record *record) {
    static const ff_setting budgets[] = {FF_SET_MINUTES, FF_SET_ROUNDS, FF_SET_CORES, FF_SET_MEMORY,
                                         FF_SET_DISK};
    ff_settings *settings = &record->manifest.settings;
    FF_TRY(refuse_changes(&record->manifest, asked));
    FF_TRY(refuse_other_plans(record, asked->settings));
    FF_TRY(ff_settings_take_plans(settings, asked->settings));
    for (size_t i = 0; i < FF_COUNT(budgets); i++) {
        const char *name = ff_setting_about(budgets[i])->name;
        char before[FF_PATH_MAX], now[FF_PATH_MAX];
        ff_settings_text(settings, budgets[i], before);
        ff_settings_text(asked->settings, budgets[i], now);
        if (!*now || strcmp(before, now) == 0) continue;
        ff_progress_notef(progress, "%s was %s and is now %s", name, *before ? before : "not set",
                          now);
        FF_TRY(ff_settings_set(settings, budgets[i], name, now));
    }
    return NULL;
}
