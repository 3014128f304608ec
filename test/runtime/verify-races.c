// GP_VERIFY catches, on one thread, false pragmas whose loops give the same answer backwards.
// RUN: %gpcc -O2 %s -o %t
// DEFINE: %{verify} = env GP_VERIFY=1 OMP_NUM_THREADS=1 %t
// RUN: not %{verify} update 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: not %{verify} distinct 2>&1 | FileCheck %s --check-prefix=DISTINCT
// RUN: not %{verify} reduction 2>&1 | FileCheck %s --check-prefix=REDUCTION
// RUN: %{verify} update once
// RUN: %{verify} distinct once
enum {
    LENGTH = 1000
};

int to[LENGTH], numbers[LENGTH];

int main(int argc, char **argv)
{
    for (int i = 0; i < LENGTH; i++)
        to[i] = i == 588 && argc < 3 ? 76 : i;
    int count = 0;
    switch (argv[1][0]) {
    case 'u':
        // UPDATE: :[[@LINE+2]]: error: GP_VERIFY: numbers[76] is 3 after the original loop, but 1 after
#pragma gp offload
        for (int i = 0; i < LENGTH; i++)
            numbers[to[i]] = 2 * numbers[to[i]] + 1;
        break;
    case 'd':
        // DISTINCT: count is 999 after the original loop, but 1000 after
#pragma gp offload
        for (int i = 0; i < LENGTH; i++) {
            count += !numbers[to[i]];
            numbers[to[i]] = 1;
        }
        break;
    default:
        // REDUCTION: count is 2 after the original loop, but 2000 after
#pragma gp offload reduction(+ : count)
        for (int i = 0; i < LENGTH; i++)
            count = count / 4 + 2;
    }
    return count < 0;
}
