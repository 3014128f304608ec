// The tightest CPU quota of the process's control group and those above it counts, in either version.
// RUN: %gcc -O2 %s %runtime -o %t && rm -rf %t.groups && mkdir -p %t.groups/{,cpu/}job/step && cd %t.groups
// RUN: echo '0::/job/step' > 2 && printf '5:cpuset:/\n4:cpu,cpuacct:/job/step\n' > 1
// RUN: echo 'max 100000' > job/step/cpu.max && echo -1 > cpu/job/step/cpu.cfs_quota_us
// RUN: %t 1 2 missing | FileCheck %s --check-prefix=NONE
// NONE: none none none
// RUN: echo '250000 100000' > job/cpu.max && echo '800000 100000' > cpu.max
// RUN: echo 100000 > cpu/cpu.cfs_quota_us && echo 25000 > cpu/cpu.cfs_period_us
// RUN: echo '0::/outside/the/container' > 3
// RUN: %t 1 2 3 | FileCheck %s
// CHECK: 4 3 8
#include "devices/cpu_quota.h"

#include <limits.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        int cores = gpcc_cpu_quota(argv[i], ".");
        printf(cores == INT_MAX ? "none " : "%d ", cores);
    }
}
