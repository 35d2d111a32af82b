#include "cluster/cluster.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool is_several(const char *count) { return count && strtol(count, NULL, 10) > 1; }

static bool is_told_to_run_alone(void) {
    const char *wanted = getenv("THRONG_MPI");
    return wanted && !strcmp(wanted, "0");
}

/* Only the tasks of an srun have this. A batch script has SLURM_NTASKS too, but is one process. */
static const char *slurm_task_count(void) { return getenv("SLURM_STEP_NUM_TASKS"); }

/* Starting MPI takes a good part of a second, so ask the launcher first: Open MPI's, MPICH's, or Slurm's with a PMI.
 * NULL if none of them started this process. */
static const char *mpi_process_count(void) {
    if (getenv("OMPI_COMM_WORLD_SIZE")) return getenv("OMPI_COMM_WORLD_SIZE");
    if (getenv("PMI_SIZE")) return getenv("PMI_SIZE");
    return getenv("PMIX_RANK") || getenv("PMI_RANK") ? slurm_task_count() : NULL;
}

static bool was_launched_with_others(void) {
    const char *count = mpi_process_count();
    return is_several(count ? count : slurm_task_count()) && !is_told_to_run_alone();
}

#ifdef WITH_MPI

#include <mpi.h>
#include <stdio.h>

enum { TAG_MESSAGE, TAG_EXCHANGE, TAG_PASS };

static bool joined;
static int rank, size = 1;

bool cluster_join(Error *error) {
    if (!was_launched_with_others()) return true;
    if (!mpi_process_count())
        return fail(error, THRONG_BAD_INPUT,
                    "srun started %s tasks with no way to find each other, so each would do the whole job: "
                    "use `srun --mpi=pmix`, or set THRONG_MPI=0 if each is to run alone",
                    slurm_task_count());
    int provided;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided))
        return fail(error, THRONG_RUN_FAILED, "cannot start MPI");
    joined = true;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size > 1 || fail(error, THRONG_BAD_INPUT,
                            "the launcher belongs to another MPI than the one that throng was built with%s",
                            slurm_task_count() ? "; try `srun --mpi=pmix`" : "");
}

void cluster_leave(void) {
    if (joined) MPI_Finalize();
}

static _Noreturn void give_up(const char *why) {
    fprintf(stderr, "error: rank %d: %s\n", rank, why);
    fflush(stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static int message_size(size_t bytes) {
    if (bytes > INT_MAX) give_up("a message is larger than 2 GiB; use more ranks");
    return (int)bytes;
}

static void resize(Text *message, int length) {
    if (!RESERVE(message->memory, message->bytes, message->capacity, (size_t)length + 1)) give_up("out of memory");
    message->length = (size_t)length;
    message->bytes[length] = '\0';
}

static void receive(const MPI_Status *status, Text *message) {
    int length;
    MPI_Get_count(status, MPI_BYTE, &length);
    resize(message, length);
    MPI_Recv(message->bytes, length, MPI_BYTE, status->MPI_SOURCE, status->MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void send_message(int to, const void *bytes, size_t length) {
    MPI_Send(bytes, message_size(length), MPI_BYTE, to, TAG_MESSAGE, MPI_COMM_WORLD);
}

static bool receive_message(int *from, Text *message) {
    int arrived = 0;
    MPI_Status status;
    /* The first probe may only move a message to where the second finds it. */
    for (int i = 0; i < 2 && !arrived; i++) MPI_Iprobe(MPI_ANY_SOURCE, TAG_MESSAGE, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived) return false;
    *from = status.MPI_SOURCE;
    receive(&status, message);
    return true;
}

static bool agree(bool well, Error *error) {
    int first = well ? size : rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first < size) MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    return well && first == size;
}

static void pass(int from, Text *bytes) {
    MPI_Status status;
    if (rank == from && bytes->failed) give_up("out of memory");
    if (rank == from) MPI_Send(bytes->bytes, message_size(bytes->length), MPI_BYTE, 0, TAG_PASS, MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Probe(from, TAG_PASS, MPI_COMM_WORLD, &status);
        receive(&status, bytes);
    }
}

/* A slab has something to say to few others, so the sizes go first and only then the messages that are not empty. */
static void exchange(const Text *out, Text *in) {
    MPI_Request *requests = malloc(2 * (size_t)size * sizeof(MPI_Request));
    int *lengths = malloc((size_t)size * sizeof *lengths), count = 0;
    if (!requests || !lengths) give_up("out of memory");
    for (int r = 0; r < size; r++) {
        if (out[r].failed) give_up("out of memory");
        lengths[r] = message_size(out[r].length);
    }
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT, lengths, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < size; r++) {
        resize(&in[r], lengths[r]);
        if (lengths[r])
            MPI_Irecv(in[r].bytes, lengths[r], MPI_BYTE, r, TAG_EXCHANGE, MPI_COMM_WORLD, &requests[count++]);
        if (out[r].length)
            MPI_Isend(out[r].bytes, (int)out[r].length, MPI_BYTE, r, TAG_EXCHANGE, MPI_COMM_WORLD, &requests[count++]);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    free(lengths);
    free(requests);
}

static void add(uint64_t *values, size_t count) {
    MPI_Allreduce(MPI_IN_PLACE, values, message_size(count), MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static void least(double *values, size_t count) {
    MPI_Allreduce(MPI_IN_PLACE, values, message_size(count), MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
}

const Peers *cluster_peers(void) {
    static Peers peers;
    peers = (Peers){rank, size, exchange, add, least, agree, pass, send_message, receive_message};
    return size > 1 ? &peers : NULL;
}

void cluster_abort(const char *why) {
    if (joined) give_up(why);
}

#else

bool cluster_join(Error *error) {
    return !was_launched_with_others() ||
           fail(error, THRONG_BAD_INPUT, "this throng was built without MPI; THRONG_MPI=0 lets each process run alone");
}

void cluster_leave(void) {}
const Peers *cluster_peers(void) { return NULL; }
void cluster_abort(const char *why UNUSED) {}

#endif
