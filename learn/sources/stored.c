#include "learn/sources/stored.h"
#include "datasets/shard.h"

ff_error *ff_stored_round_read(const ff_run_record *record, int round, ff_positions *out) {
    const ff_path path = ff_folder_round(&record->folder, FF_SHARD, round);
    uint64_t hash = 0;
    out->count = 0;
    FF_TRY(ff_shard_read(path.text, out, &hash));
    if (hash == record->history.rounds[round].data_hash) return NULL;
    return FF_FAIL("'%s' holds other games than this run played", path.text);
}

static ff_error *fill(void *context, const ff_weights *weights, ff_round *round,
                      ff_positions *out) {
    const ff_stored_rounds *self = context;
    if (self->whole[round->number]) return ff_stored_round_read(self->record, round->number, out);
    return self->otherwise.fill(self->otherwise.context, weights, round, out);
}

ff_source ff_stored_source(ff_stored_rounds *rounds) {
    return (ff_source){.fill = fill, .context = rounds};
}
