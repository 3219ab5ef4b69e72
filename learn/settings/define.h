/* From the settings that were asked for to the run: a new one, or one that must stay the same. */
#pragma once
#include "learn/folder/record.h"

/* The settings, and the files that they name. */
typedef struct {
    const ff_settings *settings;
    ff_weights *init;     /* NULL unless it is named */
    ff_openings openings; /* empty unless they are named */
} ff_asked;

/* Fills in what was not asked. Free the manifest even after an error. */
FF_CHECKED ff_error *ff_define_new_run(const ff_asked *asked, int processors, ff_manifest *out);
/* Refuses, naming them all, changes to what defines the run. Takes new budgets, with a note. */
FF_CHECKED ff_error *ff_define_resumed_run(const ff_asked *asked, const ff_progress *progress,
                                           ff_run_record *record);

/* Whether weights of `init` are what a run of `model` was asked to make. */
bool ff_trains_as(const ff_model *init, const ff_model *model);
