#include "learn/manifest.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include "learn/note.h"
#include <string.h>

#define FORMAT "flipforge-run"
enum { VERSION = 1, MAX_BYTES = 256 << 20 };

double ff_settings_budget(const ff_settings *settings, int processors) {
    return settings->given[FF_SET_ROUNDS] ? settings->rounds * FF_NOMINAL_ROUND_SECONDS
                                          : settings->minutes * 60 * processors;
}

void ff_manifest_free(ff_manifest *manifest) {
    ff_settings_free(&manifest->settings);
}

static ff_error *set_default(ff_settings *settings, ff_setting setting, const char *text) {
    if (settings->given[setting]) return NULL;
    return ff_settings_set(settings, setting, ff_setting_about(setting)->name, text);
}

static ff_error *add_plans(ff_plans *plans, const ff_plans *more) {
    while (plans->count < more->count) FF_TRY(ff_plans_add(plans, &more->items[plans->count]));
    return NULL;
}

static ff_error *choose_model(ff_manifest *manifest, const ff_weights *init, double budget) {
    ff_settings *settings = &manifest->settings;
    const ff_model_request request = {
        .model = settings->given[FF_SET_MODEL] ? settings->model : NULL,
        .patterns = settings->given[FF_SET_PATTERNS] ? settings->patterns : NULL,
        .width = settings->given[FF_SET_WIDTH] ? settings->width : 0};
    const char *usual = ff_schedule_model(budget);
    FF_TRY(ff_model_choose(&request, init ? &init->model : NULL, usual, &manifest->model));
    const ff_layers *layers = &manifest->model.layers;
    FF_TRY(set_default(settings, FF_SET_MODEL, init ? ff_layers_family(layers) : usual));
    settings->width = layers->width;
    settings->given[FF_SET_WIDTH] = layers->width;
    manifest->builtin_set = request.patterns && ff_patterns_are_built_in(request.patterns);
    return NULL;
}

ff_error *ff_manifest_new(const ff_settings *asked, const ff_weights *init, int processors,
                          ff_manifest *out) {
    ff_settings *settings = &out->settings;
    *settings = *asked;
    settings->plans = (ff_plans){0};
    settings->given[FF_SET_THREADS] = false;
    FF_TRY(add_plans(&settings->plans, &asked->plans));
    if (!settings->given[FF_SET_ROUNDS]) FF_TRY(set_default(settings, FF_SET_MINUTES, "2"));
    FF_TRY(set_default(settings, FF_SET_START, "othello"));
    FF_TRY(set_default(settings, FF_SET_SEED, "1"));
    FF_TRY(set_default(settings, FF_SET_MEMORY, "2G"));
    FF_TRY(set_default(settings, FF_SET_DISK, "8G"));
    const double budget = ff_settings_budget(settings, processors);
    FF_TRY(choose_model(out, init, budget));
    out->warm = init && ff_can_inherit(&out->model, &init->model);
    out->init_hash = init ? ff_weights_hash(init) : 0;
    snprintf(out->blas, sizeof out->blas, "%s", ff_trainer_blas());
    return NULL;
}

static ff_error *unpack(json_t *object, ff_manifest *out) {
    const char *format = "", *set = NULL, *init = NULL, *blas = NULL;
    int version = 0, builtin = 0, warm = 0;
    json_t *settings = NULL, *plans = NULL;
    if (json_unpack(object, "{ss si}", "format", &format, "version", &version) ||
        strcmp(format, FORMAT) != 0)
        return FF_FAIL("its format is not " FORMAT);
    if (version > VERSION)
        return FF_FAIL("version %d is newer than this program's %d; upgrade flipforge", version,
                       VERSION);
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{so ss sb sb ss ss so}", "settings", &settings,
                       "pattern_set", &set, "builtin_set", &builtin, "warm", &warm, "init_hash",
                       &init, "blas", &blas, "plans", &plans))
        return FF_FAIL("%s", problem.text);
    out->builtin_set = builtin;
    out->warm = warm;
    out->init_hash = strtoull(init, NULL, 16);
    snprintf(out->blas, sizeof out->blas, "%s", blas);
    FF_TRY(ff_settings_from_json(settings, &out->settings));
    const bool *given = out->settings.given;
    if (!(given[FF_SET_MINUTES] || given[FF_SET_ROUNDS]) || !given[FF_SET_MODEL] ||
        !given[FF_SET_SEED] || (out->warm && !out->init_hash))
        return FF_FAIL("a setting is missing");
    for (size_t i = 0; i < json_array_size(plans); i++) {
        const char *text = json_string_value(json_array_get(plans, i));
        ff_round_plan plan;
        FF_TRY(ff_plan_parse(text ? text : "", &plan));
        FF_TRY(ff_plans_add(&out->settings.plans, &plan));
    }
    FF_TRY(ff_model_parse(set, &out->model));
    if (out->model.layers.kind == FF_NO_LAYERS)
        out->model.layers = given[FF_SET_WIDTH] ? ff_plain_network(out->settings.width)
                                                : (ff_layers){.kind = FF_LINEAR};
    return NULL;
}

ff_error *ff_manifest_read(const char *path, ff_manifest *out) {
    char *text = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, MAX_BYTES, &text, &size));
    json_error_t problem;
    json_t *object = json_loadb(text, size, 0, &problem);
    free(text);
    ff_error *error =
        object ? unpack(object, out) : FF_FAIL("line %d: %s", problem.line, problem.text);
    json_decref(object);
    if (!error) return NULL;
    error->kind = FF_FAILED;
    return FF_WRAP(error, "cannot read '%s'", path);
}

ff_error *ff_manifest_write(const char *path, const ff_manifest *manifest) {
    json_t *plans = json_array();
    char line[FF_PLAN_TEXT], model[FF_MODEL_TEXT];
    for (int i = 0; i < manifest->settings.plans.count; i++)
        json_array_append_new(plans,
                              json_string(ff_plan_text(&manifest->settings.plans.items[i], line)));
    json_t *object =
        json_pack("{ss si so ss sb sb so ss so}", "format", FORMAT, "version", VERSION, "settings",
                  ff_settings_to_json(&manifest->settings), "pattern_set",
                  ff_model_text(&manifest->model, model), "builtin_set", manifest->builtin_set,
                  "warm", manifest->warm, "init_hash", ff_hash_to_json(manifest->init_hash), "blas",
                  manifest->blas, "plans", plans);
    char *text = json_dumps(object, JSON_INDENT(2));
    json_decref(object);
    if (!text) return FF_NO_MEMORY();
    const size_t length = strlen(text);
    text[length] = '\n';
    ff_error *error = ff_file_write(path, text, length + 1);
    free(text);
    return error;
}

/* Files count as the same if they hold the same, wherever they lie. */
static ff_error *differs(const ff_manifest *manifest, const ff_settings *asked,
                         const ff_weights *init, ff_setting setting, bool *out) {
    char old[FF_PATH_MAX], new[FF_PATH_MAX];
    *out = strcmp(ff_settings_text(&manifest->settings, setting, old),
                  ff_settings_text(asked, setting, new)) != 0;
    if (setting == FF_SET_INIT && init) *out = ff_weights_hash(init) != manifest->init_hash;
    if (setting != FF_SET_PATTERNS) return NULL;
    ff_model named;
    FF_TRY(ff_patterns_open(asked->patterns, &named));
    *out = strcmp(named.features, manifest->model.features) != 0;
    return NULL;
}

static ff_error *refuse_changes(const ff_manifest *manifest, const ff_settings *asked,
                                const ff_weights *init) {
    char list[800] = "", old[FF_PATH_MAX], new[FF_PATH_MAX];
    for (ff_setting setting = 0; setting < FF_SET_COUNT; setting++) {
        const ff_setting_info *about = ff_setting_about(setting);
        bool changed = false;
        if (about->fixed && asked->given[setting])
            FF_TRY(differs(manifest, asked, init, setting, &changed));
        if (!changed) continue;
        ff_settings_text(&manifest->settings, setting, old);
        ff_settings_text(asked, setting, new);
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s was %.100s and is now %.100s%s",
                 used ? ", " : "", about->name, *old ? old : "not set", new,
                 strcmp(old, new) == 0 ? " with other contents" : "");
    }
    if (!*list) return NULL;
    return FF_USAGE("the settings have changed: %s; give the old ones or none to resume, or name a "
                    "new folder (--init carries the weights over)",
                    list);
}

static ff_error *refuse_other_plans(const ff_plans *kept, const ff_plans *asked,
                                    const ff_journal *journal) {
    for (int i = 0; i < asked->count; i++) {
        const ff_round_plan *old = i < journal->count ? &journal->rounds[i + 1].plan
                                   : i < kept->count  ? &kept->items[i]
                                                      : NULL;
        if (old && !ff_plan_equal(old, &asked->items[i]))
            return FF_USAGE("the settings have changed: the plan of round %d is not this run's; "
                            "name a new folder",
                            i + 1);
    }
    return NULL;
}

ff_error *ff_manifest_resume(ff_manifest *manifest, const ff_settings *asked,
                             const ff_weights *init, const ff_journal *journal,
                             const ff_progress *progress) {
    ff_settings *settings = &manifest->settings;
    FF_TRY(refuse_changes(manifest, asked, init));
    FF_TRY(refuse_other_plans(&settings->plans, &asked->plans, journal));
    FF_TRY(add_plans(&settings->plans, &asked->plans));
    char old[FF_PATH_MAX], new[FF_PATH_MAX];
    for (ff_setting setting = 0; setting < FF_SET_COUNT; setting++) {
        const ff_setting_info *about = ff_setting_about(setting);
        if (about->fixed || setting == FF_SET_THREADS || !asked->given[setting]) continue;
        if (!strcmp(ff_settings_text(settings, setting, old),
                    ff_settings_text(asked, setting, new)))
            continue;
        ff_note(progress, "%s was %s and is now %s", about->name, *old ? old : "not set", new);
        FF_TRY(ff_settings_set(settings, setting, about->name, new));
    }
    if (strcmp(manifest->blas, ff_trainer_blas()) != 0)
        ff_note(progress,
                "the run began with the OpenBLAS kernel %s and goes on with %s, so its weights "
                "may differ from those of an unbroken run",
                manifest->blas, ff_trainer_blas());
    return NULL;
}
