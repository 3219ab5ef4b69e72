/* The search's constants, by name, so that they can be set and tuned without a rebuild. All are
 * whole numbers. None changes the score of a search without ProbCut, only its cost. */
#pragma once
#include "base/error.h"

/* The table in parameters.c explains each. */
typedef struct {
    int probcut_margin, probcut_careful, probcut_cautious;
    int aspiration_window, aspiration_depth;
    int order_mobility, order_below, order_above;
    int endgame_leap;
} ff_search_parameters;

typedef struct {
    const char *name, *help;
    int standard, low, high; /* the default, and the range with both its ends */
    size_t offset;           /* in ff_search_parameters */
} ff_search_parameter;

extern const ff_search_parameter ff_search_parameter_table[];
extern const int ff_search_parameter_count;

ff_search_parameters ff_search_parameters_default(void);
/* Finds a row of the table. An unknown name is a usage error that lists the known ones. */
FF_CHECKED ff_error *ff_search_parameter_find(const char *name, const ff_search_parameter **out);
int ff_search_parameter_get(const ff_search_parameters *parameters, const ff_search_parameter *row);
/* Reads `value` as typed. A usage error, which changes nothing, if it is out of range. */
FF_CHECKED ff_error *ff_search_parameter_set(ff_search_parameters *parameters, const char *name,
                                             const char *value);
/* The same for "NAME=VALUE". */
FF_CHECKED ff_error *ff_search_parameter_assign(ff_search_parameters *parameters,
                                                const char *assignment);
