// Host accesses fit into conditions, loop headers, initializers and every way out of main.
// RUN: %agree --max-up=163000 --max-down=162000 %s
#include "Inputs/field.h"

#define CHECK(condition) ((condition) ? (void)0 : exit(1))

typedef struct {
    double scale;
    int at[2];
} Options;

static double field[N];

static int scaled(const Options *options)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        field[i] = field[i] * options->scale + options->at[i % 2];
    return options->at[0];
}

static int halved(int at)
{
    return scaled(&(Options){0.5, {at}});
}

static void release(double **block)
{
    report(*block);
    free(*block);
}

static void with_cleanup(void)
{
    double *block __attribute__((cleanup(release))) = calloc(N / 10, 10 * sizeof *block);
    advance(block);
    if (block[0] > 0)
        return;
    advance(block);
}

int main(void)
{
    double seen = 0;
    double history[STEPS + 1], *next = history;
    for (const Options *options = &(Options){0.5, {1, 2}}; seen < 3; seen++)
        scaled(options);
    for (int step = halved(0), last = STEPS / 2 + (field[0] < 0); (halved(1)) && ((step < last)); step++) {
        CHECK(field[1] >= 0);
        if (scaled(&(Options){.scale = 0.25}) || (field[2] > 1e9 && halved(2)))
            exit(halved(3));
        else
            (halved(4)), (seen += field[3]), halved(5);
        *next++ = halved(6) + field[4];
        int first = halved(7), *nothing = 0, second = (field[5] > 1), braced = {halved(8)};
        seen += first + second + braced + !nothing;
        while (halved(((int[]){0, 1})[step % 2]) > 1)
            ;
        switch (halved(step % 2)) {
        case 0: {
            const Options *options = &(Options){1, {step, (int)field[6]}};
            scaled(options);
            break;
        }
        default:
            if (step)
            again:
                seen += field[7]++;
            if (field[7] < 3 && step)
                goto again;
        }
    }
    with_cleanup();
    printf("%.17g %.17g %.17g\n", seen, history[3], field[9]);
    if (seen < 0)
        return 1;
    else if (seen > 1e9)
    failed:
        return halved(1);
    if (field[0] < 0)
        goto failed;
    do
        return field[0] < 0;
    while (0);
}
