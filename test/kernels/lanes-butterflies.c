// Lanes share out both the groups of a pass and the butterflies of a group, whose numbers change with the pass.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

enum {
    SIGNALS = 5,
    LENGTH = 128
};

static int signals[SIGNALS][LENGTH];

int main(void)
{
    for (int i = 0; i < SIGNALS * LENGTH; i++)
        signals[i / LENGTH][i % LENGTH] = i * 7 % 11;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}to share out 'i', 'group', 'k'; 'work' is in shared memory
    for (int signal = 0; signal < SIGNALS; signal++) {
        int work[LENGTH];
        for (int i = 0; i < LENGTH; i++)
            work[i] = signals[signal][i];
        for (int run = 1; run < LENGTH; run *= 2)
            for (int group = 0; group < LENGTH / 2 / run; group++)
                for (int k = 0; k < run; k++) {
                    const int near = 2 * group * run + k, a = work[near], b = work[near + run];
                    work[near] = a + b;
                    work[near + run] = a - b + group;
                }
        for (int i = 0; i < LENGTH; i++)
            signals[signal][i] = work[i];
    }
    for (int i = 0; i < LENGTH; i++)
        printf("%d\n", signals[i % SIGNALS][i]);
}
