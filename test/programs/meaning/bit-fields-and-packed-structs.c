/* Bit-fields wrap and sign-extend, packed members sit at odd addresses,
   and members the loop does not write keep their values. */
// RUN: %agree %s
#include <stdio.h>
#define N 2001
struct flags { unsigned kind : 3; signed delta : 5; unsigned : 0; unsigned keep : 7, count : 9; };
struct __attribute__((packed)) record { char tag; double weight; short keep; int total; };
static struct flags flags[N];
static struct record records[N];

int main(void)
{
    for (int i = 0; i < N; i++) {
        flags[i] = (struct flags){ .kind = i % 8, .delta = i % 31 - 15, .keep = i % 127, .count = i % 512 };
        records[i] = (struct record){ (char)(i % 100), i * 0.5, (short)(i % 999), i };
    }
#pragma gp offload
    for (int i = 0; i < N; i++) {
        flags[i].kind += 5;
        flags[i].count += 300;
        flags[i].delta = -flags[i].delta;
        records[i].weight += flags[i].delta;
        records[i].total += records[i].tag + (flags[i].kind - 4 < 0) + (int)sizeof(struct record);
    }
    long long f = 0, r = 0;
    double w = 0;
    for (int i = 0; i < N; i++) {
        f += (i + 1LL) * (flags[i].kind + 8 * flags[i].delta + 256 * flags[i].keep + 3 * flags[i].count);
        r += (i + 1LL) * (records[i].tag + 7 * records[i].keep + 11 * records[i].total);
        w += (i + 1) * records[i].weight;
    }
    printf("flags %lld\nrecords %lld\nweight %.10e\n", f, r, w);
    return 0;
}
