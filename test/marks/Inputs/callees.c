#include <stdlib.h>

long square(long x)
{
    return x * x;
}

long unless_told(long x)
{
    return getenv("GPCC_TEST_UNSET") ? 0 : x;
}
