// Running out of memory leaves the device usable.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %t sim
// RUN: %if cuda %{ %t cuda %}
#include "Inputs/harness.h"

int main(int argc, char **argv)
{
    open_device(argv[1]);
    void *memory;
    EXPECT(operations->allocate(device, 2 * device->properties.memory, &memory) == DEVICE_OUT_OF_MEMORY);
    long value = 1;
    download(&value, device_zeros(sizeof value), sizeof value);
    EXPECT(value == 0);
}
