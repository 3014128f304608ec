// More running counts than fit in a block's shared memory at once take turns there.
// RUN: %agree --offload-arch=sm_90 %s
#include <stdio.h>

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) \
    X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25)
#define DECLARE(k) long count##k = 0;
#define COUNT(k) count##k += text[i] == 'a' + k; before[i][k] = count##k;

enum { N = 700 };
static char text[N];
static long before[N][26];

int main(void)
{
    for (int i = 0; i < N; i++)
        text[i] = 'a' + i * (i / 9) % 26;
    EACH(DECLARE)
#pragma gp offload
    for (int i = 0; i < N; i++) {
        EACH(COUNT)
    }
    unsigned long digest = 0;
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 26; k++)
            digest = digest * 31 + before[i][k];
    printf("%lx\n", digest);
}
