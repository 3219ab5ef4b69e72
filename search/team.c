#include "search/team.h"
#include "base/threads.h"

/* These three are called with the team's lock held. */

static void announce(ff_team *team) {
    team->changes++;
    pthread_cond_broadcast(&team->changed);
}

static void await_change(ff_team *team) {
    static _Thread_local ff_spinner spinner;
    const unsigned seen = team->changes;
    pthread_mutex_unlock(&team->lock);
    ff_spin_for_change(&spinner, &team->changes, seen);
    pthread_mutex_lock(&team->lock);
    while (team->changes == seen) pthread_cond_wait(&team->changed, &team->lock);
}

/* The deepest offer; with `within`, only among those that serve that split. */
static ff_split *best_offer(const ff_team *team, const ff_split *within) {
    ff_split *best = NULL;
    for (ff_split *offer = team->offers; offer; offer = offer->next) {
        if (offer->spent || (best && best->depth >= offer->depth)) continue;
        const ff_split *above = offer;
        while (above && above != within && !above->cut) above = above->parent;
        if (above == within) best = offer;
    }
    return best;
}

static void work_for(ff_worker *worker, ff_split *split) {
    ff_split *before = worker->split;
    worker->split = split;
    worker->search->kernel->help(worker, split);
    worker->split = before;
}

/* Joins one offer, or waits for news. Called with the team's lock held. */
static void help_or_wait(ff_worker *worker, const ff_split *within) {
    ff_team *team = &worker->search->team;
    ff_split *split = worker->search->stopped ? NULL : best_offer(team, within);
    if (!split) {
        await_change(team);
        return;
    }
    split->helpers++;
    pthread_mutex_unlock(&team->lock);
    work_for(worker, split);
    pthread_mutex_lock(&team->lock);
    if (--split->helpers == 0) announce(team);
}

void ff_team_share(ff_worker *worker, void *frame, int depth) {
    ff_team *team = &worker->search->team;
    ff_split split = {
        .parent = worker->split, .frame = frame, .lock = PTHREAD_MUTEX_INITIALIZER, .depth = depth};
    pthread_mutex_lock(&team->lock);
    split.next = team->offers;
    team->offers = &split;
    announce(team);
    pthread_mutex_unlock(&team->lock);

    work_for(worker, &split);

    pthread_mutex_lock(&team->lock);
    ff_split **link = &team->offers;
    while (*link != &split) link = &(*link)->next;
    *link = split.next;
    /* The owner takes only work that its helpers are waiting for, so it is free when they are. */
    while (split.helpers) help_or_wait(worker, &split);
    pthread_mutex_unlock(&team->lock);
    pthread_mutex_destroy(&split.lock);
}

typedef struct {
    ff_search *search;
    void (*lead)(void *context);
    void *context;
} mission;

static ff_error *serve(void *context, int thread) {
    const mission *task = context;
    ff_team *team = &task->search->team;
    if (thread == 0) task->lead(task->context);
    pthread_mutex_lock(&team->lock);
    if (thread == 0) {
        team->dismissed = true;
        announce(team);
    }
    while (!team->dismissed) help_or_wait(&task->search->workers[thread], NULL);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

void ff_team_run(ff_search *search, void (*lead)(void *context), void *context) {
    search->team.active = true;
    search->team.dismissed = false;
    ff_error *error = ff_parallel(ff_useful_threads(search->threads), serve,
                                  &(mission){.search = search, .lead = lead, .context = context});
    search->team.active = false;
    if (error) lead(context);
    ff_error_free(error);
}
