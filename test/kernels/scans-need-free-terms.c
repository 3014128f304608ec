// It is no scan if what an iteration adds depends on the running value, or if two may use one place.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
void capped(int n, const int *a, int *b)
{
    int sum = 0;
    // CHECK: :[[@LINE+1]]:1: error: cannot offload this loop
#pragma gp offload
    for (int i = 0; i < n; i++) {
        int room = 100 - sum;
        if (a[i] < room)
            sum += a[i];
        b[i] = sum;
    }
}

void through_memory(int n, int *b)
{
    int sum = 1;
    // CHECK: :[[@LINE+1]]:1: error: cannot offload this loop
#pragma gp offload
    for (int i = 0; i < n; i++) {
        b[i] = sum % 7;
        sum += b[i];
    }
}

int in_place(int n, int *a)
{
    int count = 0;
    // CHECK: :[[@LINE+1]]:1: error: cannot offload this loop
#pragma gp offload
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            a[count++] = a[i];
    return count;
}

int overwriting(int n, const int *a, int *b)
{
    int count = 0;
    // CHECK: :[[@LINE+1]]:1: error: cannot offload this loop
#pragma gp offload
    for (int i = 0; i < n; i++) {
        b[count] = a[i];
        if (a[i] > 0)
            count++;
    }
    return count;
}
