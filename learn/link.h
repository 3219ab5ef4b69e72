/* Bytes between the processes that mpirun started. The only user of MPI, which ends the whole job
 * when a process dies or a transfer fails. Waiting sleeps, so that it leaves the core to others. */
#pragma once
#include "base/error.h"

typedef struct {
    int rank, size;
    int local_size; /* processes on this machine */
} ff_link;

/* Without a launcher this is rank 0 of 1, and MPI is not touched. Call it once in a process. */
FF_CHECKED ff_error *ff_link_open(ff_link *link);
/* All ranks must call it. */
void ff_link_close(const ff_link *link);
/* From rank 0 to all; all ranks must call it. */
void ff_link_broadcast(void *data, size_t bytes);
void ff_link_send(int rank, const void *data, size_t bytes);
void ff_link_receive(int rank, void *data, size_t bytes);
