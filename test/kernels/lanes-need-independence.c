// An inner loop stays with one thread if its order matters, or if it leaves a value that is not folded.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not='to share out' %s
// RUN: %agree --exact %s
// CHECK-COUNT-3: loop offloaded
#include <stdio.h>

static int a[40][50], found[40];

int main(void)
{
    for (int i = 0; i < 40 * 50; i++)
        a[i / 50][i % 50] = i * 11 % 37;
#pragma gp offload
    for (int i = 0; i < 40; i++) {
        int last = -1;
        for (int j = 0; j < 50; j++)
            if (a[i][j] > 30)
                last = j;
        found[i] = last;
    }
#pragma gp offload
    for (int i = 0; i < 40; i++) {
        int running = 0;
        for (int j = 0; j < 50; j++) {
            running += a[i][j];
            a[i][j] = running;
        }
    }
#pragma gp offload
    for (int i = 0; i < 40; i++)
        for (int j = 1; j < 50; j++)
            a[i][j] ^= a[i][j - 1];
    for (int i = 0; i < 40; i++)
        printf("%d %d\n", found[i], a[i][49]);
}
