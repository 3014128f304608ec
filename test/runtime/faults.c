// Each call of the device table fails in turn. The outcome is the right answer, or an error and status 1.
// RUN: %glued
// RUN: env GP_DEVICE=sim GP_PROFILE=%t.json %step 2> %t.errors
// RUN: FileCheck %s < %t.errors
// CHECK-DAG: step.c:7: error: cannot run this loop on the device that GP_DEVICE names: injected fault
// CHECK-DAG: step.c:7: error: the device failed: injected fault
// CHECK-DAG: step.c:7: error: the device failed in this loop or one queued before it: injected fault
#include "Inputs/glue.h"
#include "devices/device.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOT_REACHED = 3,
    ROWS = 40,
    COLUMNS = 100
};

static atomic_long countdown;
static DeviceStatus injected;

/* Every operation takes at most six words. */
#define FAILING(name)                                                                                        \
    static DeviceStatus failing_##name(long a, long b, long c, long d, long e, long f)                       \
    {                                                                                                        \
        if (--countdown == 0)                                                                                \
            return gpcc_device_fail(injected, "injected fault");                                             \
        return ((DeviceStatus(*)(long, long, long, long, long, long))gpcc_sim_operations.name)(a, b, c, d, e, f); \
    }
#define INSTALL(name) *(void **)&operations.name = failing_##name;
#define OPERATIONS(X)                                                                                        \
    X(load_module) X(find_kernel) X(occupancy) X(launch) X(available_memory) X(allocate) X(release)          \
    X(allocate_pinned) X(copy) X(copy_rows) X(store) X(copy_pieces) X(fill) X(exclusive_or)                  \
    X(create_stream) X(wait) X(create_event) X(record_event) X(follow_event) X(wait_event) X(seconds_between)
OPERATIONS(FAILING)

static void run_program(void)
{
    static DeviceOperations operations;
    Device *device;
    operations = gpcc_sim_operations;
    OPERATIONS(INSTALL)
    EXPECT(operations.open(0, &device) == DEVICE_OK);
    device->operations = &operations;

    unsigned *a = counting_array(ROWS * COLUMNS), *b = counting_array(ROWS * COLUMNS);
    unsigned *expected_a = counting_array(ROWS * COLUMNS), *expected_b = counting_array(ROWS * COLUMNS);
    struct Step steps[] = {dense_step(ROWS, COLUMNS), dense_step(ROWS, COLUMNS), dense_step(ROWS, COLUMNS)};
    steps[0].columns -= 30;
    steps[1].flags = STEP_CONDITIONAL;
    steps[2].flags = STEP_GATHERS;
    steps[2].table_size = ROWS * COLUMNS;
    int outer = gpcc_enter();
    for (int k = 0; k < 3; k++) {
        run_step(steps[k], k % 2 ? a : b, k % 2 ? b : a);
        run_rows(&steps[k], k % 2 ? expected_a : expected_b, k % 2 ? expected_b : expected_a, 0, ROWS);
    }
    gpcc_leave(&outer);
    EXPECT(memcmp(a, expected_a, 4 * ROWS * COLUMNS) == 0 && memcmp(b, expected_b, 4 * ROWS * COLUMNS) == 0);
    _exit(countdown > 0 ? NOT_REACHED : 0);
}

static int outcome(DeviceStatus status, long call)
{
    injected = status;
    countdown = call;
    if (fork() == 0) {
        alarm(60);
        run_program();
    }
    int ending;
    EXPECT(wait(&ending) > 0 && WIFEXITED(ending));
    return WEXITSTATUS(ending);
}

int main(void)
{
    long call = 1;
    for (int failed; (failed = outcome(DEVICE_FAILED, call)) != NOT_REACHED; call++) {
        EXPECT(failed == 1);
        EXPECT(outcome(DEVICE_OUT_OF_MEMORY, call) <= 1);
    }
    EXPECT(call > 30);
}
