/* Its object carries its source, which gives the fuzzer of link data a real record to start from. */
#pragma gp routine
double twice(double x);

double twice(double x)
{
    return 2 * x;
}
