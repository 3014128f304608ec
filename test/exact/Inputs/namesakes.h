void prefetch(double *a, int n);
void times(double *a, int n);

static inline int parity(int x)
{
    return x % 2 ? -1 : 1;
}
