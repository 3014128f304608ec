/* Out-of-order and array designators, elided braces, narrowing initialisers and
   compound literals used as lvalues, all inside the loop body. */
// RUN: %agree %s
#include <stdio.h>
#define N 1500
struct point { int x, y, z; };
struct box { struct point low, high; short tag[3]; };
static struct box boxes[N];
static int picked[N];

static int spread(const struct point *p) { return p->x + 10 * p->y + 100 * p->z; }

int main(void)
{
#pragma gp offload
    for (int i = 0; i < N; i++) {
        int weights[6] = { [4] = i, 7, [1] = 2 };
        struct point p = { .z = i % 11, .x = i * 0.5 };
        struct box flat = { 1, 2, i % 5, 4 };
        int *scratch = (int[]){ i, i + 1, i + 2 };
        scratch[i % 3] += 50;
        boxes[i] = (struct box){ .tag[2] = i, .high.y = weights[i % 6], .low = p };
        picked[i] = spread(&(struct point){ .y = scratch[1], 3 }) + flat.low.z + flat.high.x + flat.high.z;
    }
    long long a = 0, b = 0;
    for (int i = 0; i < N; i++) {
        const struct box *q = &boxes[i];
        a += (i + 1LL) * (spread(&q->low) + 3 * spread(&q->high) + q->tag[0] + q->tag[1] + 5 * q->tag[2]);
        b += (i + 1LL) * picked[i];
    }
    printf("boxes %lld\npicked %lld\n", a, b);
    return 0;
}
