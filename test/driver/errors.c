// An error in the user's C gets gcc's message and no other.
// RUN: not %gcc -c %s -o %t.o 2> %t.gcc
// RUN: not %gpcc -c %s -o %t.o 2> %t.gpcc
// RUN: diff %t.gcc %t.gpcc
void fill(int n, int *a)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        a[i] = missing;
}
