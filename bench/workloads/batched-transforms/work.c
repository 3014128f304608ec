/* Fourier transforms of many signals, by Stockham's passes between two work arrays. */
#include <math.h>

#include "workloads.h"

static void pass(int run, const Sample *roots, const Sample *from, Sample *to)
{
    int groups = SIGNAL_LENGTH / 2 / run;
    for (int group = 0; group < groups; group++) {
        Sample root = roots[group * run];
        for (int k = 0; k < run; k++) {
            Sample a = from[group * run + k], b = from[group * run + k + SIGNAL_LENGTH / 2];
            double real = a.real - b.real, imaginary = a.imaginary - b.imaginary;
            to[2 * group * run + k] = (Sample){a.real + b.real, a.imaginary + b.imaginary};
            to[2 * group * run + k + run] = (Sample){real * root.real - imaginary * root.imaginary,
                                                     real * root.imaginary + imaginary * root.real};
        }
    }
}

static void transform(int signals, const Sample *roots, const Sample *in, Sample *out)
{
    double scale = 1 / sqrt(SIGNAL_LENGTH);
#pragma omp parallel for
#pragma gp offload
    for (int signal = 0; signal < signals; signal++) {
        Sample ping[SIGNAL_LENGTH], pong[SIGNAL_LENGTH];
        for (int i = 0; i < SIGNAL_LENGTH; i++)
            pong[i] = in[signal * SIGNAL_LENGTH + i];
        pass(1, roots, pong, ping);
        for (int run = 2; run < SIGNAL_LENGTH; run *= 4) {
            pass(run, roots, ping, pong);
            pass(2 * run, roots, pong, ping);
        }
        for (int i = 0; i < SIGNAL_LENGTH; i++)
            out[signal * SIGNAL_LENGTH + i] = (Sample){ping[i].real * scale, ping[i].imaginary * scale};
    }
}

void batched_transforms(int signals, int rounds, const Sample *roots, Sample *samples)
{
    for (int round = 0; round < rounds; round++)
        transform(signals, roots, samples, samples);
}
