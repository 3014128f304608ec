/* Implicit conversions that only C allows: void * to an object pointer, int to enum,
   arithmetic on an enum, and an enum without negative members behaving as unsigned. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#define N 2000
enum phase { SOLID, LIQUID, GAS, PLASMA };

static int doubled(const void *item)
{
    const int *value = item;
    return 2 * *value;
}

static void advance(void *output, const void *input, enum phase *state, int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++) {
        int *out = output;
        const int *in = input;
        enum phase p = in[i] % 3;
        p++;
        p += i & 1;
        state[i] = p % 4;
        out[i] = doubled(&in[i]) + 1000 * (state[i] - 2 > 0);
    }
}

int main(void)
{
    int *in = malloc(N * sizeof *in), *out = malloc(N * sizeof *out);
    enum phase *state = malloc(N * sizeof *state);
    for (int i = 0; i < N; i++)
        in[i] = i * 7 % 53;
    advance(out, in, state, N);
    long long a = 0, b = 0;
    for (int i = 0; i < N; i++) {
        a += (i + 1LL) * out[i];
        b += (i + 1LL) * state[i];
    }
    printf("out %lld\nstate %lld\n", a, b);
    free(in);
    free(out);
    free(state);
    return 0;
}
