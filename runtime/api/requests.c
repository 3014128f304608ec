/* MPI's requests in flight. A receive fills its buffer at any time until its wait returns, so a loop that
   runs meanwhile may take a half-filled buffer to the device. So the wait declares the write again. */
#include "gpcc/runtime.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REQUESTS = 256 /* any more are unknown, which is safe */
};

typedef struct {
    uint64_t handle;
    struct gpcc_message received;
    const void *awaited_at; /* during a wait for it: where the program keeps its handle */
} Request;

static __thread Request requests[MAX_REQUESTS];
/* MPI_REQUEST_NULL, learnt from what a finished request's handle turns into. */
static __thread uint64_t null_handle;
static __thread bool knows_null_handle;

/* Makes one row of the innermost rows and their gaps. */
static void fill_gaps(struct gpcc_message *message)
{
    const long reach = (message->dimensions[0].count - 1) * message->dimensions[0].stride;
    message->address += reach < 0 ? reach : 0;
    message->size += labs(reach);
    message->rank--;
    memmove(message->dimensions, message->dimensions + 1,
            (size_t)message->rank * sizeof *message->dimensions);
}

void gpcc_repeat(struct gpcc_message *message, long count, long stride)
{
    if (count == 1)
        return;
    if (count < 1 || (message->rank == 0 && stride == message->size)) {
        message->size *= count;
        return;
    }
    if (message->rank == sizeof message->dimensions / sizeof *message->dimensions)
        fill_gaps(message);
    message->dimensions[message->rank++] = (struct gpcc_dimension){count, stride};
}

static uint64_t handle_at(const void *address, long handle_size)
{
    uint64_t handle = 0;
    memcpy(&handle, address, (size_t)handle_size);
    return handle;
}

void gpcc_start_request(const void *request, long handle_size, const struct gpcc_message *received)
{
    /* Outside a scope, other code may finish it unseen, and MPI would give its handle to another. */
    if (gpcc_in_scope && gpcc_requests < MAX_REQUESTS && handle_size <= (long)sizeof(uint64_t))
        requests[gpcc_requests++] =
            (Request){handle_at(request, handle_size), received ? *received : (struct gpcc_message){0}, NULL};
}

/* Requests that were complete from the start may share one handle. */
static bool mark_awaited(const void *address, long handle_size)
{
    if (handle_size > (long)sizeof(uint64_t))
        return false;
    const uint64_t handle = handle_at(address, handle_size);
    for (int i = 0; i < gpcc_requests; i++) {
        if (requests[i].handle == handle && !requests[i].awaited_at) {
            requests[i].awaited_at = address;
            return true;
        }
    }
    return knows_null_handle && handle == null_handle;
}

void gpcc_await_requests(struct gpcc_site *site, const void *handles, long count, long handle_size)
{
    bool are_known = true;
    for (long i = 0; i < count; i++)
        are_known &= mark_awaited((const char *)handles + i * handle_size, handle_size);
    if (are_known || !gpcc_resident)
        return;
    /* No other code has run, so the known requests stay known, and the scope goes on. */
    const int count_before = gpcc_requests;
    const int was_in_scope = gpcc_in_scope;
    gpcc_escape(site, NULL, 0);
    gpcc_requests = count_before;
    gpcc_in_scope = was_in_scope;
}

void gpcc_finish_requests(struct gpcc_site *site, long handle_size)
{
    int kept = 0;
    for (int i = 0; i < gpcc_requests; i++) {
        Request request = requests[i];
        const uint64_t now = request.awaited_at ? handle_at(request.awaited_at, handle_size) : request.handle;
        request.awaited_at = NULL;
        if (now == request.handle) {
            requests[kept++] = request;
            continue;
        }
        null_handle = now;
        knows_null_handle = true;
        gpcc_touch_message(site, &request.received, GPCC_WRITE | GPCC_AT_MOST);
    }
    gpcc_requests = kept;
}
