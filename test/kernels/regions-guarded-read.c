// A loop waits for a reduced value that decides what it reads, since the host then knows what to copy.
// RUN: %agree --exact --max-up=170000 %s
#include <stdio.h>

enum {
    COUNT = 20000
};

static long marks[COUNT], table[COUNT], picked[COUNT];

int main(void)
{
    for (int i = 0; i < COUNT; i++) {
        marks[i] = i < 9;
        table[i] = i + 1;
    }
    int found = 0;
#pragma gp offload
    for (int i = 0; i < COUNT; i++)
        found += marks[i] > 0;
#pragma gp offload
    for (int i = 0; i < COUNT; i++)
        picked[i] = i < found ? table[i] : 0;
    printf("%ld %ld\n", picked[8], picked[9]);
}
