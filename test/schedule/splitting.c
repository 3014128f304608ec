// A range is cut where its dependences begin or end.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "Inputs/data.h"

enum { N = 3001, TOWNS = 12 };
static double phase[N], mirror[N], width[TOWNS][TOWNS];

static void widest_routes(int towns)
{
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded in a new order
    // CHECK: remark: kernel 1, in a loop on the host, runs line {{.*}}: 'from' on y, 'to' on x
    for (int via = 0; via < towns; via++)
        for (int from = 0; from < towns; from++)
            for (int to = 0; to < towns; to++)
                width[from][to] += 0.01 * width[from][via] * width[via][to];
}

int main(void)
{
    FILL(phase, 1), FILL(width, 2);
    widest_routes(TOWNS);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded in a new order, as 3 kernels
    for (int i = 0; i < N; i++)
        phase[i] -= 0.5 * phase[N / 2];
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded in a new order, as 2 kernels
    for (int i = 0; i < N; i++) {
        double other = phase[N - 1 - i] + 1;
        phase[i] = other * 2;
        mirror[i] = other;
    }
    SHOW(phase), SHOW(mirror), SHOW(width);
}
