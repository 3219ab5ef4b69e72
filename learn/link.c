#include "learn/link.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether a launcher started us as one of several, by what each kind leaves in the environment. */
static bool launched(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size) size = getenv("PMI_SIZE");
    if (!size && getenv("PMIX_RANK")) size = getenv("SLURM_STEP_NUM_TASKS");
    return size && strcmp(size, "1") != 0;
}

#ifdef FF_WITH_MPI
#include <mpi.h>
#include <time.h>

ff_error *ff_link_open(ff_link *link) {
    *link = (ff_link){.size = 1, .local_size = 1};
    if (!launched()) return NULL;
    int provided = 0;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS)
        return FF_FAIL("cannot start MPI");
    MPI_Comm_rank(MPI_COMM_WORLD, &link->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &link->size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &link->local_size);
    MPI_Comm_free(&machine);
    if (link->size > 1) return NULL;
    MPI_Finalize();
    return FF_FAIL("this launcher is not of the MPI that flipforge was built with; use its mpirun");
}

void ff_link_close(const ff_link *link) {
    if (link->size > 1) MPI_Finalize();
}

static void await(MPI_Request *request) {
    for (long tries = 0;; tries++) {
        int done = 0;
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done) return;
        if (tries > 200) nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

/* MPI counts in int. */
static int piece(size_t bytes) {
    return bytes < 1U << 30 ? (int)bytes : 1 << 30;
}

/* Each transfer begins with an empty message, awaited asleep. The bytes then move at full speed. */
void ff_link_broadcast(void *data, size_t bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    await(&request);
    for (size_t done = 0; done < bytes; done += (size_t)piece(bytes - done))
        MPI_Bcast((char *)data + done, piece(bytes - done), MPI_BYTE, 0, MPI_COMM_WORLD);
}

void ff_link_send(int rank, const void *data, size_t bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Issend(NULL, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
    await(&request);
    for (size_t done = 0; done < bytes; done += (size_t)piece(bytes - done))
        MPI_Send((const char *)data + done, piece(bytes - done), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

void ff_link_receive(int rank, void *data, size_t bytes) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(NULL, 0, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
    await(&request);
    for (size_t done = 0; done < bytes; done += (size_t)piece(bytes - done))
        MPI_Recv((char *)data + done, piece(bytes - done), MPI_BYTE, rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

#else /* There is only ever one rank, so there is nobody to exchange bytes with. */

ff_error *ff_link_open(ff_link *link) {
    *link = (ff_link){.size = 1, .local_size = 1};
    if (!launched()) return NULL;
    return FF_FAIL("this flipforge was built without MPI; install libopenmpi-dev and build it "
                   "again, or run it without mpirun");
}

void ff_link_close(const ff_link *link) {
    (void)link;
}

void ff_link_broadcast(void *data, size_t bytes) {
    (void)data, (void)bytes;
}

void ff_link_send(int rank, const void *data, size_t bytes) {
    (void)rank, (void)data, (void)bytes;
}

void ff_link_receive(int rank, void *data, size_t bytes) {
    (void)rank, (void)data, (void)bytes;
}
#endif
