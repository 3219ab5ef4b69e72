#include "search/parameters.h"
#include "base/memory.h"
#include "base/number.h"
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 64 }; /* more than any parameter's, so that a name cut short matches none */

#define NAMED(label, field, default_value, least, most, text)                                      \
    {                                                                                              \
        .name = (label), .help = (text), .standard = (default_value), .low = (least),              \
        .high = (most), .offset = offsetof(ff_search_parameters, field)                            \
    }
#define PARAMETER(field, ...) NAMED(#field, field, __VA_ARGS__)

/* Each row: the name, the default, the least and the most, and what it means. */
const ff_search_parameter ff_search_parameter_table[] = {
    /* ProbCut. */
    PARAMETER(probcut_margin, 129, 0, 1000, "ProbCut's midgame margin, in % of a deviation"),
    PARAMETER(probcut_depth, 65, 0, 100, "a probe's depth, in % of the node's"),
    PARAMETER(probcut_gate, 118, 0, 200, "the static lead that a probe needs, in % of its margin"),
    PARAMETER(probcut_tension, 130, 0, 400, "% of the fitted effect of a position's tension"),
    PARAMETER(probcut_volatility, 79, 0, 400,
              "the same for a network's volatility, where it has one"),
    PARAMETER(probcut_skew, 31, -90, 90,
              "% by which midgame margins are wider below the window, and narrower above"),
    PARAMETER(probcut_last_ply, 119, 0, 9999,
              "the static score's margin at depth 1, in % of the usual"),
    PARAMETER(probcut_static, 141, 0, 9999, "the same where a probe is the alternative"),
    PARAMETER(probcut_static_step, 23, 0, 100, "what each ply of that probe adds to it"),
    PARAMETER(probcut_taper, 47, 0, 100,
              "thousandths that each ply, up to 16, takes off a midgame probe's margin at depth 6"),
    /* The rest of a selective midgame search. */
    PARAMETER(static_blend, 45, 0, 90, "the static score's share in a score of depth 1, in %"),
    PARAMETER(static_blend_deeper, 10, 0, 90, "the same at depths 2 and 3"),
    PARAMETER(blend_volatility, 26, 0, 200,
              "what a volatility of 1 takes off the share at depth 1"),
    PARAMETER(challenge_margin, 59, 0, 1024,
              "by how much a move must beat the best so far, in 1/128 disc"),
    /* Searches to the end, from the boldest to the surest. */
    NAMED("endgame_margin_1", endgame_margins[0], 33, 0, 1000,
          "the margin of selective solve 1, in % of a deviation"),
    NAMED("endgame_margin_2", endgame_margins[1], 48, 0, 1000,
          "the margin of selective solve 2, in % of a deviation"),
    NAMED("endgame_margin_3", endgame_margins[2], 66, 0, 1000,
          "the margin of selective solve 3, in % of a deviation"),
    NAMED("endgame_margin_4", endgame_margins[3], 88, 0, 1000,
          "the margin of selective solve 4, in % of a deviation"),
    NAMED("endgame_margin_5", endgame_margins[4], 130, 0, 1000,
          "the margin of selective solve 5, in % of a deviation"),
    NAMED("endgame_margin_6", endgame_margins[5], 200, 0, 1000,
          "the margin of selective solve 6, in % of a deviation"),
    PARAMETER(endgame_probe, 60, 0, 100, "a selective solve's probes, in % of the empties less 4"),
    PARAMETER(endgame_static, 300, 0, 1000, "the static score's margin, in % of the midgame's"),
    PARAMETER(endgame_leap, 10, 4, 14, "a depth nearer the end than this becomes a solve"),
    PARAMETER(guess_depth, 50, 10, 100,
              "the deepest midgame search before a solve, in % of the empties"),
    PARAMETER(pass_empties, 15, 15, 64,
              "the least empties for a selective solve before a surer one"),
    PARAMETER(pass_step, 15, 0, 200, "tenths of an empty more for each further one"),
    PARAMETER(pass_step_limited, 12, 0, 200, "the same under a limit of time or nodes"),
    /* The root. */
    PARAMETER(aspiration_window, 115, 1, 8192, "half the root's first window, in 1/128 disc"),
    PARAMETER(aspiration_depth, 5, 1, 64, "the least depth that has such a window"),
    /* Ordering in the midgame. */
    PARAMETER(order_mobility, 98, 0, 1024, "what a reply costs a move, in 1/128 disc"),
    PARAMETER(order_depth, 4, 2, 64,
              "the least depth at which the evaluator orders moves; one less with ProbCut"),
    PARAMETER(history_limit, 8, 0, 64, "the most discs that one score teaches the history"),
    PARAMETER(history_rate, 33, 0, 64, "how fast the history learns, in 64ths"),
    /* Ordering in searches to the end. */
    PARAMETER(solve_merit, 7, 0, 32, "the weight of a small subtree beside the score"),
    PARAMETER(solve_merit_selective, 3, 0, 32, "the same in a selective solve"),
    PARAMETER(solve_safety, 20, 0, 64, "discs that a sure cut-off is worth beside its score"),
    PARAMETER(solve_unevaluated, 14, 9, 64, "the most empties ordered without the evaluator"),
    PARAMETER(solve_reach, 10, 0, 128, "discs behind the cheapest move within which it is asked"),
    PARAMETER(solve_look, 50, 0, 75, "an ordering search's depth, in % of the empties beyond 14"),
    PARAMETER(solve_look_selective, 35, 0, 75, "the same in a selective solve"),
    PARAMETER(solve_search_reach, 12, 0, 128,
              "discs behind the leading move within which one is made"),
    PARAMETER(order_below, 14, 0, 128, "discs below alpha to which it tells moves apart"),
    PARAMETER(solve_above, 30, 0, 128, "discs above beta to which it does"),
    PARAMETER(solve_trust, 70, 0, 100, "its weight beside the static score, in %"),
    PARAMETER(order_hopeless, 6, 0, 128, "a node this many discs below alpha is ordered cheaply"),
    /* Speed. */
    PARAMETER(solver_empties, 11, 5, 14, "the most empties for the small solver"),
    PARAMETER(solver_selective, 7, 5, 14, "the same in a selective solve"),
    PARAMETER(transposition_depth, 4, 3, 64,
              "the least depth that looks up its children in the table"),
    PARAMETER(prefetch, 1, 0, 1, "1: fetch a position's weights before they are summed"),
    /* The clock. */
    PARAMETER(clock_solved, 17, 0, 40, "empties that are expected to be solved with 1 s left"),
    PARAMETER(clock_most, 300, 100, 1000, "the most time for a move, in % of its share"),
    PARAMETER(clock_settled, 60, 1, 1000,
              "% of the share after which a steady best move is played"),
    PARAMETER(clock_unsettled, 130, 1, 1000, "the same if the best move has lately changed"),
    PARAMETER(clock_forced, 10, 0, 1000, "the same for the only move"),
};
const int ff_search_parameter_count = FF_COUNT(ff_search_parameter_table);

_Static_assert(FF_COUNT(ff_search_parameter_table) * sizeof(int) == sizeof(ff_search_parameters),
               "every parameter has a row");

static int *field_of(ff_search_parameters *parameters, const ff_search_parameter *row) {
    return (int *)((char *)parameters + row->offset);
}

ff_search_parameters ff_search_parameters_default(void) {
    ff_search_parameters parameters = {0};
    for (int i = 0; i < ff_search_parameter_count; i++) {
        const ff_search_parameter *row = &ff_search_parameter_table[i];
        *field_of(&parameters, row) = row->standard;
    }
    return parameters;
}

ff_error *ff_search_parameter_find(const char *name, const ff_search_parameter **out) {
    for (int i = 0; i < ff_search_parameter_count; i++) {
        *out = &ff_search_parameter_table[i];
        if (strcmp(name, (*out)->name) == 0) return NULL;
    }
    return FF_USAGE("the search has no parameter '%.40s'; "
                    "flipforge engine --list-options lists probcut_margin and the others",
                    name);
}

int ff_search_parameter_get(const ff_search_parameters *parameters,
                            const ff_search_parameter *row) {
    return *(const int *)((const char *)parameters + row->offset);
}

ff_error *ff_search_parameter_set(ff_search_parameters *parameters, const char *name,
                                  const char *value) {
    const ff_search_parameter *row = NULL;
    FF_TRY(ff_search_parameter_find(name, &row));
    return ff_parse_int(name, value, row->low, row->high, field_of(parameters, row));
}

ff_error *ff_search_parameter_assign(ff_search_parameters *parameters, const char *assignment) {
    const char *equals = strchr(assignment, '=');
    if (!equals) return FF_USAGE("an option is NAME=VALUE, not '%.40s'", assignment);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    return ff_search_parameter_set(parameters, name, equals + 1);
}
