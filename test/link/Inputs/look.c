#include "model.h"

#include <stdio.h>

void look(int time)
{
    printf("%d %g\n", time, field[100 + time]);
}
