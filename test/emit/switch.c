// Cases fall through, pass declarations and stand inside loops.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

static int unrolled(int count)
{
    int total = 0, rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0:
        do {
            total += 1;
        case 2:
            total += 10;
        case 1:
            total += 100;
        } while (--rounds > 0);
    }
    return total;
}

KERNEL(kernel)
{
    for (int i = *(int *)memory - 2; i < 9; i++) {
        switch (i) {
            int early;
        case -1:
            early = 4;
            SHOW(early);
        default:;
            int doubled = 2 * i;
            SHOW(doubled);
            break;
        case 2 ... 4:
            continue;
        case 5: {
            int inner = i;
            switch (inner)
            case 5:
                SHOW(inner);
        }
        case 'a':
            break;
        }
        switch ((unsigned long)i) {
        case -1:
            SHOW(i);
        case 1L << 40:;
        }
        switch ((unsigned)i) {
        case -2:
            SHOW(i);
        }
        switch ((unsigned char)i) {
        case -1:
            SHOW(1);
        case 255:
            SHOW(2);
        }
        SHOW(unrolled(i + 3));
    }
}
