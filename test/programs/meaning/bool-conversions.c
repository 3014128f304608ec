/* _Bool is not a small integer: 0.25 and 256 convert to 1, ++ sets it and -- toggles it. */
// RUN: %agree %s
#include <stdio.h>
#define N 3000
static _Bool fraction[N], high_bits[N], stepped[N];

static int as_flag(_Bool b) { return b; }

int main(void)
{
    static int passed[N];
    _Bool any = 0, all = 1;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        _Bool b = i % 3;
        fraction[i] = (i % 4) * 0.25;
        high_bits[i] = (i % 5) << 8;
        if (i & 1)
            b++;
        else
            b--;
        stepped[i] = b;
        passed[i] = as_flag((long long)(i % 7) << 32);
        any |= i == 1234 ? 512 : 0;
        all = all && i + 256;
    }
    long long s[4] = { 0 };
    for (int i = 0; i < N; i++) {
        s[0] += (i + 1LL) * fraction[i];
        s[1] += (i + 1LL) * high_bits[i];
        s[2] += (i + 1LL) * stepped[i];
        s[3] += (i + 1LL) * passed[i];
    }
    printf("%lld %lld %lld %lld\nany %d all %d\n", s[0], s[1], s[2], s[3], any, all);
    return 0;
}
