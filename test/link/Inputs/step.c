#include "model.h"

double field[N];

void step(int time)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        field[i] = 0.5 * field[i] + (i + time) % 7;
}
