// Two libraries with marked loops share a process, and can be unloaded and loaded again.
// RUN: %fresh && %gpcc -fgp-sim -fPIC -shared %squares -o one.so
// RUN: %gpcc -fgp-sim -O2 -fPIC -shared %squares -o two.so
// RUN: %gcc %s -o program -ldl && %check ./program
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>

#include "Inputs/squares.h"

static long call(void *library)
{
    assert(library);
    long (*function)(int) = dlsym(library, "sum_of_squares");
    return function(COUNT);
}

int main(void)
{
    long sum = 0;
    for (int round = 0; round < 3; round++) {
        void *one = dlopen("./one.so", RTLD_NOW | (round == 1 ? RTLD_GLOBAL : RTLD_LOCAL));
        void *two = dlopen("./two.so", RTLD_NOW);
        sum = call(one);
        assert(call(two) == sum);
        assert(dlclose(one) == 0);
        assert(call(two) == sum);
        assert(dlclose(two) == 0);
    }
    printf("%ld\n", sum);
}
