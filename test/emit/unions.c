// A union is read through any member, and set through any.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

union word { unsigned char low; float real; unsigned bits; unsigned char bytes[4]; };
struct value {
    int kind;
    union {
        long integer;
        double real;
        struct { short x, y; };
    };
};
static const struct value table[] = {{0, {7}}, {1, .real = 2.5}, {2, .y = 9}};

static unsigned bits_of(float x)
{
    return (union word){.real = x}.bits;
}

KERNEL(kernel)
{
    int one = *(int *)memory + 1;
    union word w = {.real = 1.5f * one}, first = {one}, array = {.bytes = {1, 2 * one}};
    SHOW(w.bits), SHOW(w.bytes[3]), SHOW(first.low), SHOW(array.bits), SHOW(bits_of(-2.0f * one));
    w.bits ^= 1u << 31;
    SHOW_REAL(w.real);
    struct value v = {.kind = 1, .real = 3 * one};
    SHOW(v.integer);
    v.y = 5;
    SHOW(v.integer), SHOW(table[one - 1].integer), SHOW_REAL(table[one].real), SHOW(table[2 * one].y);
}
