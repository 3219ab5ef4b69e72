#include "learn/ranks.h"
#include "base/clock.h"
#include "base/threads.h"
#include "exchange/weights_file.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* All ranks run one program on one kind of machine, so structures travel as they are. */
typedef struct {
    enum { QUIT, SELFPLAY, DUEL } kind;
    uint64_t first, count; /* games or pairs, for all ranks together */
    ff_selfplay_settings play;
    ff_duel_settings duel;
    bool fresh[2], second; /* which weights follow, and whether a duel has second weights */
} order;

typedef struct {
    ff_error_kind failure; /* or 0 */
    char message[512];
    double cpu;
    size_t rows; /* that follow */
    ff_tally tally;
} reply;

static void count_threads(ff_ranks *ranks) {
    const int cpus = ff_cpu_count();
    const bool bound = cpus < sysconf(_SC_NPROCESSORS_ONLN); /* then the share is ours alone */
    const int share = bound ? cpus : (cpus + ranks->link.local_size - 1) / ranks->link.local_size;
    if (!ranks->threads) ranks->threads = share < FF_MAX_THREADS ? share : FF_MAX_THREADS;
    int counts[2] = {ranks->threads, ranks->threads < share ? ranks->threads : share};
    ranks->all_threads = counts[0];
    ranks->processors = counts[1];
    if (ranks->link.rank) ff_link_send(0, counts, sizeof counts);
    for (int rank = 1; !ranks->link.rank && rank < ranks->link.size; rank++) {
        ff_link_receive(rank, counts, sizeof counts);
        ranks->all_threads += counts[0];
        ranks->processors += counts[1];
    }
}

ff_error *ff_ranks_open(ff_ranks *ranks, int threads) {
    *ranks = (ff_ranks){.threads = threads};
    FF_TRY(ff_link_open(&ranks->link));
    count_threads(ranks);
    return NULL;
}

void ff_ranks_close(ff_ranks *ranks) {
    if (ranks->link.size == 1 || ranks->broken) return;
    if (ranks->link.rank == 0) ff_link_broadcast(&(order){.kind = QUIT}, sizeof(order));
    ff_link_close(&ranks->link);
}

typedef struct {
    ff_model model;
    ff_scoring scoring;
    int calibration_count;
    float calibration[FF_MAX_CALIBRATION];
} outline;

/* Both ends make the same calls, so the two cannot disagree on what travels. */
static void share_parameters(const ff_weights *weights) {
    for (int t = 0; t < weights->tensors.count; t++)
        ff_link_broadcast(weights->tensors.items[t].data,
                          ff_tensor_bytes(&weights->tensors.items[t]));
}

static void send_weights(const ff_weights *weights) {
    outline head = {.model = weights->model,
                    .scoring = weights->scoring,
                    .calibration_count = weights->calibration_count};
    memcpy(head.calibration, weights->calibration, sizeof head.calibration);
    ff_link_broadcast(&head, sizeof head);
    share_parameters(weights);
}

static ff_error *receive_weights(ff_weights **weights) {
    outline head = {0};
    ff_link_broadcast(&head, sizeof head);
    ff_weights_free(*weights);
    *weights = NULL;
    FF_TRY(ff_weights_new(&head.model, weights));
    (*weights)->scoring = head.scoring;
    (*weights)->calibration_count = head.calibration_count;
    memcpy((*weights)->calibration, head.calibration, sizeof head.calibration);
    share_parameters(*weights);
    ff_weights_prepare(*weights);
    return NULL;
}

/* This rank's even share of the order. */
static ff_error *do_share(const ff_ranks *ranks, const order *job, const ff_weights *a,
                          const ff_weights *b, const ff_progress *progress, ff_positions *rows,
                          ff_tally *tally) {
    const uint64_t rank = (uint64_t)ranks->link.rank, size = (uint64_t)ranks->link.size;
    const uint64_t begin = job->count * rank / size, count = job->count * (rank + 1) / size - begin;
    *tally = (ff_tally){0};
    if (!count) return NULL;
    if (job->kind == SELFPLAY)
        return ff_selfplay(a, &job->play, job->first + begin, count, ranks->threads, progress,
                           rows);
    ff_duel_settings duel = job->duel;
    duel.first_pair = job->first + begin;
    duel.pairs = count;
    duel.threads = ranks->threads;
    return ff_duel(a, job->second ? b : NULL, &duel, progress, tally);
}

static void answer(const ff_ranks *ranks, const order *job, ff_weights *const weights[2],
                   const ff_progress *progress, double *cpu_reported) {
    reply result = {0};
    ff_positions rows = {0};
    ff_error *error = do_share(ranks, job, weights[0], weights[1], progress, &rows, &result.tally);
    if (error) {
        result.failure = error->kind;
        ff_error_text(error, result.message, sizeof result.message);
        ff_error_free(error);
    }
    result.rows = rows.count;
    result.cpu = ff_cpu_time() - *cpu_reported;
    *cpu_reported += result.cpu;
    ff_link_send(0, &result, sizeof result);
    if (rows.count) ff_link_send(0, rows.rows, rows.count * sizeof *rows.rows);
    free(rows.rows);
}

ff_error *ff_ranks_serve(ff_ranks *ranks, const ff_progress *progress) {
    const ff_progress quiet = {.stop = progress ? progress->stop : NULL};
    ff_weights *weights[2] = {0};
    ff_error *error = NULL;
    double cpu_reported = 0;
    while (!error) {
        order job = {0};
        ff_link_broadcast(&job, sizeof job);
        if (job.kind == QUIT) break;
        for (int i = 0; i < 2 && !error; i++)
            if (job.fresh[i]) error = receive_weights(&weights[i]);
        if (!error) answer(ranks, &job, weights, &quiet, &cpu_reported);
    }
    ranks->broken = error != NULL;
    ff_weights_free(weights[0]);
    ff_weights_free(weights[1]);
    return error;
}

static void announce(ff_ranks *ranks, order *job, const ff_weights *const weights[2]) {
    for (int i = 0; i < 2; i++) {
        if (!weights[i]) continue;
        const uint64_t hash = ff_weights_hash(weights[i]);
        job->fresh[i] = hash != ranks->sent[i];
        ranks->sent[i] = hash;
    }
    ff_link_broadcast(job, sizeof *job);
    for (int i = 0; i < 2; i++)
        if (weights[i] && job->fresh[i]) send_weights(weights[i]);
}

static ff_error *lead(ff_ranks *ranks, order job, const ff_weights *a, const ff_weights *b,
                      const ff_progress *progress, ff_positions *rows, ff_tally *tally) {
    job.second = b != NULL;
    if (ranks->link.size > 1) announce(ranks, &job, (const ff_weights *[]){a, b});
    ff_error *error = do_share(ranks, &job, a, b, progress, rows, tally);
    for (int rank = 1; rank < ranks->link.size; rank++) {
        reply result = {0};
        ff_link_receive(rank, &result, sizeof result);
        ranks->others_cpu += result.cpu;
        ff_tally_merge(tally, &result.tally);
        if (result.failure && !error)
            error = ff_error_new(result.failure, NULL, "rank %d: %s", rank, result.message);
        if (!result.rows) continue;
        if (!ff_positions_reserve(rows, result.rows)) {
            ranks->broken = true;
            ff_error_free(error);
            return FF_NO_MEMORY();
        }
        ff_link_receive(rank, rows->rows + rows->count, result.rows * sizeof *rows->rows);
        rows->count += result.rows;
    }
    return error;
}

ff_error *ff_ranks_selfplay(ff_ranks *ranks, const ff_weights *weights,
                            const ff_selfplay_settings *settings, uint64_t first, uint64_t count,
                            const ff_progress *progress, ff_positions *out) {
    const order job = {.kind = SELFPLAY, .first = first, .count = count, .play = *settings};
    ff_tally unused;
    return lead(ranks, job, weights, NULL, progress, out, &unused);
}

ff_error *ff_ranks_duel(ff_ranks *ranks, const ff_weights *a, const ff_weights *b,
                        const ff_duel_settings *settings, const ff_progress *progress,
                        ff_tally *out) {
    const order job = {
        .kind = DUEL, .first = settings->first_pair, .count = settings->pairs, .duel = *settings};
    ff_positions unused = {0};
    return lead(ranks, job, a, b, progress, &unused, out);
}
