// A loop with a computed subscript into a mapping runs though no file descriptor is free.
// UNSUPPORTED: sanitized
// RUN: %agree --host-allowed %s
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>

int main(void)
{
    const int n = 1000000;
    int *table = mmap(NULL, n * sizeof *table, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < n; i++)
        table[i] = (i * 7 + 3) % n;
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 32, 32 });
    while (open("/dev/null", O_RDONLY) >= 0) /* as many inputs as may be open at once */
        continue;
    long sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += table[table[i]] % 10;
    printf("%ld\n", sum);
    return 0;
}
