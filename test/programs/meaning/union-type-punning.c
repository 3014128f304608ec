/* A union is written through one member and read through another; partial writes keep
   the other bytes, and subnormal floats are not flushed to zero. */
// RUN: %agree %s
#include <stdint.h>
#include <stdio.h>
#define N 2048
union word { float real; uint32_t bits; unsigned char byte[4]; };
static union word words[N];
static uint32_t tiny[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        words[i].real = 1.0f + (float)i / 7.0f;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        union word w = { .bits = 4u * (uint32_t)i + 4u };
        w.real = w.real * 0.5f;
        tiny[i] = w.bits;
        words[i].byte[i % 2] ^= (unsigned char)(words[i].bits >> 20);
    }
    unsigned long long a = 0, b = 0;
    for (int i = 0; i < N; i++) {
        a += (i + 1ull) * words[i].bits;
        b += (i + 1ull) * tiny[i];
    }
    printf("words %llu\nsubnormal %llu\n", a, b);
    return 0;
}
