// A scaling loop before a product is split from it, so that the product has tiles.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "Inputs/data.h"

enum { SIZE = 380, ITEMS = 17 };
static double bill[SIZE][SIZE], amount[SIZE][ITEMS], price[ITEMS][SIZE], label[SIZE];

int main(void)
{
    FILL(bill, 1), FILL(amount, 2), FILL(price, 3);
#pragma gp offload
    // CHECK: remark: kernel 2 runs lines {{.*}}: 'shop' on y, 'day' on x
    // CHECK: remark: {{.*}}tiles of 'amount', 'price' pass through shared memory
    for (int shop = 0; shop < SIZE; shop++) {
        label[shop] = shop;
        for (int day = 0; day <= shop; day++)
            bill[shop][day] *= 0.75;
        for (int item = 0; item < ITEMS; item++)
            for (int day = 0; day <= shop; day++)
                bill[shop][day] += amount[shop][item] * price[item][day];
    }
    SHOW(bill), SHOW(label);
}
