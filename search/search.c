/* A search's life, and its limits. search/deepen.c decides what to search. */
#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include "search/state.h"

enum { POLL_NODES = 1024 };

ff_error *ff_search_new(const ff_weights *weights, int hash_bits, int threads, ff_search **out) {
    if (threads < 1 || threads > FF_MAX_THREADS)
        return FF_FAIL("a search needs 1 to %d threads, not %d", FF_MAX_THREADS, threads);
    ff_search *search = ff_table_alloc(sizeof *search);
    if (!search) return FF_NO_MEMORY();
    search->weights = weights;
    search->threads = threads;
    search->team =
        (ff_team){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    search->workers = ff_table_alloc((size_t)threads * sizeof(ff_worker));
    ff_error *error = search->workers ? ff_hash_init(&search->table, hash_bits) : FF_NO_MEMORY();
    if (error || !search->workers) {
        ff_search_free(search);
        return error;
    }
    for (int i = 0; i < threads; i++) {
        search->workers[i].search = search;
        search->workers[i].weights = weights;
    }
    const ff_search_parameters defaults = ff_search_parameters_default();
    ff_search_set_parameters(search, &defaults);
    ff_search_clear(search);
    *out = search;
    return NULL;
}

void ff_search_free(ff_search *search) {
    if (!search) return;
    pthread_mutex_destroy(&search->team.lock);
    pthread_cond_destroy(&search->team.changed);
    ff_hash_release(&search->table);
    ff_table_free(search->workers);
    ff_table_free(search);
}

void ff_search_set_parameters(ff_search *search, const ff_search_parameters *parameters) {
    search->parameters = *parameters;
    search->has_outlooks = false;
    for (int i = 0; i < search->threads; i++) search->workers[i].parameters = *parameters;
}

const ff_search_parameters *ff_search_parameters_of(const ff_search *search) {
    return &search->parameters;
}

/* NULL if the weights tell no volatility. */
static const ff_readout *prepare_readout(ff_search *search) {
    ff_volatility volatility;
    ff_volatility_of(search->weights, &volatility);
    if (!volatility.width) return NULL;
    ff_readout_fill(&search->readout, search->weights->network, volatility.slopes,
                    volatility.width);
    for (int ply = 0; ply < FF_PLIES; ply++)
        search->reading_offsets[ply] =
            (int)(FF_READOUT_SCALE * volatility.offsets[ff_error_phase(FF_PLIES - 1 - ply)]);
    return &search->readout;
}

void ff_search_clear(ff_search *search) {
    const ff_readout *readout = prepare_readout(search);
    const ff_error_model errors = ff_error_model_of(search->weights);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs time
    search->has_outlooks &= memcmp(&errors, &search->errors, sizeof errors) == 0;
    search->errors = errors;
    ff_hash_clear(&search->table);
    for (int i = 0; i < search->threads; i++) {
        search->workers[i].readout = readout;
        search->workers[i].epoch++;
        memset(search->workers[i].history, 0, sizeof search->workers[i].history);
    }
}

void ff_worker_poll(ff_worker *worker) {
    ff_search *search = worker->search;
    const ff_search_limits *limits = search->limits;
    const uint64_t nodes = atomic_fetch_add(&search->nodes, worker->nodes) + worker->nodes;
    worker->nodes = 0;
    worker->next_poll = POLL_NODES;
    if (!limits) return;
    if ((limits->nodes && nodes >= limits->nodes) || (limits->stop && *limits->stop) ||
        (limits->seconds > 0 && ff_now() - search->began >= limits->seconds))
        search->stopped = true;
    else if (limits->nodes && limits->nodes - nodes < POLL_NODES)
        worker->next_poll = limits->nodes - nodes;
}
