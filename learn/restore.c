/* A run goes on from its checkpoint. The rounds that were finished after that are trained again
 * from their shards, as far as those are there, which is quicker than making new ones. */
#include "learn/restore.h"
#include "base/memory.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include "learn/loop.h"
#include "train/checkpoint.h"
#include <unistd.h>

enum { NOTE_SIZE = 1536 };

typedef struct {
    ff_saver *saver;
    ff_run_record *record;
    ff_learner *learner;
    const ff_progress *progress;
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

/* Replaces `out` by a round's positions. Fails unless they are the ones that the run recorded. */
static ff_error *read_shard(const ff_run_record *record, int round, ff_positions *out) {
    const ff_path path = ff_folder_round(&record->folder, FF_SHARD, round);
    uint64_t hash = 0;
    out->count = 0;
    FF_TRY(ff_shard_read(path.text, out, &hash));
    if (round > record->history.count || hash == record->history.rounds[round].data_hash)
        return NULL;
    return FF_FAIL("'%s' holds other games than this run played", path.text);
}

static ff_error *check_shard(const ff_run_record *record, int round, ff_positions *room,
                             const ff_progress *progress) {
    ff_error *error = read_shard(record, round, room);
    if (!error && round == record->history.count + 1) /* of the round that a kill cut short */
        unlink(ff_folder_round(&record->folder, FF_SHARD, round).text);
    if (!error) return NULL;
    char cause[NOTE_SIZE];
    ff_error_text(error, cause, sizeof cause);
    ff_error_free(error);
    ff_path aside;
    FF_TRY(ff_folder_set_aside(&record->folder, FF_SHARD, round, &aside));
    ff_progress_notef(progress, "%s; the damaged shard is set aside as '%s'", cause, aside.text);
    return NULL;
}

ff_error *ff_check_shards(const ff_run_record *record, const ff_progress *progress) {
    FF_SCOPED ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(&record->folder, FF_SHARD, &files, &count));
    ff_positions room = {0};
    ff_error *error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        ff_progress_report(progress, "shards checked", (double)i, (double)count);
        error = ff_progress_stopped(progress)
                    ? FF_STOPPED()
                    : check_shard(record, files[i].round, &room, progress);
    }
    free(room.rows);
    return error;
}

static bool has_shard(const restoring *self, int round) {
    return round <= self->record->history.count &&
           ff_path_exists(ff_folder_round(&self->record->folder, FF_SHARD, round).text);
}

/* The last round that the shards lead to from this one. */
static int reach_from(const restoring *self, int round) {
    while (has_shard(self, round + 1)) round++;
    return round;
}

static void move_to(const restoring *self, int round) {
    self->learner->rounds = round;
    self->learner->games = self->record->history.rounds[round].games;
}

/* The attachment holds the games that a round with lag left to the next. */
static ff_error *load_checkpoint(const restoring *self) {
    ff_learner *learner = self->learner;
    const ff_history *history = &self->record->history;
    ff_checkpoint found;
    FF_TRY(ff_checkpoint_load(ff_folder_of(&self->record->folder, FF_CHECKPOINT).text,
                              history->count, learner->trainer, self->progress, &found));
    self->saver->checkpoint.round = found.number;
    if (!found.number) return NULL;
    const size_t waiting = found.size / sizeof(ff_position);
    learner->waiting =
        (ff_positions){.rows = found.attachment, .count = waiting, .capacity = waiting};
    /* Until version 3, those games were in the round's shard alone. */
    if (!waiting && history->rounds[found.number].plan.shape.lag && has_shard(self, found.number))
        FF_TRY(read_shard(self->record, found.number, &learner->waiting));
    move_to(self, found.number);
    ff_learner_play_with(learner, NULL);
    return ff_learner_publish(learner);
}

/* Weights are saved after a checkpoint. So if they are of a later round than can be reached, their
 * checkpoint is lost, and they are the most that is left. */
static void take_weights_if_later(const restoring *self, const char *name) {
    const int reach = reach_from(self, self->learner->rounds);
    if (reach == self->record->history.count) return;
    ff_saved_weights saved = ff_run_open_saved(self->record, name);
    if (saved.round <= reach) {
        ff_weights_free(saved.weights);
        return;
    }
    ff_progress_notef(self->progress,
                      "there is no checkpoint of round %d, so training goes on from '%s'",
                      saved.round, ff_folder_file(&self->record->folder, name).text);
    saved.weights->calibration_count = 0;
    ff_learner_play_with(self->learner, saved.weights);
    self->learner->waiting.count = 0;
    move_to(self, saved.round);
    self->saver->trainer_is_lost = true;
}

/* Later rounds will want these names. */
static ff_error *set_aside_after(const restoring *self, ff_round_file kind, int last) {
    FF_SCOPED ff_listed_file *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(&self->record->folder, kind, &files, &count));
    for (size_t i = 0; i < count; i++) {
        if (files[i].round <= last) continue;
        ff_path aside;
        FF_TRY(ff_folder_set_aside(&self->record->folder, kind, files[i].round, &aside));
        ff_progress_notef(self->progress, "a file of round %d is set aside as '%s'", files[i].round,
                          aside.text);
    }
    return NULL;
}

static ff_error *drop_lost_rounds(const restoring *self) {
    ff_history *history = &self->record->history;
    const int reach = reach_from(self, self->learner->rounds);
    const bool any_lost = reach < history->count;
    if (any_lost)
        ff_progress_notef(self->progress,
                          "round %d came after the last checkpoint and has no shard, so the run "
                          "goes back from round %d to round %d",
                          reach + 1, history->count, reach);
    FF_TRY(set_aside_after(self, FF_SHARD, reach));
    FF_TRY(set_aside_after(self, FF_SNAPSHOT, reach));
    history->count = reach;
    if (self->saver->snapshot_round > reach) self->saver->snapshot_round = 0;
    return any_lost ? ff_history_rewrite(history) : NULL;
}

static ff_error *repeat_plan(void *context, ff_round *round, bool *done) {
    const restoring *self = context;
    ff_history *history = &self->record->history;
    *done = round->number > history->count;
    if (*done) return NULL;
    if (ff_progress_stopped(self->progress)) return FF_STOPPED();
    ff_progress_report(self->progress, "rounds restored", round->number - 1, history->count);
    history->rounds[round->number].plan.restart |= self->saver->trainer_is_lost;
    self->saver->trainer_is_lost = false;
    round->plan = history->rounds[round->number].plan;
    return NULL;
}

static ff_error *read_round(void *context, const ff_weights *weights, ff_round *round,
                            ff_positions *out) {
    (void)weights;
    return read_shard(((const restoring *)context)->record, round->number, out);
}

static ff_error *check_weights(void *context, ff_round *round) {
    restoring *self = context;
    ff_history *history = &self->record->history;
    uint64_t *recorded = &history->rounds[round->number].weights_hash;
    const uint64_t hash = ff_weights_hash(self->learner->weights);
    if (*recorded != hash && !self->drifted)
        ff_progress_notef(self->progress,
                          "round %d came out otherwise than before, as it may with another version "
                          "of flipforge or OpenBLAS; going on from the new result",
                          round->number);
    self->drifted |= *recorded != hash;
    *recorded = hash;
    if (round->number != ff_history_snapshot(history)) return NULL;
    return ff_save_snapshot(self->saver, round->number);
}

static ff_error *train_on_shards(restoring *self) {
    ff_history *history = &self->record->history;
    if (self->learner->rounds == history->count) return NULL;
    ff_progress_notef(self->progress, "restoring rounds %d to %d from their shards",
                      self->learner->rounds + 1, history->count);
    const ff_source source = {.fill = read_round, .context = self};
    const ff_loop_hooks hooks = {.plan = repeat_plan, .trained = check_weights, .context = self};
    FF_TRY(ff_loop(self->learner, &source, &hooks));
    if (!self->drifted) return NULL;
    FF_TRY(ff_history_rewrite(history));
    return ff_save_state(self->saver); /* since the weights on disk are no longer the record's */
}

ff_error *ff_restore(ff_saver *saver, const ff_progress *progress) {
    restoring self = {
        .saver = saver, .record = saver->record, .learner = saver->learner, .progress = progress};
    saver->trainer_is_lost = false;
    FF_TRY(load_checkpoint(&self));
    take_weights_if_later(&self, FF_LAST_FILE);
    take_weights_if_later(&self, FF_BEST_FILE);
    FF_TRY(drop_lost_rounds(&self));
    return train_on_shards(&self);
}
