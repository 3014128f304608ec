void prefetch(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] += 7;
}

void times(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] *= 2;
}
