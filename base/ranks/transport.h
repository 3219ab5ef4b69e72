/* Bytes between the processes that mpirun started. The only user of MPI, which ends the whole job
 * when a process dies or a transfer fails. Waiting sleeps, so that it leaves the core to others. */
#pragma once
#include "base/error.h"

/* This process's number in a group, and the size of the group. */
typedef struct {
    int rank, size;
} ff_place;

typedef struct {
    int rank, size;
    ff_place on_machine;
    ff_place on_processors; /* among those that the launcher has given the same processors */
} ff_world;

/* Each keeps its own order, and is used by one thread of a process at a time. */
typedef enum { FF_JOBS_CHANNEL, FF_TRAINING_CHANNEL, FF_CHANNELS } ff_channel;

/* Without a launcher this is rank 0 of 1, and MPI is not touched. Call it once in a process. */
FF_CHECKED ff_error *ff_transport_open(ff_world *world);
/* All ranks must call it. */
void ff_transport_close(const ff_world *world);
int ff_transport_rank(void);
/* From rank 0 to all; all ranks must call it. */
void ff_broadcast(ff_channel channel, void *data, size_t bytes);
/* Both ends must name the same size. */
void ff_send(ff_channel channel, int rank, const void *data, size_t bytes);
void ff_receive(ff_channel channel, int rank, void *data, size_t bytes);
/* Waits for a message from any rank, and returns that rank. */
int ff_await_sender(ff_channel channel);
