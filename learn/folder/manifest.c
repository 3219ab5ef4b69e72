#include "learn/folder/manifest.h"
#include "base/json/json.h"
#include "base/memory.h"
#include "learn/settings/upgrade.h"
#include <string.h>

#define FORMAT "flipforge-run"
enum { VERSION = 3, MAX_BYTES = 256 << 20, HEXADECIMAL = 16 };

void ff_manifest_free(ff_manifest *manifest) {
    ff_settings_free(&manifest->settings);
}

static ff_error *unpack_settings(json_t *object, int version, ff_settings *out) {
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(object, name, value) {
        if (!json_is_string(value)) continue;
        const ff_upgraded_setting today =
            ff_upgrade_setting(version, name, json_string_value(value));
        const ff_setting setting = ff_setting_find(today.name);
        if (setting == FF_SET_COUNT || today.dropped) continue;
        FF_TRY(ff_settings_set(out, setting, name, today.value));
    }
    return NULL;
}

static ff_error *unpack_plans(const json_t *lines, ff_plans *plans) {
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *text = json_string_value(json_array_get(lines, i));
        ff_round_plan plan;
        FF_TRY(ff_plan_parse(text ? text : "", &plan));
        FF_TRY(ff_plans_add(plans, &plan));
    }
    return NULL;
}

/* Version 1 has the features alone, and its layers follow from the settings. */
static ff_error *unpack_model(const char *text, const ff_settings *settings, ff_model *model) {
    FF_TRY(ff_model_parse(text, model));
    if (model->layers.kind != FF_NO_LAYERS) return NULL;
    model->layers = settings->given[FF_SET_WIDTH] ? ff_plain_network(settings->width)
                                                  : (ff_layers){.kind = FF_LINEAR};
    return NULL;
}

static ff_error *unpack(json_t *object, ff_manifest *out) {
    const char *format = "";
    int version = 0;
    if (json_unpack(object, "{ss si}", "format", &format, "version", &version) ||
        strcmp(format, FORMAT) != 0)
        return FF_FAIL("its format is not " FORMAT);
    if (version > VERSION)
        return FF_FAIL("version %d is newer than this program's %d; upgrade flipforge", version,
                       VERSION);
    const char *model = NULL, *init = NULL, *openings = "0", *blas = NULL;
    const char *release = ff_release_of_version(version);
    int warm = 0;
    json_t *settings = NULL, *plans = NULL;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{so ss sb ss s?s ss so s?s}", "settings", &settings,
                       version == 1 ? "pattern_set" : "model", &model, "warm", &warm, "init_hash",
                       &init, "openings_hash", &openings, "blas", &blas, "plans", &plans,
                       "flipforge", &release))
        return FF_FAIL("%s", problem.text);
    out->warm = warm;
    out->init_hash = strtoull(init, NULL, HEXADECIMAL);
    out->openings_hash = strtoull(openings, NULL, HEXADECIMAL);
    snprintf(out->blas, sizeof out->blas, "%s", blas);
    snprintf(out->release, sizeof out->release, "%s", release ? release : FF_VERSION);
    FF_TRY(unpack_settings(settings, version, &out->settings));
    const bool *given = out->settings.given;
    if (!(given[FF_SET_MINUTES] || given[FF_SET_ROUNDS]) || !given[FF_SET_SEED] ||
        (out->warm && !out->init_hash))
        return FF_FAIL("a setting is missing");
    /* An old run goes on with today's schedule. */
    if (version > FF_LAST_OLD_VERSION) FF_TRY(unpack_plans(plans, &out->settings.plans));
    return unpack_model(model, &out->settings, &out->model);
}

ff_error *ff_manifest_read(const char *path, ff_manifest *out) {
    *out = (ff_manifest){0};
    char *text = NULL;
    size_t size = 0;
    FF_TRY(ff_file_read(path, MAX_BYTES, &text, &size));
    json_error_t problem;
    json_auto_t *object = json_loadb(text, size, 0, &problem);
    free(text);
    ff_error *error =
        object ? unpack(object, out) : FF_FAIL("line %d: %s", problem.line, problem.text);
    if (!error) return NULL;
    error->kind = FF_FAILED;
    return FF_WRAP(error, "cannot read '%s'", path);
}

ff_error *ff_manifest_write(const char *path, const ff_manifest *manifest) {
    const ff_plans *plans = &manifest->settings.plans;
    json_t *lines = json_array();
    char line[FF_PLAN_TEXT];
    for (int i = 0; i < plans->count; i++)
        json_array_append_new(lines, json_string(ff_plan_text(&plans->items[i], line)));
    char model[FF_MODEL_TEXT];
    json_auto_t *object = json_pack(
        "{ss si ss so ss sb so so ss so}", "format", FORMAT, "version", VERSION, "flipforge",
        manifest->release, "settings", ff_settings_to_json(&manifest->settings), "model",
        ff_model_text(&manifest->model, model), "warm", manifest->warm, "init_hash",
        ff_hash_to_json(manifest->init_hash), "openings_hash",
        ff_hash_to_json(manifest->openings_hash), "blas", manifest->blas, "plans", lines);
    FF_SCOPED char *text = FF_OWN(json_dumps(object, JSON_INDENT(2)));
    if (!text) return FF_NO_MEMORY();
    const size_t length = strlen(text);
    text[length] = '\n';
    return ff_file_write(path, text, length + 1);
}
