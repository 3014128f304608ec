#include <fenv.h>
#include <stdio.h>

void show_flags(double value)
{
    printf("%d %a\n", fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), value);
}
