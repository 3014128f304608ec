// nrand48 uses the multiplier and addend that lcong48 has set, until srand48 takes them back.
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            lcong48((unsigned short[]){1, 2, 3, 0xb175, 0xa2e7, 0x2875, 1});
        if (round == 2)
            srand48(1);
        long sum = 0;
#pragma gp offload
        for (int i = 0; i < 2000; i++) {
            unsigned short state[3] = {7, i, 9};
            sum += nrand48(state) % 1000;
        }
        printf("%ld %ld\n", sum, lrand48());
    }
}
