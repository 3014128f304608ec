// A shared-out loop whose length follows a sequential one stops at its own end, on host threads too.
// RUN: %agree --exact %s
#include <stdio.h>

static int a[9][2];

int main(int argc, char **argv)
{
#pragma gp offload
    for (int i = 0; i < 9; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k <= argc; k++)
                a[j][k] = 3 * a[j][k] + i;
    for (int j = 0; j < 9; j++)
        printf("%d\n", a[j][0]);
}
