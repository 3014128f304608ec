/* Variables, members, types and functions carry names that are ordinary in C
   but are keywords or built-ins in C++ and CUDA. */
// RUN: %agree %s
#include <stdio.h>
#define N 2500
typedef struct { int private, public; } dim3;
typedef struct { float x, y, operator; } float2;
static int template[N];

static int delete(int this, int virtual) { return this * 3 - virtual; }
static int max(int a, int b) { return a % 7 > b % 7 ? a : b; }

int main(void)
{
    static int new[N];
    static float2 namespace[N];
    dim3 blockDim = { 5, 11 };
    int class = 17, blockIdx = 4, true = 2;
    for (int i = 0; i < N; i++)
        template[i] = i * 13 % 101;
#pragma gp offload
    for (int threadIdx = 0; threadIdx < N; threadIdx++) {
        int this = template[threadIdx] + class, gridDim = blockIdx * true;
        new[threadIdx] = delete(this, blockDim.private) + max(threadIdx, blockDim.public) * gridDim;
        namespace[threadIdx].operator = (float)(this % 9);
    }
    long long a = 0, b = 0;
    for (int i = 0; i < N; i++) {
        a += (i + 1LL) * new[i];
        b += (i + 1LL) * (long long)(namespace[i].operator + namespace[i].x + namespace[i].y);
    }
    printf("%lld\n%lld\n", a, b);
    return 0;
}
