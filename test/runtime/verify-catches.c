// GP_VERIFY catches one repeated index on one thread: however small the difference, and whatever the loop calls.
// RUN: %gpcc -O2 -fgp-sim %s -o %t
// DEFINE: %{verify} = env GP_VERIFY=1 GP_DEVICE=host OMP_NUM_THREADS=1 not %t
// RUN: %{verify} slight 2>&1 | FileCheck %s --check-prefix=SLIGHT
// RUN: %{verify} member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %{verify} checked 2>&1 | FileCheck %s --check-prefix=CHECKED
// RUN: %{verify} fatal 2>&1 | FileCheck %s --check-prefix=FATAL --implicit-check-not=Assertion
#include <assert.h>

enum {
    LENGTH = 1000
};

float reals[LENGTH];
int to[LENGTH], counts[LENGTH];
struct {
    double place;
    int number;
} particles[LENGTH];

int main(int argc, char **argv)
{
    for (int i = 0; i < LENGTH; i++)
        to[i] = i == 77 ? 76 : i;
    switch (argv[1][0]) {
    case 's':
        // SLIGHT: :[[@LINE+2]]: error: GP_VERIFY: reals[76] is 1.00007701 after the original loop, but 1.00007606
#pragma gp offload
        for (int i = 0; i < LENGTH; i++)
            reals[to[i]] = 1 + i * 1e-6f;
        break;
    case 'm':
        // MEMBER: a member of particles[76] is 77 after the original loop, but 76 after running it backwards
#pragma gp offload
        for (int i = 0; i < LENGTH; i++)
            particles[to[i]].number = i;
        break;
    case 'c':
        // CHECKED: counts[76] is 77 after the original loop, but 76 after running it backwards
#pragma gp offload
        for (int i = 0; i < LENGTH; i++) {
            assert(to[i] >= 0);
            counts[to[i]] = i;
        }
        break;
    default:
        // FATAL: this loop ends the program if it runs backwards, but not in order
#pragma gp offload
        for (int i = 0; i < LENGTH; i++) {
            assert(counts[to[i]] <= i);
            counts[to[i]] = i;
        }
    }
}
