#include "exchange/model_file.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text/text.h"
#include <string.h>
#include <strings.h>

enum { USUAL_WIDTH = 64 };

static const struct {
    const char *name, *text;
} built_in[] = {
#include "models.inc"
};

static const char *built_in_text(const char *name) {
    for (size_t i = 0; i < FF_COUNT(built_in); i++)
        if (strcasecmp(name, built_in[i].name) == 0) return built_in[i].text;
    return NULL;
}

bool ff_model_is_built_in(const char *name) {
    return built_in_text(name);
}

static ff_error *read_lines(ff_text *file, char text[FF_MAX_MODEL_FILE]) {
    for (size_t used = 0;;) {
        char *line = NULL;
        FF_TRY(ff_text_line(file, &line));
        if (!line) return NULL;
        used += (size_t)snprintf(text + used, FF_MAX_MODEL_FILE - used, "%s\n", line);
        if (used >= FF_MAX_MODEL_FILE)
            return FF_FAIL("%s: a model has at most %d bytes", ff_text_name(file),
                           FF_MAX_MODEL_FILE - 1);
    }
}

static ff_error *read_file(const char *path, ff_model *model) {
    char text[FF_MAX_MODEL_FILE] = "";
    ff_text *file = NULL;
    FF_TRY(ff_text_open(path, &file));
    ff_error *error = read_lines(file, text);
    ff_text_close(file);
    if (error) return error;
    error = ff_model_parse(text, model);
    return error ? FF_WRAP(error, "%s", path) : NULL;
}

ff_error *ff_model_open(const char *name, ff_model *model) {
    const char *text = built_in_text(name);
    if (text) return ff_model_parse(text, model);
    if (ff_path_exists(name)) return read_file(name, model);
    char names[FF_COUNT(built_in) * FF_FEATURE_NAME_SIZE] = "";
    for (size_t i = 0, used = 0; i < FF_COUNT(built_in); i++)
        used += (size_t)snprintf(names + used, sizeof names - used, ", %s", built_in[i].name);
    return FF_USAGE("unknown model '%.200s'; name a file%s", name, names);
}

static bool differ_only_in_names(const ff_feature_list *a, const ff_feature_list *b) {
    for (int i = 0; i < a->count && a->count == b->count; i++) {
        char first[FF_FEATURE_TEXT];
        char second[FF_FEATURE_TEXT];
        if (strcmp(ff_feature_definition(&a->items[i], first),
                   ff_feature_definition(&b->items[i], second)) != 0)
            return false;
    }
    return a->count == b->count;
}

ff_error *ff_model_take_built_in_names(ff_model *model) {
    ff_feature_list own;
    FF_TRY(ff_model_features(model, &own));
    for (size_t i = 0; i < FF_COUNT(built_in); i++) {
        ff_model named;
        ff_feature_list theirs;
        FF_TRY(ff_model_parse(built_in[i].text, &named));
        FF_TRY(ff_model_features(&named, &theirs));
        if (!differ_only_in_names(&own, &theirs)) continue;
        ff_model_take_features(model, &named);
        break;
    }
    return NULL;
}

static ff_error *apply_model(const char *name, ff_model *model) {
    ff_model named;
    FF_TRY(ff_model_open(name, &named));
    ff_model_take_features(model, &named);
    if (named.layers.kind != FF_NO_LAYERS) model->layers = named.layers;
    return NULL;
}

ff_error *ff_model_choose(const ff_model_request *request, const ff_model *parent,
                          const char *fallback, ff_model *model) {
    if (parent)
        *model = *parent;
    else
        FF_TRY(ff_model_open(fallback, model));
    if (request->width && model->layers.kind != FF_NETWORK)
        model->layers = ff_plain_network(USUAL_WIDTH);
    if (request->model) FF_TRY(apply_model(request->model, model));
    model->layers = ff_layers_trained(model->layers);
    if (request->features) {
        ff_model named;
        FF_TRY(ff_model_open(request->features, &named));
        ff_model_take_features(model, &named);
    }
    if (!request->width) return NULL;
    if (model->layers.kind != FF_NETWORK)
        return FF_USAGE("--width is for the network model, and '%s' is linear", request->model);
    model->layers.width = request->width;
    return NULL;
}
