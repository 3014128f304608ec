/* The field is saved with fwrite and write between steps, then rolled back with fread and pread. */
// RUN: %agree %s
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define N 9011

static void advance(double *u, double *tmp)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        tmp[i] = 0.6 * u[i] + 0.4 * u[(i + N - 1) % N];
#pragma gp offload
    for (int i = 0; i < N; i++)
        u[i] = tmp[i] + 0.01 * tmp[i] * (1.0 - tmp[i] / 9.0);
}

static void report(const char *what, const double *u)
{
    double s = 0;
    for (int i = 0; i < N; i++)
        s += u[i] * (i % 127 + 1);
    printf("%s %.10e\n", what, s);
}

int main(void)
{
    const ssize_t bytes = N * sizeof(double);
    double *u = malloc(bytes), *tmp = malloc(bytes);
    FILE *stream = tmpfile(), *raw = tmpfile();

    if (!stream || !raw)
        exit(1);
    for (int i = 0; i < N; i++)
        u[i] = 1.0 + (i % 250) * 0.01;
    for (int step = 1; step <= 40; step++) {
        advance(u, tmp);
        if (step % 10 == 0 && fwrite(u, sizeof *u, N, stream) != N)
            exit(2);
        if (step == 25 && write(fileno(raw), u, bytes) != bytes)
            exit(3);
    }
    if (fseek(stream, bytes, SEEK_SET) || fread(u, sizeof *u, N, stream) != N)
        exit(4);
    for (int step = 0; step < 3; step++)
        advance(u, tmp);
    report("from step 20", u);
    advance(u, tmp);
    if (pread(fileno(raw), u, bytes, 0) != bytes)
        exit(5);
    advance(u, tmp);
    report("from step 25", u);
    fclose(stream);
    fclose(raw);
    free(u);
    free(tmp);
    return 0;
}
