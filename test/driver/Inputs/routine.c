#pragma gp routine
long square(int x);

long square(int x)
{
    return (long)x * x;
}
