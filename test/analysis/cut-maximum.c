// A maximum whose store cuts off bits depends on the order, so the original loop runs.
// RUN: %agree --host-allowed %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    unsigned char most = 0;
#pragma gp offload
    for (int i = 0; i < 700; i++)
        if (i * 37 % 500 > most)
            most = i * 37 % 500;
    printf("%d\n", most);
}
