// Whichever call of the device fails, on whichever thread, the transfer says so and the next one works.
// RUN: %gcc -O2 %s %runtime -o %t && %t
#include "Inputs/harness.h"

#include <stdatomic.h>

static atomic_int calls_to_failure;

static DeviceStatus count_call(void)
{
    return --calls_to_failure == 0 ? gpcc_device_fail(DEVICE_FAILED, "planted failure") : DEVICE_OK;
}

static DeviceStatus copy(DeviceStream *on, CopyDirection direction, void *to, const void *from, size_t size)
{
    DEVICE_TRY(count_call());
    return operations->copy(on, direction, to, from, size);
}

static DeviceStatus allocate_pinned(Device *on, size_t size, void **memory)
{
    DEVICE_TRY(count_call());
    return operations->allocate_pinned(on, size, memory);
}

static DeviceStatus record_event(DeviceStream *on, DeviceEvent *event)
{
    DEVICE_TRY(count_call());
    return operations->record_event(on, event);
}

static DeviceStatus wait_event(Device *on, DeviceEvent *event)
{
    DEVICE_TRY(count_call());
    return operations->wait_event(on, event);
}

int main(void)
{
    open_device("sim");
    static DeviceOperations failing;
    failing = *operations;
    failing.copy = copy;
    failing.allocate_pinned = allocate_pinned;
    failing.record_event = record_event;
    failing.wait_event = wait_event;
    device->operations = &failing;

    size_t size = 2 << 20;
    char *sent = random_bytes(size), *received = malloc(size), *memory = device_zeros(size);
    for (int call = 1; call <= 8; call++) {
        for (TransferKind kind = TRANSFER_UP; kind <= TRANSFER_DOWN; kind++) {
            gpcc_device_fail(DEVICE_FAILED, "an older message");
            calls_to_failure = call;
            EXPECT(gpcc_transfer(stream, kind, received, memory, size) == DEVICE_FAILED);
            EXPECT(strcmp(gpcc_device_message(), "planted failure") == 0);
        }
    }
    upload(memory, sent, size);
    download(received, memory, size);
    EXPECT(memcmp(sent, received, size) == 0);
    free(sent);
    free(received);
}
