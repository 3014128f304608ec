// Where C leaves the order of operands open, it is gcc's.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

struct pair { int a, b; };

static int next(int *state) { return ++*state; }
static double real(int *state) { return ++*state; }
static int *cell(int *cells, int *state) { return cells + ++*state % 8; }
static int digits(int a, int b, int c) { return 10000 * a + 100 * b + c; }
static int peek(const int *state) { return *state; }
static struct pair two(int *state) { return (struct pair){next(state), next(state)}; }

#define N next(&s)
#define R real(&s)
#define TRY(...) (s = *(int *)memory + 1, SHOW(__VA_ARGS__), SHOW(s))
#define TRY_STORE(...) \
    (__builtin_memset(a, 0, sizeof a), TRY(__VA_ARGS__), SHOW(digits(a[1], a[2], a[3])), SHOW(a[4]))

KERNEL(kernel)
{
    int s, a[8], *p = &s;
    TRY(digits(N, N, N));
    TRY(digits(s, N, s));
    TRY(digits(peek(&s), N, *p));
    TRY(digits(N, digits(0, N, N), N));
    TRY(N - 10 * N);
    TRY(N * 100 + N * 10 + N);
    TRY(N << N);
    TRY(N < N);
    TRY(N > N);
    TRY(100 * R / R);
    TRY(-N + 10 * N);
    TRY(-R + 10 * R);
    TRY(s + N);
    TRY(s - N);
    TRY(s * N);
    TRY(N + s);
    TRY(*p + N);
    TRY(s * 10 + N);
    TRY(s + R);
    TRY(s == N);
    TRY(s += N);
    TRY(*p *= N);
    TRY(s = s + N);
    TRY(cell(a, &s) - cell(a, &s));
    TRY(cell(a, &s) + 2 * N - a);
    TRY(two(&s).a * 10 + two(&s).b);
    TRY(__builtin_fmod(R * 5, R));
    TRY(((int[]){N, N, N})[0]);
    TRY_STORE(a[N] = N);
    TRY_STORE(a[N] = N + 10);
    TRY_STORE(a[s] = N);
    TRY_STORE(a[N] = s);
    TRY_STORE(a[N] = R);
    TRY_STORE(a[N] += N);
    TRY_STORE(a[N] += s);
    TRY_STORE(*cell(a, &s) = N);
    TRY_STORE(a[N] = digits(0, 0, N));
    TRY_STORE(a[N] = a[N] = N);
    s = 0;
    printf("%d %d %d\n", N, s, N);
    struct pair pair = {N, N};
    SHOW(pair.a);
}
