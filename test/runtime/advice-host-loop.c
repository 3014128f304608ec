// Where a loop that ran on the host keeps taking the data back, the profile blames that loop.
// RUN: %gpcc -fgp-sim %s -o %t && env GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck %s
static int values[1001];

int main(int argc, char **argv)
{
    for (int step = 0; step < 5; step++) {
        // CHECK: copied the same arrays in and out 5 times, because the loop at {{.*}}:[[@LINE+2]] ran on the host
#pragma gp offload
        for (int i = 0; i < 1000; i++)
            values[i + argc] = values[i] + 1;
#pragma gp offload
        for (int i = 0; i < 1000; i++)
            values[i] *= 2;
    }
}
