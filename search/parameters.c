#include "search/parameters.h"
#include "base/memory.h"
#include "base/number.h"
#include <stdio.h>
#include <string.h>

#define PARAMETER(field, default_value, least, most, text)                                         \
    {                                                                                              \
        .name = #field, .help = (text), .standard = (default_value), .low = (least),               \
        .high = (most), .offset = offsetof(ff_search_parameters, field)                            \
    }

/* Each row: the name, the default, the least and the most, and what it means. */
const ff_search_parameter ff_search_parameter_table[] = {
    PARAMETER(probcut_margin, 120, 0, 1000, "ProbCut's margin, in hundredths of a deviation"),
    PARAMETER(probcut_careful, 180, 0, 1000, "the same in the second selective solve"),
    PARAMETER(probcut_cautious, 260, 0, 1000, "the same in the third"),
    PARAMETER(aspiration_window, 128, 1, 8192, "half the root's first window, in 1/128 disc"),
    PARAMETER(aspiration_depth, 5, 1, 64, "the least depth that has such a window"),
    PARAMETER(order_mobility, 80, 0, 1024, "what a reply costs a midgame move, in 1/128 disc"),
    PARAMETER(order_below, 14, 0, 128, "discs below alpha to which moves are told apart"),
    PARAMETER(order_above, 10, 0, 128, "discs above beta to which moves are told apart"),
    PARAMETER(endgame_leap, 10, 2, 14, "plies before the end at which deepening turns to solving"),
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
    char known[sizeof((ff_error){0}).message] = "";
    for (int i = 0; i < ff_search_parameter_count; i++) {
        *out = &ff_search_parameter_table[i];
        if (strcmp(name, (*out)->name) == 0) return NULL;
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", (*out)->name);
    }
    return FF_USAGE("the search has no parameter '%.40s'; it has %s", name, known);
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
    FF_SCOPED char *name = FF_OWN(strndup(assignment, (size_t)(equals - assignment)));
    if (!name) return FF_NO_MEMORY();
    return ff_search_parameter_set(parameters, name, equals + 1);
}
