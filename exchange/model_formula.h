/* The whole formula of some weights (eval/formula.h), which the exports translate. */
#pragma once
#include "eval/formula.h"
#include "eval/weights.h"

/* Its last step gives what ff_evaluate does. Its first tables are the weights' tensors, so they
 * must outlive it. Release it with free(). */
FF_CHECKED ff_error *ff_model_formula(const ff_weights *weights, ff_formula **out);
/* The name of the table that says where the entries of a kind of feature begin. Returns `name`. */
char *ff_offsets_name(int kind, char name[FF_TABLE_NAME_SIZE]);
