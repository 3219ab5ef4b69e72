#include "learn/settings/define.h"
#include "base/memory.h"
#include "exchange/model_file.h"
#include "exchange/model_size.h"
#include "exchange/weights_file.h"
#include "learn/budget.h"

#define USUAL_MEMORY ((uint64_t)2 << 30)

bool ff_trains_as(const ff_model *init, const ff_model *model) {
    ff_model trained = *init;
    trained.layers = ff_layers_trained(trained.layers);
    return ff_model_equal(&trained, model);
}

static ff_error *set_default(ff_settings *settings, ff_setting setting, const char *text) {
    if (settings->given[setting]) return NULL;
    return ff_settings_set(settings, setting, ff_setting_about(setting)->name, text);
}

static ff_error *set_defaults(ff_settings *settings) {
    if (!settings->given[FF_SET_MEMORY]) settings->memory = ff_memory_default(USUAL_MEMORY);
    settings->given[FF_SET_MEMORY] = true;
    if (!settings->given[FF_SET_ROUNDS]) FF_TRY(set_default(settings, FF_SET_MINUTES, "2"));
    FF_TRY(set_default(settings, FF_SET_START, "othello"));
    return set_default(settings, FF_SET_SEED, "1");
}

static ff_error *choose_model(const ff_weights *init, double budget, ff_manifest *manifest) {
    ff_settings *settings = &manifest->settings;
    const ff_model_request request = {
        .model = settings->given[FF_SET_MODEL] ? settings->model : NULL,
        .features = settings->given[FF_SET_FEATURES] ? settings->features : NULL,
        .width = settings->given[FF_SET_WIDTH] ? settings->width : 0};
    const char *usual = ff_schedule_model();
    FF_TRY(ff_model_choose(&request, init ? &init->model : NULL, usual, &manifest->model));
    ff_layers *layers = &manifest->model.layers;
    const bool width_is_open =
        layers->kind == FF_NETWORK && !request.width && !(init && init->network);
    if (width_is_open && !request.model) layers->width = ff_schedule_width(budget, layers->width);
    if (!init) FF_TRY(set_default(settings, FF_SET_MODEL, usual));
    /* The width in a user's file is the file's business, so that a change to it is noticed. */
    if (layers->width && ff_model_is_built_in(settings->model)) {
        settings->width = layers->width;
        settings->given[FF_SET_WIDTH] = true;
    }
    return NULL;
}

/* A model that was named must fit. Any other makes way for the strongest that does. */
static ff_error *fit_size(const ff_settings *asked, const ff_weights *init, ff_manifest *manifest) {
    const bool *given = asked->given;
    ff_error *too_large = ff_model_check_size(&manifest->model, asked->max_size);
    if (given[FF_SET_MODEL] || given[FF_SET_FEATURES] || given[FF_SET_WIDTH]) return too_large;
    if (init && !too_large) return NULL;
    ff_error_free(too_large);
    manifest->settings.given[FF_SET_MODEL] = false;
    manifest->settings.given[FF_SET_WIDTH] = false;
    return ff_model_for_size(asked->max_size, &manifest->model);
}

static bool inherits(const ff_settings *settings, const ff_model *model, const ff_model *init) {
    if (settings->given[FF_SET_INHERIT] && !settings->inherit) return false;
    return ff_can_inherit(model, init);
}

ff_error *ff_define_new_run(const ff_asked *asked, int processors, ff_manifest *out) {
    *out = (ff_manifest){.settings = *asked->settings};
    ff_settings *settings = &out->settings;
    settings->plans = (ff_plans){0};
    settings->given[FF_SET_THREADS] = false;
    settings->given[FF_SET_BLAS] = false;
    settings->given[FF_SET_RELEASE] = false;
    FF_TRY(ff_settings_take_plans(settings, asked->settings));
    FF_TRY(set_defaults(settings));
    const ff_weights *init = asked->init;
    FF_TRY(choose_model(init, ff_budget_processor_seconds(settings, processors), out));
    if (settings->given[FF_SET_MAX_SIZE]) FF_TRY(fit_size(asked->settings, init, out));
    out->warm = init && inherits(settings, &out->model, &init->model);
    out->init_hash = init ? ff_weights_hash(init) : 0;
    out->openings_hash = asked->openings.count ? ff_openings_hash(&asked->openings) : 0;
    snprintf(out->blas, sizeof out->blas, "%s", ff_trainer_blas());
    snprintf(out->release, sizeof out->release, "%s", FF_VERSION);
    return NULL;
}
