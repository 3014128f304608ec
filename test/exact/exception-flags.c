// A program that tests the exception flags gets those of its loops, even where another file does the test.
// RUN: %agree --host-allowed %s %S/Inputs/show-flags.c
enum { N = 40000 };
static double volume[N], density[N];
void show_flags(double value);

int main(void)
{
    for (int empty = N; empty >= N - 1; empty--) {
        for (int i = 0; i < N; i++)
            volume[i] = empty - i;
#pragma gp offload
        for (int i = 0; i < N; i++)
            density[i] = 1 / volume[i];
        show_flags(density[0]);
    }
}
