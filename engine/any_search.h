/* A search as the engine sees it: ours, or one that an author has put behind the protocols. */
#pragma once
#include "search/search.h"

typedef struct {
    void *context;
    /* As ff_search_run. */
    ff_search_result (*run)(void *context, ff_board board, const ff_search_limits *limits);
    /* As ff_search_clear. */
    void (*forget)(void *context);
    /* Sets a parameter from text. A failure changes nothing. */
    ff_error *(*set)(void *context, const char *name, const char *value);
} ff_any_search;

ff_any_search ff_built_in_search(ff_search *search);

static inline ff_search_result ff_any_search_run(const ff_any_search *search, ff_board board,
                                                 const ff_search_limits *limits) {
    return search->run(search->context, board, limits);
}

static inline void ff_any_search_forget(const ff_any_search *search) {
    search->forget(search->context);
}
