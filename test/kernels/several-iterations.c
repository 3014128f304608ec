// The threads of a reduction take several iterations at a time, and the rest one by one.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static int values[100003];

int main(void)
{
    for (int i = 0; i < 100003; i++)
        values[i] = i * 31 % 997;
    for (int count = 100003; count > 0; count /= 7) {
        long sum = 0;
        int last = -1;
#pragma gp offload
        // CHECK: :[[@LINE+1]]:9: remark: each thread takes 8 iterations at a time
        for (int i = 0; i < count; i++) {
            if (values[i] % 3 == 0)
                continue;
            sum += values[i];
            last = i;
        }
        printf("%ld %d\n", sum, last);
    }
}
