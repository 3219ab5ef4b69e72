#include "arena/pairs.h"
#include "arena/referee.h"
#include "arena/running_time.h"
#include "arena/shared_match.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    const ff_pair_loop *loop; /* on rank 0 */
    const ff_match *match;
    bool plays_out;
    ff_shared_match *shared; /* on the other ranks */
} session;

/* A thread has its own copy of a player, since an order may change its options. */
typedef struct {
    ff_player player;
    ff_seat seat;
} seated_player;

/* What one thread plays with. */
typedef struct {
    ff_referee referee;
    seated_player *seated[FF_MAX_PLAYERS]; /* NULL until it is first needed */
} table;

static ff_error *open_table(void *context, void *worker, const atomic_bool *stop) {
    const session *self = context;
    table *own = worker;
    if (self->shared) FF_TRY(ff_shared_match_check(self->shared));
    return ff_referee_open(&own->referee, self->match->adjudicate, self->plays_out, stop);
}

static void close_table(void *worker) {
    table *own = worker;
    for (int i = 0; i < FF_MAX_PLAYERS; i++) {
        if (own->seated[i]) ff_seat_close(&own->seated[i]->seat);
        free(own->seated[i]);
    }
    ff_referee_close(&own->referee);
}

static ff_error *seat_player(table *own, const ff_match *match, int index) {
    if (own->seated[index]) return NULL;
    seated_player *seated = calloc(1, sizeof *seated);
    if (!seated) return FF_NO_MEMORY();
    own->seated[index] = seated;
    seated->player = match->players[index];
    FF_TRY(ff_seat_open(&seated->seat, &seated->player, match->timeout, own->referee.stop));
    if (match->has_time_margin) seated->seat.time_margin = match->time_margin;
    return NULL;
}

static void change_options(seated_player *seated, const ff_pair_order *order, int side) {
    bool changed = false;
    for (int i = 0; i < seated->player.option_count; i++) {
        if (!*order->values[side][i]) continue;
        memcpy(seated->player.options[i].value, order->values[side][i], FF_ORDERED_VALUE_SIZE);
        changed = true;
    }
    if (changed) ff_seat_reload_options(&seated->seat);
}

static ff_error *play_pair(void *context, void *worker, int64_t number, void *record) {
    (void)number;
    const ff_match *match = ((const session *)context)->match;
    table *own = worker;
    ff_played_pair *pair = record;
    const ff_pair_order *order = &pair->order;
    ff_seat *seats[2];
    for (int side = 0; side < 2; side++) {
        FF_TRY(seat_player(own, match, order->players[side]));
        change_options(own->seated[order->players[side]], order, side);
        seats[side] = &own->seated[order->players[side]]->seat;
    }
    for (int game = 0; game < 2; game++) {
        ff_seat *const by_colour[2] = {[FF_BLACK] = seats[game], [FF_WHITE] = seats[!game]};
        ff_random random = ff_random_stream(match->seed, (uint64_t)(2 * order->opening + game));
        ff_referee_play(&own->referee, by_colour, &order->start, &random, &pair->games[game]);
    }
    return NULL;
}

static ff_error *choose(void *context, int64_t number, void *record, ff_job_choice *choice) {
    const ff_pair_loop *loop = ((const session *)context)->loop;
    return loop->choose(loop->context, number, &((ff_played_pair *)record)->order, choice);
}

static ff_error *receive(void *context, int64_t number, const void *record, bool *done) {
    (void)done;
    const ff_pair_loop *loop = ((const session *)context)->loop;
    return loop->receive ? loop->receive(loop->context, number, record) : NULL;
}

static ff_error *count(void *context, int64_t number, const void *record, bool *done) {
    const ff_pair_loop *loop = ((const session *)context)->loop;
    return loop->count(loop->context, number, record, done);
}

static ff_error *share(void *context) {
    session *self = context;
    ff_cluster_share(&self->plays_out, sizeof self->plays_out);
    return self->shared ? ff_shared_match_receive(self->shared) : ff_shared_match_send(self->match);
}

static ff_jobs jobs_of(session *self) {
    return (ff_jobs){.context = self,
                     .worker_size = sizeof(table),
                     .task_size = sizeof(ff_pair_order),
                     .result_size = sizeof(ff_played_pair),
                     .open = open_table,
                     .close = close_table,
                     .choose = choose,
                     .run = play_pair,
                     .receive = receive,
                     .count = count,
                     .name = "pairs",
                     .share = share,
                     .brief = true};
}

ff_error *ff_pairs_play(const ff_pair_loop *loop, const ff_progress *progress) {
    session self = {.loop = loop, .match = loop->match, .plays_out = loop->plays_out};
    ff_jobs jobs = jobs_of(&self);
    jobs.first = loop->first;
    jobs.end = loop->end;
    jobs.lead = loop->lead;
    jobs.threads = loop->match->threads;
    ff_heartbeat heartbeat;
    FF_TRY(ff_heartbeat_start(&heartbeat));
    ff_error *error = ff_cluster_run(loop->match->cluster, &jobs, progress);
    ff_heartbeat_end(&heartbeat);
    return error;
}

static ff_error *serve(ff_cluster *cluster, ff_shared_match *shared, const ff_progress *progress) {
    session self = {.match = &shared->match, .shared = shared};
    const ff_jobs jobs = jobs_of(&self);
    ff_heartbeat heartbeat;
    FF_TRY(ff_heartbeat_start(&heartbeat));
    ff_error *error = ff_cluster_serve(cluster, &jobs, 1, progress);
    ff_heartbeat_end(&heartbeat);
    return error;
}

ff_error *ff_pairs_serve(ff_cluster *cluster, const ff_progress *progress) {
    ff_shared_match *shared = calloc(1, sizeof *shared);
    if (!shared) return FF_NO_MEMORY();
    ff_error *error = serve(cluster, shared, progress);
    ff_shared_match_clear(shared);
    free(shared);
    return error;
}

ff_pair_result ff_played_pair_result(const ff_played_pair *pair) {
    return (ff_pair_result){.players = {pair->order.players[0], pair->order.players[1]},
                            .opening = pair->order.opening,
                            .games = {pair->games[0].result, pair->games[1].result}};
}
