/* The state after any round follows from an earlier checkpoint, the shards in its window and the
 * plans since. So restoring goes back to a checkpoint that is older than all damage, or to the very
 * beginning, and forward again: training on the shards that are whole, playing the others anew. */
#include "learn/restore.h"
#include "base/memory.h"
#include "exchange/weights_file.h"
#include "learn/sources/stored.h"
#include "train/checkpoint.h"
#include <unistd.h>

enum { NOTE_SIZE = 1536, NO_ROUND = -1 };

typedef struct {
    ff_saver *saver;
    ff_run_record *record;
    ff_learner *learner;
    const ff_progress *progress;
    /* By round. A shard that is neither whole nor damaged was pruned, or never stored. */
    bool *whole, *damaged, *has_checkpoint;
    int last, oldest_shard, begun;
    int loaded; /* the checkpoint that the trainer holds; 0 is the beginning */
    bool met_checkpoint;
    bool drifted; /* the rounds came out otherwise than recorded */
} restoring;

ff_error *ff_restore_start(const ff_run_record *record, const ff_progress *progress,
                           ff_learner *learner) {
    const ff_manifest *manifest = &record->manifest;
    FF_TRY(ff_learner_start(learner, &manifest->model));
    if (!manifest->init_hash) return NULL;
    const ff_path path = ff_folder_file(&record->folder, FF_INIT_FILE);
    ff_learner_play_with(learner, NULL);
    ff_error *error = ff_weights_open(path.text, &learner->weights);
    if (!error && ff_weights_hash(learner->weights) != manifest->init_hash)
        error = FF_FAIL("'%s' holds other weights", path.text);
    if (error) return FF_WRAP(error, "cannot read the run's first weights (give --init again)");
    if (manifest->warm) ff_trainer_inherit(learner->trainer, learner->weights, progress);
    return NULL;
}

ff_error *ff_refuse_newer_checkpoints(const ff_folder *folder) {
    ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    ff_error *error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        const ff_path path = ff_folder_round(folder, files[i].kind, files[i].round);
        if (files[i].kind == FF_CHECKPOINT && ff_checkpoint_is_newer(path.text))
            error = FF_FAIL("'%s' is of a newer version; upgrade flipforge, or move that file away "
                            "to restore the run without it",
                            path.text);
    }
    free(files);
    return error;
}

static void note_error(const restoring *self, ff_error *error, const char *outcome,
                       const char *name) {
    char text[NOTE_SIZE];
    ff_progress_notef(self->progress, "%s; %s%s", ff_error_text(error, text, sizeof text), outcome,
                      name);
    ff_error_free(error);
}

static ff_error *read_checkpoint(restoring *self, int round) {
    const ff_path path = ff_folder_round(&self->record->folder, FF_CHECKPOINT, round);
    self->loaded = NO_ROUND;
    FF_TRY(ff_checkpoint_read(path.text, round, self->learner->trainer));
    self->loaded = round;
    return NULL;
}

/* Each checkpoint is read, needed or not, so that pruning never meets one that cannot be. */
static ff_error *survey_file(restoring *self, const ff_listed_file *file) {
    const ff_path path = ff_folder_round(&self->record->folder, file->kind, file->round);
    if (file->kind == FF_CHECKPOINT) {
        self->met_checkpoint = true;
        ff_error *unreadable = read_checkpoint(self, file->round);
        if (unreadable) {
            char aside[FF_PATH_MAX];
            ff_error *error = ff_folder_set_aside(path.text, aside);
            if (error) ff_error_free(unreadable);
            if (!error) note_error(self, unreadable, "it is kept as ", aside);
            return error;
        }
    }
    if (file->round > self->last) /* of a round that was never finished */
        unlink(path.text);
    else if (file->kind == FF_CHECKPOINT)
        self->has_checkpoint[file->round] = true;
    else if (file->kind == FF_SHARD && file->round < self->oldest_shard)
        self->oldest_shard = file->round;
    return NULL;
}

static ff_error *survey_files(restoring *self) {
    ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(&self->record->folder, &files, &count));
    self->oldest_shard = self->last + 1;
    ff_error *error = NULL;
    for (size_t i = 0; i < count && !error; i++) error = survey_file(self, &files[i]);
    free(files);
    return error;
}

/* When data/ and state/ are gone, the final weights spare playing the whole run again. Given plans
 * are to end in the weights that they always gave, so they cannot take that way. */
static bool take_final_weights(restoring *self) {
    const ff_round_plan *next = ff_run_known_plan(self->record, self->last + 1);
    if (self->met_checkpoint || self->oldest_shard == 1 || (next && !next->restart)) return false;
    ff_weights *weights = ff_run_open_final_weights(self->record);
    if (!weights) return false;
    weights->calibration_count = 0;
    ff_learner_play_with(self->learner, weights);
    self->learner->rounds = self->last;
    self->learner->games = ff_history_last(&self->record->history)->games;
    self->saver->trainer_is_lost = true;
    self->saver->weights.round = self->last;
    return true;
}

/* The oldest shard that is needed to go on from a checkpoint. */
static int first_needed(const restoring *self, int checkpoint) {
    if (self->record->history.rounds[checkpoint].plan.shape.lag) return checkpoint;
    return checkpoint + 1;
}

/* Pruning goes from the oldest on and spares what the newest checkpoint needs. All else must be
 * there, if it was ever stored. */
static ff_error *check_shards(restoring *self) {
    int newest = self->last;
    while (newest > 0 && !self->has_checkpoint[newest]) newest--;
    if (newest && first_needed(self, newest) < self->oldest_shard)
        self->oldest_shard = first_needed(self, newest);
    for (int round = self->oldest_shard; round <= self->last; round++) {
        if (ff_progress_stopped(self->progress)) return FF_STOPPED();
        ff_progress_report(self->progress, "shards checked", round - self->oldest_shard,
                           self->last - self->oldest_shard + 1);
        const ff_path path = ff_folder_round(&self->record->folder, FF_SHARD, round);
        const bool discarded = self->record->history.rounds[round].plan.shape.discard;
        if (discarded && !ff_path_exists(path.text)) continue;
        ff_error *error = ff_stored_round_read(self->record, round, &self->learner->batch);
        self->whole[round] = !error;
        self->damaged[round] = error;
        if (error) note_error(self, error, "the shard is damaged or missing", "");
    }
    return NULL;
}

static bool can_begin_at(const restoring *self, int round) {
    bool usable = self->has_checkpoint[round] && !self->damaged[round];
    for (int i = first_needed(self, round); usable && i <= round; i++) usable = self->whole[i];
    return usable;
}

/* The newest checkpoint that mends all the damage that can be mended; 0 is the beginning. Old
 * shards that the run no longer needs are not worth playing pruned rounds again. */
static int choose_beginning(const restoring *self) {
    int chosen = 0;
    bool must_go_back = true;
    for (int round = self->last; round > 0; round--) {
        if (self->damaged[round]) must_go_back = true;
        if (!must_go_back || !can_begin_at(self, round)) continue;
        chosen = round;
        must_go_back = false;
    }
    return must_go_back && self->oldest_shard == 1 ? 0 : chosen;
}

static ff_error *load_positions(const restoring *self) {
    ff_learner *learner = self->learner;
    const ff_history *history = &self->record->history;
    if (history->rounds[self->begun].plan.shape.lag)
        return ff_stored_round_read(self->record, self->begun, &learner->waiting);
    return NULL;
}

static ff_error *load_beginning(restoring *self) {
    ff_learner *learner = self->learner;
    if (!self->begun) return self->loaded ? ff_restore_start(self->record, NULL, learner) : NULL;
    if (self->loaded != self->begun) FF_TRY(read_checkpoint(self, self->begun));
    learner->rounds = self->begun;
    learner->games = self->record->history.rounds[self->begun].games;
    ff_learner_play_with(learner, NULL);
    FF_TRY(ff_learner_publish(learner));
    for (int round = 1; round < self->begun; round++) {
        if (!self->damaged[round]) continue;
        const ff_path path = ff_folder_round(&self->record->folder, FF_SHARD, round);
        ff_progress_notef(self->progress, "'%s' is too old to make again, and no longer needed",
                          path.text);
        unlink(path.text);
    }
    return load_positions(self);
}

static void compare(restoring *self, int round, uint64_t *recorded, uint64_t hash) {
    if (*recorded != hash && !self->drifted)
        ff_progress_notef(self->progress,
                          "round %d came out otherwise than before, as it may with another version "
                          "of flipforge or OpenBLAS; going on from the new result",
                          round);
    self->drifted |= *recorded != hash;
    *recorded = hash;
}

static ff_error *repeat_plan(void *context, ff_round *round, bool *done) {
    const restoring *self = context;
    *done = round->number > self->last;
    if (*done) return NULL;
    if (ff_progress_stopped(self->progress)) return FF_STOPPED();
    ff_progress_report(self->progress, "rounds restored", round->number - self->begun - 1,
                       self->last - self->begun);
    round->plan = self->record->history.rounds[round->number].plan;
    return NULL;
}

static ff_error *mend_shard(void *context, ff_round *round) {
    restoring *self = context;
    if (!self->damaged[round->number]) return NULL;
    ff_round_metrics *recorded = &self->record->history.rounds[round->number];
    uint64_t hash = 0;
    FF_TRY(ff_save_shard(self->saver, recorded, self->learner->batch.rows, round->fresh, &hash));
    compare(self, round->number, &recorded->data_hash, hash);
    self->damaged[round->number] = false;
    self->whole[round->number] = true;
    ff_progress_notef(self->progress, "made '%s' again",
                      ff_folder_round(&self->record->folder, FF_SHARD, round->number).text);
    return NULL;
}

static ff_error *check_weights(void *context, ff_round *round) {
    restoring *self = context;
    ff_history *history = &self->record->history;
    compare(self, round->number, &history->rounds[round->number].weights_hash,
            ff_weights_hash(self->learner->weights));
    if (round->number != ff_history_snapshot(history)) return NULL;
    return ff_save_snapshot(self->saver, round->number);
}

static ff_error *repeat_rounds(restoring *self, const ff_game_rules *rules) {
    if (self->begun == self->last) return NULL;
    ff_progress_notef(self->progress, "restoring rounds %d to %d", self->begun + 1, self->last);
    ff_game_rules quiet = *rules;
    quiet.progress = &(ff_progress){.stop = rules->progress->stop};
    ff_stored_rounds stored = {
        .record = self->record, .whole = self->whole, .otherwise = ff_selfplay_source(&quiet)};
    const ff_source source = ff_stored_source(&stored);
    const ff_loop_hooks hooks = {
        .plan = repeat_plan, .filled = mend_shard, .trained = check_weights, .context = self};
    return ff_loop(self->learner, &source, &hooks);
}

static ff_error *restore(restoring *self, const ff_game_rules *rules) {
    FF_TRY(survey_files(self));
    if (self->last && take_final_weights(self)) return NULL;
    FF_TRY(check_shards(self));
    self->begun = choose_beginning(self);
    FF_TRY(load_beginning(self));
    FF_TRY(repeat_rounds(self, rules));
    self->saver->checkpoint.round = self->begun;
    /* A later checkpoint serves again, now that its shards are whole, unless the past has changed.
     */
    for (int round = self->begun + 1; round <= self->last; round++) {
        if (self->drifted)
            unlink(ff_folder_round(&self->record->folder, FF_CHECKPOINT, round).text);
        else if (can_begin_at(self, round))
            self->saver->checkpoint.round = round;
    }
    return self->drifted ? ff_history_rewrite(&self->record->history) : NULL;
}

ff_error *ff_restore(ff_saver *saver, const ff_game_rules *rules, const ff_progress *progress) {
    const size_t rounds = (size_t)saver->record->history.count + 1;
    FF_SCOPED bool *whole = FF_OWN(calloc(rounds, sizeof(bool)));
    FF_SCOPED bool *damaged = FF_OWN(calloc(rounds, sizeof(bool)));
    FF_SCOPED bool *has_checkpoint = FF_OWN(calloc(rounds, sizeof(bool)));
    if (!whole || !damaged || !has_checkpoint) return FF_NO_MEMORY();
    restoring self = {.saver = saver,
                      .record = saver->record,
                      .learner = saver->learner,
                      .progress = progress,
                      .whole = whole,
                      .damaged = damaged,
                      .has_checkpoint = has_checkpoint,
                      .last = saver->record->history.count};
    saver->trainer_is_lost = false;
    return restore(&self, rules);
}
