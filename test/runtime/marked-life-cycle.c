// Marked loops give gcc's answers in constructors, around forks, in exit handlers and in destructors.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LENGTH = 5000
};

static unsigned values[LENGTH];

static void advance(const char *where)
{
    unsigned sum = 0;
#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        values[i] = 3 * values[i] + i;
        sum += values[i];
    }
    printf("%s: %u\n", where, sum);
    fflush(stdout);
}

static void in_exit_handler(void)
{
    advance("exit handler");
}

static void in_child(void)
{
    if (fork() == 0) {
        advance("child");
        exit(0);
    }
    int ending;
    wait(&ending);
    printf("the child ended with %d\n", ending);
}

__attribute__((constructor)) static void before_main(void)
{
    atexit(in_exit_handler);
    in_child();
    advance("constructor");
}

__attribute__((destructor)) static void after_main(void)
{
    advance("destructor");
}

int main(void)
{
    atexit(in_exit_handler);
    for (int step = 0; step < 4; step++) {
        advance("main");
        if (step % 2)
            in_child();
    }
}
