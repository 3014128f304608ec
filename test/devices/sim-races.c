// Kernels that are built with checks show their races and misaligned accesses, and only those.
// RUN: g++ -x c++ -std=c++17 -O1 -w -shared -fPIC -fno-strict-aliasing -fno-exceptions -fsanitize=thread \
// RUN:     --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 -nodefaultlibs \
// RUN:     -Wl,-z,defs -include %root/runtime/devices/sim/shim.h %S/Inputs/races.cu -lc -lm -o %t.so
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %t %t.so | FileCheck %s --match-full-lines
#include "Inputs/harness.h"

enum {
    BYTES = 16 << 10
};

static DeviceModule *module;

static void run(const char *name, unsigned blocks, int is_sound)
{
    void *memory = device_zeros(BYTES);
    launch(module, name, line_of(blocks, 64), (void *[]){&memory, &is_sound});
}

/* Each kernel has a sound form, and one that races. */
static void try_both(const char *name, unsigned blocks)
{
    run(name, blocks, 1);
    const char *race = operations->take_race(stream);
    printf("%s: %s\n", name, race ? race : "none");
    run(name, blocks, 0);
    run(name, blocks, 1);
    race = operations->take_race(stream);
    printf("%s\n", race ? race : "none");
    MUST(operations->wait(stream));
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    open_device("sim");
    module = load_kernels(argv[1]);

    // CHECK: add: none
    // CHECK-NEXT: thread {{[0-9]+}} of block (0, 0, 0) reads global memory that thread {{[0-9]+}} writes (in simulated kernel add)
    try_both("add", 1);
    // CHECK-NEXT: cross_blocks: none
    // CHECK-NEXT: thread {{.*}} global memory that a thread of another block {{.*}}
    try_both("cross_blocks", 2);
    // CHECK-NEXT: share: none
    // CHECK-NEXT: thread {{.*}} shared memory that thread {{.*}}
    try_both("share", 3);
    // CHECK-NEXT: reuse: none
    // CHECK-NEXT: thread {{.*}} shared memory that thread {{.*}}
    try_both("reuse", 1);
    // CHECK-NEXT: pass_in_warp: none
    // CHECK-NEXT: thread {{.*}} reads global memory that thread {{[0-9]+}} writes {{.*}}
    try_both("pass_in_warp", 1);
    // CHECK-NEXT: end_last: none
    // CHECK-NEXT: thread {{.*}} reads global memory that a thread of another block writes {{.*}}
    try_both("end_last", 4);
    // CHECK-NEXT: set_flag: none
    // CHECK-NEXT: thread {{.*}} writes global memory that {{.*}} writes {{.*}}
    try_both("set_flag", 2);
    // CHECK-NEXT: watch_update: none
    // CHECK-NEXT: thread {{.*(reads global .* atomically updates|atomically updates global .* reads)}} {{.*}}
    try_both("watch_update", 2);
    // CHECK-NEXT: split_word: none
    // CHECK-NEXT: thread {{.*}} writes global memory that {{.*}} writes {{.*}}
    try_both("split_word", 1);
    // CHECK-NEXT: copy_rows: none
    // CHECK-NEXT: thread {{.*}} writes global memory that {{.*}} writes {{.*}}
    try_both("copy_rows", 1);

    run("load_word", 1, 1);
    MUST(operations->wait(stream));
    run("load_word", 1, 0);
    EXPECT(operations->wait(stream) == DEVICE_FAILED);
    // CHECK-NEXT: misaligned address (in simulated kernel load_word)
    puts(gpcc_device_message());
}
