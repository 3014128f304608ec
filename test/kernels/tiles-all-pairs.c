// What every iteration reads of the other bodies is loaded once for a block.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <math.h>
#include <stdio.h>

static struct {
    float x, y, mass;
} bodies[301];
static float pull[301];

static void attract(int count)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: where its sizes allow, tiles of 'bodies' pass through shared memory
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int j = 0; j < count; j++) {
            float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y, mass = bodies[j].mass;
            if (j != i)
                sum += mass * dx / sqrtf(dx * dx + dy * dy);
        }
        pull[i] += sum;
    }
}

int main(void)
{
    for (int i = 0; i < 301; i++) {
        bodies[i].x = i * 0.37f;
        bodies[i].y = i * i % 41;
        bodies[i].mass = 1 + i % 3;
    }
    attract(301);
    attract(128);
    attract(5);
    for (int i = 0; i < 301; i++)
        printf("%a\n", pull[i]);
}
