// GP_VERIFY catches a false clause on one thread, though the answer may be the same in any order.
// RUN: %gpcc -O2 %s -o %t
// DEFINE: %{verify} = env GP_VERIFY=1 GP_DEVICE=host OMP_NUM_THREADS=1 %t
// RUN: not %{verify} store 2>&1 | FileCheck %s --check-prefix=STORE
// RUN: not %{verify} update 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: not %{verify} private 2>&1 | FileCheck %s --check-prefix=PRIVATE
// RUN: not %{verify} in 2>&1 | FileCheck %s --check-prefix=IN
// RUN: not %{verify} reduction 2>&1 | FileCheck %s --check-prefix=REDUCTION
// RUN: %{verify} store true && %{verify} update true && %{verify} private true && %{verify} in true
enum {
    LENGTH = 1000
};

int to[LENGTH], numbers[LENGTH], work[4];

int main(int argc, char **argv)
{
    const int is_false = argc < 3;
    for (int i = 0; i < LENGTH; i++)
        to[i] = i == 588 && is_false ? 76 : i;
    int count = 0;
    switch (argv[1][0]) {
    case 's':
        // STORE: :[[@LINE+2]]: error: GP_VERIFY: one iteration writes an element of 'numbers' that another uses
#pragma gp offload independent
        for (int i = 0; i < LENGTH; i++)
            numbers[to[i]] = i;
        break;
    case 'u':
        // UPDATE: remove the clause 'independent'
#pragma gp offload independent
        for (int i = 0; i < LENGTH; i++)
            numbers[to[i]] = 2 * numbers[to[i]] + 1;
        break;
    case 'p':
        // PRIVATE: remove the clause 'private'
#pragma gp offload private(work)
        for (int i = 0; i < LENGTH; i++) {
            if (to[i] == i)
                work[0] = work[1] = i;
            numbers[i] = work[to[i] & 1];
        }
        break;
    case 'i':
        // IN: an index of 'numbers' lies outside the range that its clause gives
#pragma gp offload in(numbers[0 : LENGTH - 10 * is_false])
        for (int i = 0; i < LENGTH; i++)
            count += numbers[to[i]];
        break;
    default:
        // REDUCTION: count is 2 after the original loop, but 2000 after
#pragma gp offload reduction(+ : count)
        for (int i = 0; i < LENGTH; i++)
            count = count / 4 + 2;
    }
    return count < 0;
}
