// gcc 15 reads C23 unless told otherwise, and there 'auto' takes the initializer's type. A cc1 with that
// default stands in for it.
// RUN: rm -rf %t && mkdir %t
// RUN: printf '#!/bin/sh\nexec %%s -std=gnu2x "$@"\n' "$(%gcc -print-prog-name=cc1)" >%t/cc1 && chmod +x %t/cc1
// RUN: %gpcc -B%t -w --emit-cuda %s | FileCheck %s --check-prefix=NEW
// RUN: %gpcc -B%t -w --emit-cuda -std=gnu89 %s | FileCheck %s --check-prefix=OLD
// NEW: double half =
// OLD: int half =
void fill(int n, double *a)
{
    int i;
#pragma gp offload
    for (i = 0; i < n; i++) {
        auto half = i * 0.5;
        a[i] = half + 0.25;
    }
}
