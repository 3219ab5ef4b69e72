/* The search's constants, by name, so that they can be set and tuned without a rebuild. All are
 * whole numbers. None changes the score of a search without ProbCut, only its cost. */
#pragma once
#include "base/error.h"

enum { FF_SELECTIVE_SOLVES = 6 };

/* The table in parameters.c explains each. */
typedef struct {
    int probcut_margin, probcut_depth, probcut_gate, probcut_tension, probcut_volatility,
        probcut_skew, probcut_last_ply, probcut_static, probcut_static_step, probcut_taper;
    int static_blend, static_blend_deeper, blend_volatility, challenge_margin;
    int endgame_probe, endgame_static, endgame_leap, guess_depth, pass_empties, pass_step,
        pass_step_limited;
    int endgame_margins[FF_SELECTIVE_SOLVES];
    int aspiration_window, aspiration_depth;
    int order_mobility, order_depth, order_below, order_hopeless, history_limit, history_rate;
    int solve_merit, solve_merit_selective, solve_safety, solve_unevaluated, solve_reach,
        solve_look, solve_look_selective, solve_search_reach, solve_above, solve_trust;
    int solver_empties, solver_selective, transposition_depth, prefetch;
    int clock_solved, clock_most, clock_settled, clock_unsettled, clock_forced;
} ff_search_parameters;

typedef struct {
    const char *name, *help;
    int standard, low, high; /* the default, and the range with both its ends */
    size_t offset;           /* in ff_search_parameters */
} ff_search_parameter;

extern const ff_search_parameter ff_search_parameter_table[];
extern const int ff_search_parameter_count;

ff_search_parameters ff_search_parameters_default(void);
/* Finds a row of the table. An unknown name is a usage error. */
FF_CHECKED ff_error *ff_search_parameter_find(const char *name, const ff_search_parameter **out);
int ff_search_parameter_get(const ff_search_parameters *parameters, const ff_search_parameter *row);
/* Reads `value` as typed. A usage error, which changes nothing, if it is out of range. */
FF_CHECKED ff_error *ff_search_parameter_set(ff_search_parameters *parameters, const char *name,
                                             const char *value);
/* The same for "NAME=VALUE". */
FF_CHECKED ff_error *ff_search_parameter_assign(ff_search_parameters *parameters,
                                                const char *assignment);
