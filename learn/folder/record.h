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
} ff_run_record;

void ff_run_record_close(ff_run_record *record);

/* Whether the budget is spent. */
bool ff_run_is_finished(const ff_run_record *record);
/* A round's plan, if it has been made or was given; otherwise NULL. */
const ff_round_plan *ff_run_known_plan(const ff_run_record *record, int round);
/* The hash of the weights after a round; after round 0, that of the init weights or 0. */
uint64_t ff_run_weights_hash(const ff_run_record *record, int round);
/* Where the last round's weights belong: best.h5, unless older ones are better. */
ff_path ff_run_last_weights(const ff_run_record *record);
/* Those weights, if that file has them as a run leaves them at its end; otherwise NULL. */
ff_weights *ff_run_open_final_weights(const ff_run_record *record);

/* Writes run.json, model.txt and settings.ini. */
FF_CHECKED ff_error *ff_run_write_definition(const ff_run_record *record);
/* Writes settings.ini, which repeats the run so far with the files beside it. */
FF_CHECKED ff_error *ff_run_write_settings(const ff_run_record *record);
