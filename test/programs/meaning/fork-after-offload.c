/* After a marked loop the process forks: the child sees its results, runs the loop again and
   exits normally, and the parent carries on with its own copy. */
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define N 8000
static int a[N];

static void update(int amount)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] = a[i] * 2 + i % amount;
}

static void show(const char *who)
{
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%s %lld\n", who, sum);
}

int main(void)
{
    int status;
    update(7);
    pid_t child = fork();
    if (child < 0)
        return 1;
    if (child == 0) {
        show("child inherits");
        update(11);
        show("child");
        exit(3);
    }
    if (waitpid(child, &status, 0) != child)
        return 1;
    printf("child status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1);
    update(13);
    show("parent");
    return 0;
}
