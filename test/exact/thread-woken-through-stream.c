// A thread that is woken through streams on pipes sees each frame.
// RUN: %agree %s
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 20000 };
static double frame[N];
static FILE *ask_out, *ask_in, *done_out, *done_in;

static void *writer(void *unused)
{
    for (int number; (number = fgetc(ask_in)) != EOF;) {
        printf("frame %d: %.9e\n", number, frame[123]);
        fputc('k', done_out);
        fflush(done_out);
    }
    return unused;
}

int main(void)
{
    int ask[2], done[2];
    if (pipe(ask) || pipe(done))
        return 1;
    ask_in = fdopen(ask[0], "r"), ask_out = fdopen(ask[1], "w");
    done_in = fdopen(done[0], "r"), done_out = fdopen(done[1], "w");
    pthread_t thread;
    pthread_create(&thread, NULL, writer, NULL);
    for (int step = 0; step < 3; step++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            frame[i] += i;
        fputc(step, ask_out);
        fflush(ask_out);
        fgetc(done_in);
    }
    fclose(ask_out);
    pthread_join(thread, NULL);
    return 0;
}
