/* One rating list from saved matches and files of games. docs/rate.md gives its keys. */
#pragma once
#include "base/progress.h"
#include "datasets/reading.h"
#include <jansson.h>

#define FF_LIST_FORMAT "flipforge-ratings"
enum { FF_LIST_VERSION = 1 };

typedef struct {
    const char *const *sources;
    int source_count;
    const char *const *anchors; /* each NAME or NAME=ELO; at most one for a group */
    int anchor_count;
    ff_reading reading;
} ff_list_request;

/* The caller owns `*list`. */
FF_CHECKED ff_error *ff_list_make(const ff_list_request *request, const ff_progress *progress,
                                  json_t **list);
