/* Control flow inside an iteration: continue, switch with fall-through, do-while, break and goto
   out of inner loops, and elements that skipped iterations must leave untouched. */
// RUN: %agree %s
#include <math.h>
#include <stdio.h>

#define N 3011
enum material { VOID, GAS, FOAM, METAL };
static double root[N];
static int hops[N], pair[N];

int main(void)
{
    double sr = 0;
    long sh = 0, sp = 0;

    for (int i = 0; i < N; i++)
        root[i] = 0.25;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        double target = 2.0 + i, x, change;
        switch ((enum material)(i * 5 % 4)) {
        case VOID:
            continue;
        case METAL:
            target *= 3.0;
            /* fall through */
        case FOAM:
            target += 10.0;
            break;
        default:
            break;
        }
        x = target;
        do {
            change = (x * x * x - target) / (3 * x * x);
            x -= change;
        } while (fabs(change) > 1e-12 * x);
        root[i] = x;
    }
#pragma gp offload
    for (int i = 1; i < N; i++) {
        long v = i;
        int count, p, q = 0;
        for (count = 0; count < 150; count++) {
            if (v == 1)
                break;
            v = v % 2 ? 3 * v + 1 : v / 2;
        }
        hops[i] = count;
        for (p = 0; p < 40; p++)
            for (q = p; q < 40; q++)
                if (p * p + q * q == i)
                    goto found;
        p = q = 0;
found:
        pair[i] = 100 * p + q;
    }
    for (int i = 0; i < N; i++) {
        sr += root[i] * (i % 43 + 1);
        sh += hops[i] * (i % 43 + 1);
        sp += pair[i] * (i % 43 + 1);
    }
    printf("roots %.10e\nhops %ld\npairs %ld\n", sr, sh, sp);
    return 0;
}
