/* The state after any round follows from an earlier checkpoint, the shards in its window and the
 * plans since. So recovery goes back to a checkpoint that is older than all damage, or to the very
 * beginning, and forward again: training on the shards that are whole, playing the others anew. */
#include "base/memory.h"
#include "datasets/shard.h"
#include "exchange/weights_file.h"
#include "learn/note.h"
#include "learn/run.h"
#include "train/checkpoint.h"
#include <unistd.h>

enum { WHOLE = 1, DAMAGED = 2, HAS_CHECKPOINT = 4 }; /* a shard that is neither was pruned */

typedef struct {
    ff_run *run;
    uint8_t *found; /* by round */
    int last, oldest_shard;
    bool drifted; /* the rounds came out otherwise than recorded */
} recovery;

static ff_error *read_shard(ff_run *run, int round) {
    const ff_path path = ff_folder_round(&run->folder, FF_SHARD, round);
    uint64_t hash = 0;
    run->batch.count = 0;
    FF_TRY(ff_shard_read(path.text, &run->batch, &hash));
    if (hash == run->journal.rounds[round].data_hash) return NULL;
    return FF_FAIL("'%s' holds other games than this run played", path.text);
}

static ff_error *list_files(recovery *self) {
    const ff_folder *folder = &self->run->folder;
    ff_stored *files = NULL;
    size_t count = 0;
    FF_TRY(ff_folder_list(folder, &files, &count));
    self->oldest_shard = self->last + 1;
    for (const ff_stored *file = files; file < files + count; file++) {
        if (file->round > self->last) /* of a round that was never finished */
            unlink(ff_folder_round(folder, file->kind, file->round).text);
        else if (file->kind == FF_CHECKPOINT)
            self->found[file->round] |= HAS_CHECKPOINT;
        else if (file->kind == FF_SHARD && file->round < self->oldest_shard)
            self->oldest_shard = file->round;
    }
    free(files);
    return NULL;
}

static int window_start(const recovery *self, int round) {
    return round - self->run->journal.rounds[round].plan.window;
}

/* Pruning goes from the oldest on and spares what the newest checkpoint needs. All else must be
 * there. */
static ff_error *check_shards(recovery *self) {
    ff_run *run = self->run;
    int newest = self->last;
    while (newest > 0 && !(self->found[newest] & HAS_CHECKPOINT)) newest--;
    const int needed = self->last ? window_start(self, newest ? newest : self->last) : 1;
    if (needed < self->oldest_shard) self->oldest_shard = needed;
    for (int round = self->oldest_shard; round <= self->last; round++) {
        if (ff_progress_stopped(run->progress)) return FF_STOPPED();
        ff_progress_report(run->progress, "shards checked", round - self->oldest_shard,
                           self->last - self->oldest_shard + 1);
        ff_error *error = read_shard(run, round);
        self->found[round] |= error ? DAMAGED : WHOLE;
        if (error) ff_note_error(run->progress, error, "the shard is damaged or missing");
    }
    return NULL;
}

static bool can_begin_at(const recovery *self, int round) {
    bool whole = self->found[round] & HAS_CHECKPOINT;
    for (int i = window_start(self, round); whole && i <= round; i++)
        whole = self->found[i] & WHOLE;
    return whole;
}

/* The newest checkpoint that mends all the damage that can be mended; 0 is the beginning. Old
 * shards that the run no longer needs are not worth playing pruned rounds again. */
static int choose_beginning(const recovery *self) {
    int chosen = 0;
    bool damage_before = true;
    for (int round = self->last; round > 0; round--) {
        if (self->found[round] & DAMAGED) damage_before = true;
        if (!damage_before || !can_begin_at(self, round)) continue;
        chosen = round;
        damage_before = false;
    }
    return damage_before && self->oldest_shard == 1 ? 0 : chosen;
}

static ff_error *load_checkpoint(recovery *self, int *round) {
    ff_run *run = self->run;
    while ((*round = choose_beginning(self)) > 0) {
        const ff_path path = ff_folder_round(&run->folder, FF_CHECKPOINT, *round);
        ff_error *error = ff_checkpoint_read(path.text, *round, run->trainer);
        if (!error) return ff_state_publish(run);
        ff_note_error(run->progress, error, "going back to an earlier round");
        self->found[*round] &= (uint8_t)~HAS_CHECKPOINT;
        FF_TRY(ff_state_reset(run));
    }
    return NULL;
}

static ff_error *load_window(const recovery *self, int round) {
    ff_run *run = self->run;
    for (int i = 1; i < round; i++) {
        if (!(self->found[i] & DAMAGED)) continue;
        const ff_path path = ff_folder_round(&run->folder, FF_SHARD, i);
        ff_note(run->progress, "'%s' is too old to make again, and no longer needed", path.text);
        unlink(path.text);
    }
    for (int i = window_start(self, round); round && i <= round; i++) {
        FF_TRY(read_shard(run, i));
        FF_TRY(ff_window_add(&run->window, run->batch.rows, run->batch.count, run->ranks->threads));
    }
    return NULL;
}

static void compare(recovery *self, int round, uint64_t *recorded, uint64_t hash) {
    if (*recorded != hash && !self->drifted)
        ff_note(self->run->progress,
                "round %d came out otherwise than before, as it may with another version of "
                "flipforge or OpenBLAS; going on from the new result",
                round);
    self->drifted |= *recorded != hash;
    *recorded = hash;
}

static ff_error *play_again(recovery *self, int round) {
    ff_run *run = self->run;
    ff_round_metrics *record = &run->journal.rounds[round];
    run->batch.count = 0;
    FF_TRY(ff_state_play(run, &record->plan, record[-1].games, record->plan.games));
    if (!(self->found[round] & DAMAGED)) return NULL;
    uint64_t hash = 0;
    FF_TRY(ff_keep_shard(run, round, &record->plan, run->batch.count, &hash));
    compare(self, round, &record->data_hash, hash);
    ff_note(run->progress, "made '%s' again", ff_folder_round(&run->folder, FF_SHARD, round).text);
    return NULL;
}

static ff_error *make_again(recovery *self, int round, int anchor) {
    ff_run *run = self->run;
    ff_round_metrics *record = &run->journal.rounds[round];
    if (ff_progress_stopped(run->progress)) return FF_STOPPED();
    FF_TRY(self->found[round] & WHOLE ? read_shard(run, round) : play_again(self, round));
    double loss = 0;
    FF_TRY(ff_state_mix(run, round, &record->plan));
    FF_TRY(ff_state_train(run, round, &record->plan, &loss));
    FF_TRY(ff_state_publish(run));
    compare(self, round, &record->weights_hash, ff_weights_hash(run->weights));
    if (round != anchor) return NULL;
    ff_state_anchor(run, run->weights, round);
    return ff_keep_snapshot(run, round);
}

/* Without its snapshot, the present weights stand in, at the Elo of the last check. */
static void load_anchor(ff_run *run, int round) {
    ff_weights *weights = NULL;
    ff_error *error =
        ff_weights_open(ff_folder_round(&run->folder, FF_SNAPSHOT, round).text, &weights);
    if (error) ff_note_error(run->progress, error, "the Elo goes on from the last check");
    ff_state_anchor(run, weights ? weights : run->weights, weights ? round : run->checked_round);
    run->snapshot_saved = run->anchor_round;
}

static ff_error *recover(recovery *self) {
    ff_run *run = self->run;
    int anchor = 0, begun = 0;
    run->check_seconds = 0;
    for (const ff_round_metrics *r = run->journal.rounds; r <= ff_journal_last(&run->journal);
         r++) {
        if (r->snapshot) anchor = r->round;
        if (r->check_pairs) run->checked_round = r->round;
        run->check_seconds += r->time.check;
    }
    FF_TRY(list_files(self));
    FF_TRY(check_shards(self));
    FF_TRY(load_checkpoint(self, &begun));
    run->checkpoint.round = begun;
    FF_TRY(load_window(self, begun));
    if (begun < self->last)
        ff_note(run->progress, "restoring rounds %d to %d", begun + 1, self->last);
    for (int round = begun + 1; round <= self->last; round++) {
        ff_progress_report(run->progress, "rounds restored", round - begun - 1, self->last - begun);
        FF_TRY(make_again(self, round, anchor));
    }
    if (run->anchor_round != anchor) load_anchor(run, anchor);
    /* A later checkpoint serves again, now that its shards are whole. */
    for (int round = begun + 1; round <= self->last; round++)
        if (self->drifted)
            unlink(ff_folder_round(&run->folder, FF_CHECKPOINT, round).text);
        else if (self->found[round] & HAS_CHECKPOINT &&
                 window_start(self, round) >= self->oldest_shard)
            run->checkpoint.round = round;
    return self->drifted ? ff_journal_rewrite(&run->journal) : NULL;
}

ff_error *ff_recover(ff_run *run) {
    FF_SCOPED uint8_t *found = FF_OWN(calloc((size_t)run->journal.count + 1, 1));
    if (!found) return FF_NO_MEMORY();
    const ff_progress ticking = run->ticking;
    run->ticking.report = NULL;
    ff_error *error = recover(&(recovery){.run = run, .found = found, .last = run->journal.count});
    run->ticking = ticking;
    return error;
}
