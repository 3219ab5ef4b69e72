/* What the ranks say to each other. Private to learn/ranks/. All run one program on one kind of
 * machine, so structures travel as they are.
 *
 * Rank 0 broadcasts a job of games, with what the others lack for it. Each then asks for one span
 * of the games after another, so that a slow rank simply plays fewer, and hands in a span while it
 * plays the next. Every job has one message on the stop channel: early to cancel, or at its end. */
#pragma once
#include "base/ranks/messages.h"
#include "learn/ranks/ranks.h"

enum { FF_NO_OPPONENT = -1 };

typedef struct {
    enum { FF_QUIT_JOB, FF_SELFPLAY_JOB, FF_DUEL_JOB } kind;
    ff_selfplay_settings play;
    ff_duel_settings duel;
    int opponent;                      /* its place among the held weights; the player's is 0 */
    bool new_weights[FF_HELD_WEIGHTS]; /* these follow */
    size_t new_openings;               /* and so many of these */
} ff_games_job;

typedef struct {
    enum { FF_WANTS_GAMES, FF_HAS_PLAYED, FF_IS_DONE } kind;
    int threads; /* that are free for the games that it wants */
    ff_span played;
    size_t rows; /* that follow */
    ff_tally tally;
    ff_failure failure;
    double cpu; /* seconds since it was last done */
} ff_games_report;

/* One span of a job, as any rank plays it. */
typedef struct {
    const ff_games_job *job;
    const ff_weights *player, *opponent;
    ff_span span;
    int threads;
    const ff_progress *progress;
    ff_positions rows;
    ff_tally tally;
} ff_games_piece;

FF_CHECKED ff_error *ff_games_piece_play(ff_games_piece *piece);
/* Waits until training leaves some threads, and returns how many. */
int ff_ranks_free_threads(const ff_ranks *ranks);

/* Broadcasts. */
void ff_send_weights(const ff_weights *weights);
FF_CHECKED ff_error *ff_receive_weights(ff_weights **weights);

/* The two services of a rank other than 0. Each goes on until rank 0 ends it. */
FF_CHECKED ff_error *ff_serve_games(ff_ranks *ranks, const ff_progress *progress);
void *ff_serve_training(void *ranks); /* as a thread; its failures go to rank 0 */
void ff_end_training_service(const ff_ranks *ranks);
