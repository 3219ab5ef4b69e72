/* What a run's folder says about the run: what it is, and what it has done. */
#pragma once
#include "learn/folder/folder.h"
#include "learn/folder/history.h"
#include "learn/folder/manifest.h"

/* All zero is empty. */
typedef struct {
    ff_folder folder;
    ff_manifest manifest;
    ff_history history;
    const ff_progress *progress; /* is told of users' files that are moved out of the way */
} ff_run_record;

void ff_run_record_close(ff_run_record *record);

/* Whether the budget is spent. */
bool ff_run_is_finished(const ff_run_record *record);
/* A round's plan, if it has been made or was given; otherwise NULL. */
const ff_round_plan *ff_run_known_plan(const ff_run_record *record, int round);
/* The hash of the weights after a round; after round 0, that of the init weights or 0. */
uint64_t ff_run_weights_hash(const ff_run_record *record, int round);

typedef struct {
    ff_weights *weights; /* for the caller to free; NULL unless they are the run's */
    int round;           /* the last that had them; -1 unless they are the run's */
} ff_saved_weights;

/* What a file of the folder, such as best.h5, holds. */
ff_saved_weights ff_run_open_saved(const ff_run_record *record, const char *name);

/* Writes run.json, model.txt and settings.ini. */
FF_CHECKED ff_error *ff_run_write_definition(const ff_run_record *record);
/* Writes settings.ini, which repeats the run so far with the files beside it. One that somebody has
 * edited is kept under another name. */
FF_CHECKED ff_error *ff_run_write_settings(const ff_run_record *record);
