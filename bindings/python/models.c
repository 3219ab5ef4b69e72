/* Models: their description, and the rows that boards look up. */
#include "base/system/c_locale.h"
#include "binding.h"
#include "exchange/model_file.h"
#include <jansson.h>
#include <stdlib.h>

static json_t *describe_tensor(const ff_tensor *tensor) {
    json_t *shape = json_array();
    for (int axis = 0; axis < tensor->rank; axis++)
        json_array_append_new(shape, json_integer((json_int_t)tensor->shape[axis]));
    return json_pack("{ss so sf sf}", "type", ff_tensor_type_name(tensor->type), "shape", shape,
                     "scale", (double)tensor->scale, "zero", (double)tensor->zero);
}

static json_t *describe_tensors(const ff_model *model) {
    const ff_tensors tensors = ff_model_tensors(model);
    json_t *object = json_object();
    for (int i = 0; i < tensors.count; i++)
        json_object_set_new(object, tensors.items[i].name, describe_tensor(&tensors.items[i]));
    return object;
}

static json_t *describe_heads(const ff_layers *layers) {
    json_t *heads = json_array();
    for (int ply = 0; ply < FF_PLIES; ply++) {
        const int head = layers->kind == FF_NETWORK ? ff_head_of(layers->head_plies, ply) : 0;
        json_array_append_new(heads, json_integer(head));
    }
    return heads;
}

/* The lookups of each group that has any. */
static json_t *describe_groups(const flipforge_py_model *made) {
    json_t *groups = json_array();
    for (int group = 0; made->model.layers.grouped && group < FF_GROUPS; group++) {
        json_auto_t *lookups = json_array();
        for (int k = 0; k < made->set->lookups; k++)
            if (made->set->groups.of_lookup[k] == group)
                json_array_append_new(lookups, json_integer(k));
        if (json_array_size(lookups)) json_array_append(groups, lookups);
    }
    return groups;
}

static json_t *describe_basis(void) {
    int16_t basis[FF_PLIES][FF_BASIS];
    ff_basis(basis);
    json_t *plies = json_array();
    for (int ply = 0; ply < FF_PLIES; ply++) {
        json_t *values = json_array();
        for (int k = 0; k < FF_BASIS; k++)
            json_array_append_new(values, json_real((double)basis[ply][k] / FF_BASIS_ONE));
        json_array_append_new(plies, values);
    }
    return plies;
}

static char *describe(const flipforge_py_model *made) {
    const ff_model *model = &made->model;
    char text[FF_MODEL_TEXT];
    const json_int_t rows =
        model->layers.kind == FF_TABLES ? model->entries : (json_int_t)ff_model_all_rows(model);
    json_auto_t *object = json_pack(
        "{ss si sI so so so so}", "text", ff_model_text(model, text), "lookups", model->lookups,
        "rows", rows, "tensors", describe_tensors(model), "heads", describe_heads(&model->layers),
        "groups", describe_groups(made), "basis", describe_basis());
    return json_dumps(object, JSON_COMPACT);
}

static void find_sharing(flipforge_py_model *made) {
    const ff_feature_list *features = &made->set->features;
    for (int i = 0; i < features->count; i++) {
        const ff_feature *feature = &features->items[i];
        if (feature->rows < feature->size)
            made->sharing_lookups = feature->first_lookup + feature->placements;
    }
    made->spared_rows = made->set->entries - made->set->rows;
}

static ff_error *fill(flipforge_py_model *made) {
    FF_TRY(ff_layers_check(&made->model.layers, true));
    FF_TRY(ff_isa_select_from_environment());
    FF_TRY(ff_feature_set_new(&made->model, &made->set));
    if (made->model.layers.kind != FF_TABLES) find_sharing(made);
    made->description = describe(made);
    return made->description ? NULL : FF_FAIL("the model's text is not UTF-8");
}

static ff_error *new_model(const ff_model *model, flipforge_py_model **out) {
    flipforge_py_model *made = calloc(1, sizeof *made);
    if (!made) return FF_NO_MEMORY();
    made->model = *model;
    ff_error *error = fill(made);
    if (error) flipforge_py_model_free(made);
    *out = error ? NULL : made;
    return error;
}

ff_error *flipforge_py_model_choose(const char *name, const char *features, int width,
                                    flipforge_py_model **out) {
    FF_IN_C_LOCALE;
    ff_model_request request = {.model = name, .features = features};
    char width_text[sizeof "-2147483648"];
    snprintf(width_text, sizeof width_text, "%d", width);
    if (width) FF_TRY(ff_width_parse("width", width_text, &request.width));
    ff_model model;
    FF_TRY(ff_model_choose(&request, NULL, "standard", &model));
    return new_model(&model, out);
}

ff_error *flipforge_py_model_parse(const char *text, flipforge_py_model **out) {
    FF_IN_C_LOCALE;
    ff_model model;
    FF_TRY(ff_model_parse(text, &model));
    return new_model(&model, out);
}

ff_error *flipforge_py_model_of(const ff_weights *weights, flipforge_py_model **out) {
    FF_IN_C_LOCALE;
    return new_model(&weights->model, out);
}

void flipforge_py_model_free(flipforge_py_model *model) {
    ff_feature_set_free(model->set);
    free(model->description);
    free(model);
}

const char *flipforge_py_model_description(const flipforge_py_model *model) {
    return model->description;
}

static void find_entries(const flipforge_py_model *model, ff_board board, uint32_t *entries) {
    ff_feature_set_look_up(model->set, board, entries);
    const uint32_t *row_of = model->set->row_of;
#pragma GCC unroll 8
    for (int k = 0; k < model->sharing_lookups; k++) __builtin_prefetch(&row_of[entries[k]]);
}

static void find_rows(const flipforge_py_model *model, const uint32_t *restrict entries, int ply,
                      int32_t *restrict rows) {
    const uint32_t first = ff_model_first_row(&model->model, ply);
    const uint32_t *row_of = model->set->row_of;
#pragma GCC unroll 8
    for (int k = 0; k < model->sharing_lookups; k++)
        rows[k] = (int32_t)(first + row_of[entries[k]]);
#pragma GCC unroll 4
    for (int k = model->sharing_lookups; k < model->set->lookups; k++)
        rows[k] = (int32_t)(first + entries[k] - model->spared_rows);
}

/* A board's rows are fetched while the next one's entries are found. */
void flipforge_py_look_up(const flipforge_py_model *model, const uint64_t *movers,
                          const uint64_t *opponents, size_t count, int32_t *rows, int64_t *plies) {
    _Alignas(64) uint32_t entries[2][FF_ENTRIES_ROOM];
    const size_t lookups = (size_t)model->set->lookups;
    for (size_t i = 0; i <= count; i++) {
        if (i < count) {
            const ff_board board = {.mover = movers[i], .opponent = opponents[i]};
            find_entries(model, board, entries[i % 2]);
            plies[i] = ff_ply(board);
        }
        if (i) find_rows(model, entries[(i - 1) % 2], (int)plies[i - 1], rows + (i - 1) * lookups);
    }
}
