#include "analysis/mpi_calls.h"

#include <string.h>

#include "ir/walk.h"
#include "support/text.h"

#define OUT "const void *out, int out_count, MPI_Datatype out_type, "
#define IN "void *in, int in_count, MPI_Datatype in_type, "
#define OUTS "const void *out, const int *out_counts, const int *out_starts, MPI_Datatype out_type, "
#define INS "void *in, const int *in_counts, const int *in_starts, MPI_Datatype in_type, "
#define REDUCED "const void *out, void *in, int in_count, MPI_Datatype in_type, MPI_Op op, "
#define PEER "int peer, int tag, "
#define COMM "MPI_Comm comm"
#define REQUEST ", MPI_Request *request"

#define SEND "gpcc_mpi_touch(site, out, out_count, out_type, GPCC_READ);\n"
/* The only negative destination is MPI_PROC_NULL. */
#define SEND_TO_PEER "if (peer >= 0) " SEND
#define SEND_TO_EACH "gpcc_mpi_touch(site, out, out_count * ranks, out_type, GPCC_READ);\n"
#define SEND_PARTS "gpcc_mpi_touch_parts(site, out, ranks, out_counts, out_starts, out_type, GPCC_READ);\n"
#define CONTRIBUTE "gpcc_mpi_touch(site, out, in_count, in_type, GPCC_READ);\n"
/* A message may be shorter than its buffer. This also covers the read that MPI_IN_PLACE implies. */
#define MAY_WRITE "GPCC_WRITE | GPCC_AT_MOST"
#define RECEIVE "gpcc_mpi_touch(site, in, in_count, in_type, " MAY_WRITE ");\n"
#define RECEIVE_FROM_EACH "gpcc_mpi_touch(site, in, in_count * ranks, in_type, " MAY_WRITE ");\n"
#define RECEIVE_PARTS "gpcc_mpi_touch_parts(site, in, ranks, in_counts, in_starts, in_type, " MAY_WRITE ");\n"
#define SET(name, count) "gpcc_touch_bytes(site, " name ", " count " * sizeof *" name ", " MAY_WRITE ");\n"
#define STATUS SET("status", "1")

/* Arguments that a rank does not use may be garbage, so they are not examined. */
#define COLLECTIVE "const long ranks = gpcc_mpi_ranks(site, comm);\n"
#define ROOTED COLLECTIVE "const int is_root = ranks > 0 && gpcc_mpi_rank(comm) == root;\n"
#define ON_ALL "if (ranks > 0) "
#define ON_ROOT "if (is_root) "
#define ON_OTHERS "if (ranks > 0 && !is_root) "

#define STARTED_SEND "if (!error) gpcc_start_request(request, sizeof *request, 0);\n"
#define STARTED_RECEIVE "if (!error) gpcc_mpi_start_receive(request, in, in_count, in_type);\n"
#define AWAIT(count)                                                                                         \
    SET("requests", count) "gpcc_await_requests(site, requests, " count ", sizeof *requests);\n"
#define AWAITED "gpcc_finish_requests(site, sizeof *requests);\n"
#define REQUESTS "int count, MPI_Request *requests, "

static const MpiCall table[] = {
    {" Send Ssend Rsend Bsend ", OUT PEER COMM, SEND_TO_PEER, "", false},
    {" Recv ", IN PEER COMM ", MPI_Status *status", RECEIVE STATUS, "", false},
    {" Sendrecv ", OUT PEER IN "int source, int source_tag, " COMM ", MPI_Status *status",
     SEND_TO_PEER RECEIVE STATUS, "", false},
    {" Sendrecv_replace ", IN PEER "int source, int source_tag, " COMM ", MPI_Status *status", RECEIVE STATUS,
     "", false},
    {" Probe ", PEER COMM ", MPI_Status *status", STATUS, "", false},
    {" Iprobe ", PEER COMM ", int *flag, MPI_Status *status", SET("flag", "1") STATUS, "", false},
    {" Get_count ", "const MPI_Status *status, MPI_Datatype unit, int *count",
     "gpcc_touch_bytes(site, status, sizeof *status, GPCC_READ);\n" SET("count", "1"), "", false},

    {" Isend Issend Irsend Ibsend ", OUT PEER COMM REQUEST, SEND_TO_PEER SET("request", "1"), STARTED_SEND,
     true},
    {" Irecv ", IN PEER COMM REQUEST, RECEIVE SET("request", "1"), STARTED_RECEIVE, true},
    {" Wait ", "MPI_Request *requests, MPI_Status *status", STATUS AWAIT("1"), AWAITED, false},
    {" Test ", "MPI_Request *requests, int *flag, MPI_Status *status", SET("flag", "1") STATUS AWAIT("1"),
     AWAITED, false},
    {" Waitall ", REQUESTS "MPI_Status *statuses", SET("statuses", "count") AWAIT("count"), AWAITED, false},
    {" Testall ", REQUESTS "int *flag, MPI_Status *statuses",
     SET("flag", "1") SET("statuses", "count") AWAIT("count"), AWAITED, false},
    {" Waitany ", REQUESTS "int *which, MPI_Status *status", SET("which", "1") STATUS AWAIT("count"), AWAITED,
     false},
    {" Testany ", REQUESTS "int *which, int *flag, MPI_Status *status",
     SET("which", "1") SET("flag", "1") STATUS AWAIT("count"), AWAITED, false},
    {" Waitsome Testsome ", REQUESTS "int *done, int *which, MPI_Status *statuses",
     SET("done", "1") SET("which", "count") SET("statuses", "count") AWAIT("count"), AWAITED, false},

    {" Comm_rank Comm_size ", COMM ", int *answer", SET("answer", "1"), "", false},
    {" Cart_shift ", COMM ", int axis, int step, int *source, int *peer", SET("source", "1") SET("peer", "1"),
     "", false},
    /* Programs time themselves between barriers. */
    {" Barrier ", COMM, "gpcc_wait();\n", "", false},
    {" Bcast ", IN "int root, " COMM,
     ROOTED ON_ROOT "gpcc_mpi_touch(site, in, in_count, in_type, GPCC_READ);\n" ON_OTHERS RECEIVE, "", false},
    {" Reduce ", REDUCED "int root, " COMM, ROOTED ON_ALL CONTRIBUTE ON_ROOT RECEIVE, "", false},
    {" Allreduce Scan Exscan ", REDUCED COMM, CONTRIBUTE RECEIVE, "", false},
    {" Iallreduce ", REDUCED COMM REQUEST, CONTRIBUTE RECEIVE SET("request", "1"), STARTED_RECEIVE, true},
    {" Gather ", OUT IN "int root, " COMM, ROOTED ON_ALL SEND ON_ROOT RECEIVE_FROM_EACH, "", false},
    {" Gatherv ", OUT INS "int root, " COMM, ROOTED ON_ALL SEND ON_ROOT RECEIVE_PARTS, "", false},
    {" Scatter ", OUT IN "int root, " COMM, ROOTED ON_ROOT SEND_TO_EACH ON_ALL RECEIVE, "", false},
    {" Scatterv ", OUTS IN "int root, " COMM, ROOTED ON_ROOT SEND_PARTS ON_ALL RECEIVE, "", false},
    {" Allgather ", OUT IN COMM, COLLECTIVE SEND RECEIVE_FROM_EACH, "", false},
    {" Allgatherv ", OUT INS COMM, COLLECTIVE SEND RECEIVE_PARTS, "", false},
    {" Alltoall ", OUT IN COMM, COLLECTIVE SEND_TO_EACH RECEIVE_FROM_EACH, "", false},
    {" Alltoallv ", OUTS INS COMM, COLLECTIVE SEND_PARTS RECEIVE_PARTS, "", false},
};

static bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

const MpiCall *find_mpi_call(const Function *function)
{
    if (!function->is_system || function->body || !has_prefix(function->name, "MPI_"))
        return NULL;
    const char *word = format(" %s ", function->name + strlen("MPI_"));
    for (size_t i = 0; i < sizeof table / sizeof table[0]; i++)
        if (strstr(table[i].names, word))
            return &table[i];
    return NULL;
}

bool shares_memory_with_ranks(const Unit *unit)
{
    const List functions = functions_named_in(unit);
    FOR_EACH (const Function, function, functions)
        if (has_prefix(function->name, "MPI_Win_") || strcmp(function->name, "shm_open") == 0 ||
            strcmp(function->name, "shmat") == 0)
            return true;
    return false;
}

List known_mpi_functions(const Unit *unit)
{
    if (shares_memory_with_ranks(unit))
        return (List){0};
    List known = {0};
    const List functions = functions_named_in(unit);
    FOR_EACH (const Function, function, functions)
        if (find_mpi_call(function))
            list_append(&known, function);
    /* The stubs that programs bring for serial builds cannot explain their datatypes. */
    return known.count > 0 && strstr(unit->text, "PMPI_Type_get_true_extent") ? known : (List){0};
}
