/* A loop that gpcc must refuse. */
void iterate(int n, double *a)
{
#pragma gp offload
    for (int i = 1; i < n; i++)
        a[i] = 1 / a[i - 1];
}
