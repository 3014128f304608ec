// The simulated device names what would stop or hang a card.
// RUN: %gcc -O2 %s %runtime -o %t && %sim_kernels -o %t.so
// RUN: %t %t.so trap | FileCheck %s --check-prefix=TRAP
// RUN: %t %t.so deadlock | FileCheck %s --check-prefix=DEADLOCK
// RUN: %t %t.so store | FileCheck %s --check-prefix=BEYOND
// RUN: %t %t.so recurse | FileCheck %s --check-prefix=STACK
// TRAP: a thread trapped (in simulated kernel trap)
// DEADLOCK: threads wait for each other
// BEYOND: an illegal memory access was encountered (in simulated kernel store)
// STACK: an illegal memory access was encountered (in simulated kernel recurse)
#include "Inputs/harness.h"

int main(int argc, char **argv)
{
    open_device("sim");
    char *memory = device_zeros(256), *end = memory + 256;
    int depth = 10000000;
    void *store_parameters[] = {&end}, *recurse_parameters[] = {&depth, &memory};
    launch(load_kernels(argv[1]), argv[2], line_of(2, 64),
           strcmp(argv[2], "store") == 0 ? store_parameters : recurse_parameters);
    EXPECT(operations->wait(stream) == DEVICE_FAILED);
    puts(gpcc_device_message());
}
