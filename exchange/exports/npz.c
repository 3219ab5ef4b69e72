/* The weights' tensors, their model's text, and its formula with the tables that it needs.
 * examples/score_npz.py runs the formula. */
#include "exchange/npz.h"
#include "base/memory.h"
#include "exchange/exports/portable.h"
#include "exchange/model_formula.h"
#include <inttypes.h>

static const char *const operation_names[FF_OP_COUNT] = {[FF_OP_MOVER] = "mover",
                                                         [FF_OP_OPPONENT] = "opponent",
                                                         [FF_OP_SQUARES] = "squares",
                                                         [FF_OP_AND] = "and",
                                                         [FF_OP_OR] = "or",
                                                         [FF_OP_NOT] = "not",
                                                         [FF_OP_MOVE] = "move",
                                                         [FF_OP_AT_LEAST] = "at_least",
                                                         [FF_OP_BITS] = "bits",
                                                         [FF_OP_NUMBER] = "number",
                                                         [FF_OP_ADD] = "add",
                                                         [FF_OP_MULTIPLY] = "multiply",
                                                         [FF_OP_SHIFT] = "shift",
                                                         [FF_OP_MIN] = "min",
                                                         [FF_OP_MAX] = "max",
                                                         [FF_OP_WRAP] = "wrap",
                                                         [FF_OP_SUM] = "sum",
                                                         [FF_OP_JOIN] = "join",
                                                         [FF_OP_COLUMN] = "column",
                                                         [FF_OP_TAKE] = "take",
                                                         [FF_OP_SUM_ROWS] = "sum_rows",
                                                         [FF_OP_DOT] = "dot"};

/* A line for each step: its operation, length, number, table and inputs. */
static void add_steps(ff_zip zip, const ff_formula *formula) {
    ff_bytes text = {0};
    for (const ff_step *step = formula->steps; step < formula->steps + formula->step_count;
         step++) {
        ff_bytes_print(&text, "%s %d %" PRId64 " %s", operation_names[step->operation],
                       step->length, step->number, step->table ? step->table->name : "-");
        for (int i = 0; i < 2 && step->inputs[i] != FF_NO_INPUT; i++)
            ff_bytes_print(&text, " %d", step->inputs[i]);
        ff_bytes_add_text(&text, "\n");
    }
    ff_bytes_add(&text, "", 1);
    zip.out->failed |= text.failed;
    if (!text.failed) ff_npz_add_text(zip, "formula", (const char *)text.data);
    free(text.data);
}

/* With these, a reader scores a linear model by one sum. */
static void add_expanded_tables(ff_zip zip, const ff_weights *weights) {
    ff_npz_add_tensor(zip, &(ff_tensor){.name = "tables",
                                        .type = FF_INT16,
                                        .rank = 2,
                                        .shape = {FF_PLIES, weights->set->entries},
                                        .data = weights->tables});
    char checksum[FF_NPZ_CHECKSUM_SIZE];
    ff_npz_add_text(zip, "tables_checksum", ff_npz_tables_checksum(weights, checksum));
}

/* A model may have no patterns, but a reader may count on these arrays. */
static void add_no_patterns(ff_zip zip) {
    ff_npz_add_tensor(
        zip, &(ff_tensor){
                 .name = "place_values", .type = FF_INT32, .rank = 2, .shape = {FF_SQUARES, 0}});
    ff_npz_add_tensor(zip, &(ff_tensor){.name = "offsets", .type = FF_INT32, .rank = 1});
}

ff_error *ff_export_npz(const ff_weights *weights, ff_export_settings *settings, ff_bytes *out) {
    (void)settings;
    FF_SCOPED ff_formula *formula = NULL;
    FF_TRY(ff_model_formula(weights, &formula));
    const ff_layers *layers = &weights->model.layers;
    char text[FF_MODEL_TEXT];
    const ff_zip zip = ff_zip_begin(out);
    ff_npz_add_text(zip, "format", FF_NPZ_FORMAT);
    ff_npz_add_number(zip, "version", FF_NPZ_VERSION);
    ff_npz_add_text(zip, "model", ff_layers_family(layers));
    ff_npz_add_text(zip, "model_text", ff_model_text(&weights->model, text));
    ff_npz_add_text(zip, "scoring", ff_scoring_name(weights->scoring));
    if (layers->head_plies) ff_npz_add_number(zip, "head_plies", layers->head_plies);
    add_steps(zip, formula);
    for (int t = 0; t < formula->table_count; t++) ff_npz_add_tensor(zip, &formula->tables[t]);
    if (!ff_feature_set_find(weights->set, FF_KIND_pattern)) add_no_patterns(zip);
    if (layers->kind == FF_LINEAR) add_expanded_tables(zip, weights);
    ff_zip_finish(zip);
    return NULL;
}
