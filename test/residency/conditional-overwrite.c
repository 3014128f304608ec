// An output that is written in full is not copied in, even if some elements are then written again.
// RUN: %agree --exact --max-up=160000 %s
#include <stdio.h>

enum {
    COUNT = 20000
};

static long input[COUNT], output[COUNT];

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        input[i] = i % 9;
#pragma gp offload
    for (int i = 0; i < COUNT; i++) {
        output[i] = input[i] * 2;
        if (input[i] > 3)
            output[i] += 100;
    }
    long total = 0;
    for (int i = 0; i < COUNT; i++)
        total += output[i] * (i % 7);
    printf("%ld\n", total);
}
