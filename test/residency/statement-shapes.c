// Host accesses fit into every kind of statement.
// RUN: %agree --max-up=81000 --max-down=86000 -std=gnu11 %s
// RUN: %agree -std=gnu11 -fno-gp-resident %s
#include "Inputs/field.h"

#include <assert.h>

#define LARGER(a, b)                                                                                         \
    ({                                                                                                       \
        __typeof__(a) left = (a), right = (b);                                                               \
        left > right ? left : right;                                                                         \
    })

typedef struct {
    double low, high;
} Pair;

static double field[N];

static Pair ends(void)
{
    advance(field);
    return (Pair){field[0], field[N - 1]};
}

static int advanced(void)
{
    advance(field);
    return field[3] > 0;
}

static double old_style(values, k)
double *values;
int k;
{
    __label__ done;
    register int at = k;
    advance(values);
    if (values[at] > 1e9)
        goto done;
    values[at]++;
done:
    return values[at];
}

int main(void)
{
    double seen = 0;
    for (int step = (int)field[0], last = STEPS + (int)field[1]; step < last; step++, field[2] += 1) {
        if (step % 2)
            if (field[4] > 9)
                advance(field);
            else
                field[4] = 20;
        else
            do
                seen += field[5];
            while (0);
        switch ((int)field[6] % 3) {
        case 0:;
            double x = field[7], y = x + field[8];
            seen += y;
            __attribute__((fallthrough));
        case 1 ... 2:
            advance(field);
        default:
            break;
        }
        typedef char Row[(int)field[9] + 1];
        advance(field);
        char buffer[(int)field[10] + 1];
        static int calls = 3;
        _Static_assert(sizeof calls == sizeof(int), "");
        __extension__ long long wide = field[11];
        __attribute__((unused)) struct {
            double value;
        } boxed = {field[12]};
        enum {
            BIAS = 2
        } bias = field[13] > 0 ? BIAS : 0;
        seen += sizeof(Row) + sizeof buffer + calls++ + wide + boxed.value + bias;
        advance(field);
        seen += LARGER(field[14], field[15]);
        assert(field[16] > 0);
        seen += ends().high;
        seen += advanced() && field[17] > 3 ? field[18] : -field[19];
        advance(field), seen += field[20];
        while (advanced(), field[21] < 0)
            ;
#pragma GCC unroll 2
        for (int k = 0; k < 4; k++)
            seen += field[22 + k];
#pragma GCC diagnostic push
        seen += _Generic(field[0], double: field[30], default: 0);
#pragma GCC diagnostic pop
        seen += old_style(field, 31);
        seen += sizeof(char[(int)field[40] + 1]);
    }
    printf("%.17g\n", seen);
    report(field);
}
