/* The other ranks' side of a job of games. */
#include "base/clock.h"
#include "learn/background.h"
#include "learn/ranks/protocol.h"
#include <stdlib.h>

typedef struct {
    ff_ranks *ranks;
    const ff_progress *user;
    ff_weights *weights[FF_HELD_WEIGHTS];
    ff_openings openings; /* its games alone */
    double cpu_reported;
    ff_games_job job;
    ff_games_piece playing, played;
    atomic_bool stop, span_ended;
    bool told_to_stop;
} server;

static ff_error *receive_inputs(server *self) {
    ff_games_job *job = &self->job;
    for (int place = 0; place < FF_HELD_WEIGHTS; place++)
        if (job->new_weights[place]) FF_TRY(ff_receive_weights(&self->weights[place]));
    if (job->new_openings) {
        const size_t bytes = job->new_openings * sizeof(ff_game);
        free(self->openings.games);
        self->openings = (ff_openings){.games = malloc(bytes), .count = job->new_openings};
        if (!self->openings.games) return FF_NO_MEMORY();
        ff_broadcast(FF_JOBS_CHANNEL, self->openings.games, bytes);
    }
    if (job->play.openings) job->play.openings = &self->openings;
    return NULL;
}

static ff_error *play_span(void *context) {
    server *self = context;
    ff_error *error = ff_games_piece_play(&self->playing);
    self->span_ended = true;
    return error;
}

static void take_stop_message(server *self) {
    ff_receive(FF_STOP_CHANNEL, 0, NULL, 0);
    self->told_to_stop = true;
}

static void watch_span(server *self) {
    while (!self->span_ended) {
        if (!self->told_to_stop && ff_waiting_sender(FF_STOP_CHANNEL) == 0) take_stop_message(self);
        self->stop = self->told_to_stop || ff_progress_stopped(self->user);
        ff_nap();
    }
}

static void hand_in(const ff_games_piece *piece, ff_error *error) {
    const ff_games_report report = {.kind = FF_HAS_PLAYED,
                                    .played = piece->span,
                                    .rows = error ? 0 : piece->rows.count,
                                    .tally = piece->tally,
                                    .failure = ff_failure_of(error)};
    ff_send(FF_JOBS_CHANNEL, 0, &report, sizeof report);
    ff_send(FF_JOBS_CHANNEL, 0, piece->rows.rows, report.rows * sizeof(ff_position));
}

static void ask_for_span(server *self, const ff_progress *progress) {
    const ff_games_report request = {.kind = FF_WANTS_GAMES,
                                     .threads = ff_ranks_free_threads(self->ranks)};
    const int opponent = self->job.opponent;
    self->playing = (ff_games_piece){
        .job = &self->job,
        .player = self->weights[0],
        .opponent = opponent == FF_NO_OPPONENT ? NULL : self->weights[opponent],
        .threads = request.threads,
        .progress = progress,
        .rows = {.rows = self->playing.rows.rows, .capacity = self->playing.rows.capacity}};
    ff_send(FF_JOBS_CHANNEL, 0, &request, sizeof request);
    ff_receive(FF_JOBS_CHANNEL, 0, &self->playing.span, sizeof(ff_span));
}

static void do_job(server *self) {
    const ff_progress progress = {.stop = &self->stop};
    self->stop = false;
    self->told_to_stop = false;
    self->played.span.count = 0;
    ff_error *error = NULL;
    do {
        ask_for_span(self, &progress);
        ff_background span = {0};
        self->span_ended = !self->playing.span.count;
        if (!self->span_ended) ff_background_start(&span, play_span, self);
        if (self->played.span.count) hand_in(&self->played, error);
        watch_span(self);
        error = ff_background_wait(&span, NULL);
        const ff_games_piece spare = self->played;
        self->played = self->playing;
        self->playing = spare;
    } while (self->played.span.count);
    const ff_games_report done = {.kind = FF_IS_DONE, .cpu = ff_cpu_time() - self->cpu_reported};
    self->cpu_reported += done.cpu;
    ff_send(FF_JOBS_CHANNEL, 0, &done, sizeof done);
    if (!self->told_to_stop) take_stop_message(self);
}

ff_error *ff_serve_games(ff_ranks *ranks, const ff_progress *progress) {
    server self = {.ranks = ranks, .user = progress};
    ff_error *error = NULL;
    while (!error) {
        ff_broadcast(FF_JOBS_CHANNEL, &self.job, sizeof self.job);
        if (self.job.kind == FF_QUIT_JOB) break;
        error = receive_inputs(&self);
        if (!error) do_job(&self);
    }
    for (int place = 0; place < FF_HELD_WEIGHTS; place++) ff_weights_free(self.weights[place]);
    free(self.openings.games);
    free(self.playing.rows.rows);
    free(self.played.rows.rows);
    return error;
}
