#include "engine/any_search.h"

static ff_search_result run_built_in(void *search, ff_board board, const ff_search_limits *limits) {
    return ff_search_run(search, board, limits);
}

static void forget_built_in(void *search) {
    ff_search_clear(search);
}

static ff_error *set_built_in(void *search, const char *name, const char *value) {
    ff_search_parameters parameters = *ff_search_parameters_of(search);
    FF_TRY(ff_search_parameter_set(&parameters, name, value));
    ff_search_set_parameters(search, &parameters);
    return NULL;
}

ff_any_search ff_built_in_search(ff_search *search) {
    return (ff_any_search){
        .context = search, .run = run_built_in, .forget = forget_built_in, .set = set_built_in};
}
