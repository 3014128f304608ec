// A mapped file holds the finished steps after host code fails an assertion.
// RUN: %agree --host-allowed %s
#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 20000 };

static void simulate(double *state)
{
    for (int step = 0; step < 10; step++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            state[i] += 1 + i % 3;
        assert(step < 6);
    }
}

int main(void)
{
    FILE *file = tmpfile();
    if (!file || ftruncate(fileno(file), N * sizeof(double)) != 0)
        return 1;
    if (fork() == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
        simulate(mmap(NULL, N * sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0));
        _exit(0);
    }
    wait(NULL);
    double saved[3];
    if (fread(saved, sizeof *saved, 3, file) == 3)
        printf("the file holds %.9e %.9e\n", saved[0], saved[2]);
    return 0;
}
