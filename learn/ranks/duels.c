/* A progress match as jobs, each of which is a short duel. */
#include "learn/ranks/services.h"

enum { JOBS_PER_THREAD = 4, MOST_JOB_PAIRS = 32 };

static ff_error *share_order(void *context) {
    ff_duel_rank *self = context;
    ff_cluster_share(&self->order.settings, sizeof self->order.settings);
    ff_cluster_share(&self->job_pairs, sizeof self->job_pairs);
    /* The player is mostly the one that plays the games, and is then not sent again. */
    FF_TRY(ff_share_weights(&self->order.player, &self->ranks->games.weights));
    return ff_share_weights(&self->order.opponent, &self->ranks->opponent);
}

static ff_error *keep_stop(void *context, void *worker, const atomic_bool *stop) {
    (void)context;
    *(ff_progress *)worker = (ff_progress){.stop = stop};
    return NULL;
}

static ff_error *play_pairs(void *context, void *worker, int64_t number, void *result) {
    const ff_duel_rank *self = context;
    const uint64_t before = (uint64_t)number * self->job_pairs;
    ff_duel_settings part = self->order.settings;
    part.first_pair += before;
    part.pairs -= before;
    if (part.pairs > self->job_pairs) part.pairs = self->job_pairs;
    part.threads = 1;
    return ff_duel(self->order.player, self->order.opponent, &part, worker, result);
}

static ff_error *add_pairs(void *context, int64_t number, const void *result, bool *done) {
    (void)number, (void)done;
    ff_tally_merge(&((ff_duel_rank *)context)->tally, result);
    return NULL;
}

ff_jobs ff_duel_jobs(ff_duel_rank *rank) {
    return (ff_jobs){.name = "duel",
                     .context = rank,
                     .worker_size = sizeof(ff_progress),
                     .result_size = sizeof(ff_tally),
                     .share = share_order,
                     .open = keep_stop,
                     .run = play_pairs,
                     .count = add_pairs};
}

ff_error *ff_ranks_duel(ff_ranks *ranks, const ff_duel_order *order, const ff_progress *progress,
                        ff_tally *out) {
    ff_cluster *cluster = &ranks->cluster;
    ff_duel_rank self = {.ranks = ranks, .order = *order};
    self.order.settings.threads = cluster->threads;
    if (cluster->world.size == 1)
        return ff_duel(order->player, order->opponent, &self.order.settings, progress, out);

    const uint64_t pairs = order->settings.pairs;
    self.job_pairs = pairs / (JOBS_PER_THREAD * (uint64_t)cluster->all_threads) + 1;
    if (self.job_pairs > MOST_JOB_PAIRS) self.job_pairs = MOST_JOB_PAIRS;
    ff_jobs jobs = ff_duel_jobs(&self);
    jobs.end = (int64_t)((pairs + self.job_pairs - 1) / self.job_pairs);
    FF_TRY(ff_cluster_run(cluster, &jobs, progress));
    *out = self.tally;
    return (uint64_t)ff_tally_pairs(out) == pairs ? NULL : FF_STOPPED();
}
