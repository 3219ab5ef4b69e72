/* `weights model` and `weights kinds`: what someone who writes a model file needs to see. */
#include "cli/options.h"
#include "cli/output.h"
#include "cli/weights.h"
#include "exchange/flat_file.h"
#include "exchange/model_file.h"
#include "exchange/weights_file.h"
#include <inttypes.h>

enum { KILOBYTE = 1024 };

static ff_error *model_of_weights(const char *path, ff_model *model) {
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(path, &weights));
    *model = weights->model;
    ff_weights_free(weights);
    return NULL;
}

/* As everywhere, a built-in name is never taken for a model file's. */
static ff_error *model_of(const char *name, ff_model *model) {
    char path[FF_PATH_MAX];
    ff_error *absent = ff_weights_locate(name, path);
    if (!absent && ff_looks_like_weights(path)) return model_of_weights(path, model);
    if (absent && !ff_model_is_built_in(name))
        return FF_WRAP(absent, "'%s' is neither a model nor weights", name);
    ff_error_free(absent);
    return ff_model_open(ff_model_is_built_in(name) ? name : path, model);
}

static bool has_layers(const ff_model *model) {
    return model->layers.kind != FF_NO_LAYERS;
}

static int incremental_lookups(const ff_feature_list *list) {
    int count = 0;
    for (int i = 0; i < list->count; i++)
        count += list->items[i].incremental ? list->items[i].placements : 0;
    return count;
}

static void print_json(const ff_model *model, const ff_feature_list *list) {
    char text[FF_MODEL_TEXT];
    json_t *object =
        json_pack("{so? si si sI sI}", "model_text", json_string(ff_model_text(model, text)),
                  "lookups", model->lookups, "incremental_lookups", incremental_lookups(list),
                  "entries", (json_int_t)model->entries, "rows", (json_int_t)model->rows);
    if (has_layers(model)) {
        const ff_tensors tensors = ff_model_tensors(model);
        json_object_update_new(object, json_pack("{sI sI sI so}", "parameters",
                                                 (json_int_t)ff_tensors_values(&tensors), "bytes",
                                                 (json_int_t)ff_flat_size(model), "memory",
                                                 (json_int_t)ff_weights_memory(model), "tensors",
                                                 ff_tensors_to_json(&tensors)));
    }
    ff_print_json(object);
}

/* The figures go to stderr, so that stdout is a model file with nothing in it to grow stale. */
static void print_text(const ff_model *model, const ff_feature_list *list) {
    char text[FF_MODEL_TEXT];
    fputs(ff_model_text(model, text), stdout);
    fflush(stdout);
    fprintf(stderr, "# %d lookups, of which %d are updated move by move, in %" PRIu32 " rows\n",
            model->lookups, incremental_lookups(list), model->rows);
    if (!has_layers(model)) {
        fputs("# It has no layers, so its size depends on those that it is trained with\n", stderr);
        return;
    }
    const ff_tensors tensors = ff_model_tensors(model);
    fprintf(stderr,
            "# size: %" PRIu64 " parameters, %" PRIu64 "K as a flat file, about %.1fM in memory\n",
            ff_tensors_values(&tensors), (ff_flat_size(model) + KILOBYTE - 1) / KILOBYTE,
            (double)ff_weights_memory(model) / FF_MEGABYTE);
}

ff_error *ff_cli_weights_model(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "weights model W|NAME|FILE",
        .about = "Prints the model of some weights, a built-in model or a model file, which it\n"
                 "checks, as a file for --model. Its size and lookups go to stderr.",
        .example = "flipforge weights model default > mine.txt",
        .min_arguments = 1,
        .max_arguments = 1};
    bool json = false;
    const ff_option options[] = {FF_JSON_OPTION(&json), {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    ff_model model = {0};
    FF_TRY(model_of(arguments.items[0], &model));
    ff_feature_list list;
    FF_TRY(ff_model_features(&model, &list));
    if (json)
        print_json(&model, &list);
    else
        print_text(&model, &list);
    return NULL;
}

static void print_kind(const char *part, const char *word, const char *about, const char *example,
                       bool json) {
    if (json)
        ff_print_json(json_pack("{ss ss ss ss}", "part", part, "word", word, "about", about,
                                "example", example));
    else
        printf("%-8s %-19s %s\n", part, word, about);
}

ff_error *ff_cli_weights_kinds(int argc, const char **argv) {
    static const ff_usage usage = {
        .usage = "weights kinds",
        .about = "Lists the kinds of feature and layer that a model file may have.",
        .example = "flipforge weights kinds"};
    bool json = false;
    const ff_option options[] = {FF_JSON_OPTION(&json), {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    for (int number = 0; number < FF_KIND_COUNT; number++) {
        const ff_feature_kind *kind = ff_kind_at(number);
        char line[FF_FEATURE_TEXT];
        if (kind->parse)
            snprintf(line, sizeof line, "example: %s %s", kind->word, kind->example);
        else
            snprintf(line, sizeof line, "%s", kind->word);
        print_kind("feature", kind->word, kind->about, line, json);
    }
    for (int number = 0; number < FF_LAYER_WORDS; number++) {
        const ff_layer_word layer = ff_layer_word_at(number);
        print_kind("layer", layer.word, layer.about, layer.example, json);
    }
    return NULL;
}
