// A checkpoint in a helper costs one field each time, and the other field stays.
// RUN: %agree --max-up=160000 --max-down=160008 %s
#include "Inputs/field.h"

typedef struct {
    int step;
    double *heat, *salt;
} State;

static int save(const State *state, FILE *file)
{
    if (fwrite(&state->step, sizeof state->step, 1, file) != 1)
        return -1;
    if (fwrite(state->heat, sizeof *state->heat, N, file) != N)
        return -1;
    return fflush(file);
}

static void run(State *state, FILE *file)
{
    for (; state->step < STEPS; state->step++) {
        advance(state->heat);
        advance(state->salt);
        if (state->step % 10 == 9 && save(state, file) != 0) {
            perror("checkpoint");
            exit(1);
        }
    }
}

int main(void)
{
    State state = {0, calloc(N, sizeof(double)), calloc(N, sizeof(double))};
    FILE *file = tmpfile();
    run(&state, file);
    fseek(file, -(long)sizeof(double), SEEK_END);
    double last = 0;
    printf("%zu ", fread(&last, sizeof last, 1, file));
    printf("%g %g\n", last, state.salt[3]);
    free(state.heat);
    free(state.salt);
}
