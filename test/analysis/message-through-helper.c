// A helper prints the literal that it is given, and ends the program.
// RUN: %agree --status 3 --host-allowed %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fail(const char *why)
{
    printf("failed: %s\n", why);
    exit(3);
}

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 100; i++)
        if (i == 77)
            fail("singular");
    return 0;
}
