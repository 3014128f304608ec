// A thread that is woken through a stream on a socket, or by a file that appears, sees each frame.
// RUN: %agree -DSOCKET %s
// RUN: %agree %s
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { N = 20000, STEPS = 3 };
static double frame[N];
static FILE *ends[2];

static void *writer(void *unused)
{
    for (int step = 0; step < STEPS; step++) {
#ifdef SOCKET
        fgetc(ends[1]);
        printf("%g\n", frame[123]);
        fprintf(ends[1], "k");
#else
        while (access("ready", F_OK) != 0)
            continue;
        printf("%g\n", frame[123]);
        remove("ready");
#endif
    }
    return unused;
}

int main(void)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0)
        return 1;
    for (int k = 0; k < 2; k++)
        setbuf(ends[k] = fdopen(sockets[k], "r+"), NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, writer, NULL);
    for (int step = 0; step < STEPS; step++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            frame[i] += i;
#ifdef SOCKET
        char reply;
        if (fwrite("g", 1, 1, ends[0]) != 1 || fscanf(ends[0], "%c", &reply) != 1)
            return 1;
#else
        fclose(fopen("ready", "w"));
        while (access("ready", F_OK) == 0)
            continue;
#endif
    }
    return pthread_join(thread, NULL);
}
