#include "base/ranks/transport.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Whether a launcher started us as one of several, by what each kind leaves in the environment. */
static bool launched(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size) size = getenv("PMI_SIZE");
    if (!size && getenv("PMIX_RANK")) size = getenv("SLURM_STEP_NUM_TASKS");
    return size && strcmp(size, "1") != 0;
}

#ifdef FF_WITH_MPI
#include "base/system/process.h"
#include <mpi.h>
#include <pthread.h>
#include <sched.h>

enum {
    SMALL_BYTES = 4096,
    LARGEST_PIECE = 1 << 30, /* MPI counts in int */
    EAGER_LOOKS = 50,        /* before the first nap */
    IDLE_LOOKS = 500,        /* before the naps grow */
    NAP_NS = 200000,
    IDLE_NAP_NS = 1000000
};

/* Not every MPI takes calls from two threads at once. So no call blocks, and each holds this. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static MPI_Comm channels[FF_CHANNELS];
static int own_rank;

/* Frees the group. */
static ff_place place_in(MPI_Comm *group) {
    ff_place place = {0};
    MPI_Comm_rank(*group, &place.rank);
    MPI_Comm_size(*group, &place.size);
    MPI_Comm_free(group);
    return place;
}

ff_error *ff_transport_open(ff_world *world) {
    *world = (ff_world){.size = 1};
    if (!launched()) return NULL;
    int provided = 0;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided) != MPI_SUCCESS ||
        provided < MPI_THREAD_SERIALIZED)
        return FF_FAIL("cannot start MPI for a program with threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world->size);
    if (world->size == 1) {
        MPI_Finalize();
        return FF_FAIL(
            "this launcher is not of the MPI that flipforge was built with; use its mpirun");
    }
    own_rank = world->rank;
    MPI_Comm machine = MPI_COMM_NULL, processors = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    /* Ranks that are pinned to the same processors, or to none, agree on the first. */
    MPI_Comm_split(machine, ff_first_allowed_processor(), 0, &processors);
    world->on_machine = place_in(&machine);
    world->on_processors = place_in(&processors);
    for (int i = 0; i < FF_CHANNELS; i++) MPI_Comm_dup(MPI_COMM_WORLD, &channels[i]);
    return NULL;
}

void ff_transport_close(const ff_world *world) {
    if (world->size > 1) MPI_Finalize();
}

int ff_transport_rank(void) {
    return own_rank;
}

typedef enum { SEND, SEND_WHEN_AWAITED, RECEIVE, BROADCAST, MEET } operation;

static MPI_Request begin(operation what, MPI_Comm channel, int rank, void *data, int bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    pthread_mutex_lock(&lock);
    if (what == SEND) MPI_Isend(data, bytes, MPI_BYTE, rank, 0, channel, &request);
    if (what == SEND_WHEN_AWAITED) MPI_Issend(data, bytes, MPI_BYTE, rank, 0, channel, &request);
    if (what == RECEIVE) MPI_Irecv(data, bytes, MPI_BYTE, rank, 0, channel, &request);
    if (what == BROADCAST) MPI_Ibcast(data, bytes, MPI_BYTE, 0, channel, &request);
    if (what == MEET) MPI_Ibarrier(channel, &request);
    pthread_mutex_unlock(&lock);
    return request;
}

static bool is_done(MPI_Request *request) {
    int done = 0;
    pthread_mutex_lock(&lock);
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    pthread_mutex_unlock(&lock);
    return done;
}

/* The longer a wait has lasted, the longer the pause before the next look. */
static void pause_after(long looks) {
    if (looks < EAGER_LOOKS) return;
    nanosleep(&(struct timespec){.tv_nsec = looks < IDLE_LOOKS ? NAP_NS : IDLE_NAP_NS}, NULL);
}

static void await_asleep(MPI_Request request) {
    for (long looks = 0; !is_done(&request); looks++) pause_after(looks);
}

/* Bytes move only while both ends keep looking. So a large transfer begins with a `greeting`,
 * which is awaited asleep. */
static void transfer(operation what, operation greeting, ff_channel channel, int rank, char *data,
                     size_t bytes) {
    if (bytes <= SMALL_BYTES) {
        await_asleep(begin(what, channels[channel], rank, data, (int)bytes));
        return;
    }
    await_asleep(begin(greeting, channels[channel], rank, NULL, 0));
    for (size_t done = 0; done < bytes; done += LARGEST_PIECE) {
        const size_t piece = bytes - done < LARGEST_PIECE ? bytes - done : LARGEST_PIECE;
        MPI_Request request = begin(what, channels[channel], rank, data + done, (int)piece);
        while (!is_done(&request)) sched_yield();
    }
}

void ff_broadcast(ff_channel channel, void *data, size_t bytes) {
    transfer(BROADCAST, MEET, channel, 0, data, bytes);
}

void ff_send(ff_channel channel, int rank, const void *data, size_t bytes) {
    transfer(SEND, SEND_WHEN_AWAITED, channel, rank, (void *)data, bytes);
}

void ff_receive(ff_channel channel, int rank, void *data, size_t bytes) {
    transfer(RECEIVE, RECEIVE, channel, rank, data, bytes);
}

/* A rank whose message is waiting, or -1. */
static int waiting_sender(ff_channel channel) {
    int found = 0;
    MPI_Status status;
    pthread_mutex_lock(&lock);
    MPI_Iprobe(MPI_ANY_SOURCE, 0, channels[channel], &found, &status);
    pthread_mutex_unlock(&lock);
    return found ? status.MPI_SOURCE : -1;
}

int ff_await_sender(ff_channel channel) {
    int rank = 0;
    for (long looks = 0; (rank = waiting_sender(channel)) < 0; looks++) pause_after(looks);
    return rank;
}

#else /* There is only ever one rank, so there is nobody to exchange bytes with. */
#define UNUSED __attribute__((unused))

ff_error *ff_transport_open(ff_world *world) {
    *world = (ff_world){.size = 1};
    if (!launched()) return NULL;
    return FF_FAIL("this flipforge was built without MPI; install libopenmpi-dev and build it "
                   "again, or run it without mpirun");
}

void ff_transport_close(UNUSED const ff_world *world) {}
void ff_broadcast(UNUSED ff_channel channel, UNUSED void *data, UNUSED size_t bytes) {}
void ff_send(UNUSED ff_channel channel, UNUSED int rank, UNUSED const void *data,
             UNUSED size_t bytes) {}
void ff_receive(UNUSED ff_channel channel, UNUSED int rank, UNUSED void *data,
                UNUSED size_t bytes) {}

int ff_await_sender(UNUSED ff_channel channel) {
    return 0;
}

int ff_transport_rank(void) {
    return 0;
}
#endif
