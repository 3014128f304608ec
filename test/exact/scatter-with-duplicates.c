// Of stores through equal indices, the last stays.
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int readings = 2000000, sensors = 5000;
    int *sensor = malloc(readings * sizeof *sensor), *latest = calloc(sensors, sizeof *latest);
    for (int i = 0; i < readings; i++)
        sensor[i] = (int)((i * 2654435761u >> 7) % (i < readings / 2 ? sensors : 100 + sensors / 2));
#pragma gp offload
    for (int i = 0; i < readings; i++)
        latest[sensor[i]] = i;
    long long sum = 0;
    for (int s = 0; s < sensors; s++)
        sum += latest[s];
    printf("%lld\n", sum);
    return 0;
}
