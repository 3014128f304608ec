// Barriers and warp functions give CUDA's answers, with partial masks and after some threads have left.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %sim_kernels -o %t.so && %t sim %t.so
// RUN: %if cuda && nvcc %{ nvcc -ptx %S/Inputs/kernels.cu -o %t.ptx && %t cuda %t.ptx %}
#include "Inputs/harness.h"

static void check_sum(DeviceModule *module)
{
    long n = 1000003, total, *sum = device_zeros(sizeof total);
    launch(module, "sum", line_of(5, 1024), (void *[]){&n, &sum});
    download(&total, sum, sizeof total);
    EXPECT(total == n * (n - 1) / 2);
}

static void check_early_exit(DeviceModule *module)
{
    unsigned answers[56][8], *memory = device_zeros(sizeof answers);
    launch(module, "cooperate", line_of(1, 64), (void *[]){&memory});
    download(answers, memory, sizeof answers);
    for (unsigned thread = 0; thread < 56; thread++) {
        const unsigned *answer = answers[thread];
        EXPECT(answer[0] == (thread < 32 ? 0xaaaaaaaa : 0xaaaaaa));
        EXPECT(answer[1] == thread / 8 * 8 + 3);
        EXPECT(answer[2] == (thread % 32 < 2 ? thread : thread - 2));
        EXPECT(answer[3] == (thread ^ 1));
        EXPECT(answer[4] == 14);
        EXPECT(answer[5] == 1);
        EXPECT(answer[7] == (thread << 24 | 0x803f));
    }
    EXPECT(answers[6][6] == 2 + 29 + 2);
}

static void check_partial_masks(DeviceModule *module)
{
    unsigned totals[40], *memory = device_zeros(sizeof totals);
    launch(module, "sum_groups", line_of(1, 40), (void *[]){&memory});
    download(totals, memory, sizeof totals);
    for (unsigned thread = 0; thread < 40; thread++)
        EXPECT(totals[thread] == (thread / 8 + 1) * (thread / 8 * 64 + 28));
}

int main(int argc, char **argv)
{
    open_device(argv[1]);
    DeviceModule *module = load_kernels(argv[2]);
    check_sum(module);
    check_early_exit(module);
    check_partial_masks(module);
}
