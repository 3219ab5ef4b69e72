/* What `data info` shows of how each file was read. */
#pragma once
#include "datasets/dataset.h"
#include <jansson.h>

/* All zero is empty. */
typedef struct {
    bool all; /* otherwise only a few are kept: the first of each format and columns */
    struct ff_kept_report *items;
    size_t count;
    uint64_t not_kept;
} ff_file_reports;

/* For ff_dataset_options.on_file. */
void ff_file_reports_add(void *reports, const ff_file_report *file);
void ff_file_reports_print(const ff_file_reports *reports);
json_t *ff_file_reports_json(const ff_file_reports *reports);
void ff_file_reports_free(ff_file_reports *reports);
