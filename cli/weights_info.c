#include "base/json/json.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/weights.h"
#include "exchange/weights_file.h"
#include <sys/stat.h>

enum { SHAPE_TEXT = 80, LINEAGE_INDENT = 2, LINEAGE_DIGITS = 10 };

/* A new object, or NULL. */
static json_t *lineage_of(const ff_weights *weights) {
    return weights->lineage ? json_loads(weights->lineage, 0, NULL) : NULL;
}

json_t *ff_tensors_to_json(const ff_tensors *tensors) {
    json_t *list = json_array();
    for (int i = 0; i < tensors->count; i++) {
        const ff_tensor *tensor = &tensors->items[i];
        json_t *shape = json_array();
        for (int axis = 0; axis < tensor->rank; axis++)
            json_array_append_new(shape, json_integer((json_int_t)tensor->shape[axis]));
        json_array_append_new(list,
                              json_pack("{ss ss so sf sf sI}", "name", tensor->name, "type",
                                        ff_tensor_type_name(tensor->type), "shape", shape, "scale",
                                        (double)tensor->scale, "zero", (double)tensor->zero,
                                        "bytes", (json_int_t)ff_tensor_bytes(tensor)));
    }
    return list;
}

static void print_json(const ff_weights *weights, uint64_t file_bytes) {
    char text[FF_MODEL_TEXT];
    json_t *object = json_pack(
        "{ss sI so ss sb sI}", "model", ff_layers_family(&weights->model.layers), "bytes",
        (json_int_t)file_bytes, "hash", ff_hash_to_json(ff_weights_hash(weights)), "scoring",
        ff_scoring_name(weights->scoring), "calibrated", weights->calibration_count > 0,
        "parameters", (json_int_t)ff_tensors_values(&weights->tensors));
    json_object_update_new(object, json_pack("{so? so so?}", "model_text",
                                             json_string(ff_model_text(&weights->model, text)),
                                             "tensors", ff_tensors_to_json(&weights->tensors),
                                             "lineage", lineage_of(weights)));
    ff_print_json(object);
}

static void print_tensors(const ff_tensors *tensors) {
    printf("%-14s %-6s %-18s %8s %12s\n", "tensor", "type", "shape", "scale", "bytes");
    for (int i = 0; i < tensors->count; i++) {
        const ff_tensor *tensor = &tensors->items[i];
        char shape[SHAPE_TEXT] = "";
        size_t used = 0;
        for (int axis = 0; axis < tensor->rank; axis++)
            used += (size_t)snprintf(shape + used, sizeof shape - used, "%s%" PRIu64,
                                     axis ? " x " : "", tensor->shape[axis]);
        printf("%-14s %-6s %-18s %8.0f %12zu\n", tensor->name, ff_tensor_type_name(tensor->type),
               shape, tensor->scale, ff_tensor_bytes(tensor));
    }
}

static void print_lineage(const ff_weights *weights) {
    json_t *lineage = lineage_of(weights);
    if (!lineage) {
        puts("No lineage is recorded.");
        return;
    }
    fputs("Lineage: ", stdout);
    json_dumpf(lineage, stdout, JSON_INDENT(LINEAGE_INDENT) | JSON_REAL_PRECISION(LINEAGE_DIGITS));
    putchar('\n');
    json_decref(lineage);
}

static void print_text(const ff_weights *weights, const char *path, uint64_t file_bytes) {
    const ff_model *model = &weights->model;
    printf("file         %s\n", path);
    printf("size         %" PRIu64 " bytes, and about %.0fM in memory\n", file_bytes,
           (double)ff_weights_memory(model) / FF_MEGABYTE);
    printf("hash         %016" PRIx64 "\n", ff_weights_hash(weights));
    printf("model        %s, with %d lookups and %" PRIu64 " parameters\n",
           ff_layers_family(&model->layers), model->lookups, ff_tensors_values(&weights->tensors));
    printf("scoring      %s\n", ff_scoring_name(weights->scoring));
    printf("calibrated   %s\n\n", weights->calibration_count ? "yes" : "no");
    char text[FF_MODEL_TEXT];
    puts(ff_model_text(model, text));
    print_tensors(&weights->tensors);
    putchar('\n');
    print_lineage(weights);
}

ff_error *ff_cli_weights_info(int argc, const char **argv) {
    static const ff_usage usage = {.usage = "weights info W",
                                   .about =
                                       "Shows the size, hash, model, tensors and lineage of W.",
                                   .example = "flipforge weights info runs/first",
                                   .min_arguments = 1,
                                   .max_arguments = 1};
    bool json = false;
    const ff_option options[] = {FF_JSON_OPTION(&json), {0}};
    ff_texts arguments;
    FF_TRY(ff_options_parse(argc, argv, &usage, options, &arguments));
    char path[FF_PATH_MAX];
    FF_TRY(ff_weights_locate(arguments.items[0], path));
    struct stat file;
    if (stat(path, &file) != 0) return FF_ERRNO("cannot open '%s'", path);
    ff_weights *weights = NULL;
    FF_TRY(ff_weights_open(path, &weights));
    if (json)
        print_json(weights, (uint64_t)file.st_size);
    else
        print_text(weights, path, (uint64_t)file.st_size);
    ff_weights_free(weights);
    return NULL;
}
