// Many probes that a helper records move single cells of a large array.
// RUN: %agree --max-up=32100000 --max-down=4000 %s
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double *field, sum;
    int cells, probes, at[100];
} Model;

static void record(Model *model)
{
    for (int k = 0; k < model->probes; k++)
        model->sum += model->field[model->at[k]];
}

int main(void)
{
    Model model = {calloc(4000000, sizeof(double)), 0, 4000000, 100};
    for (int k = 0; k < model.probes; k++)
        model.at[k] = k * 39001;
    for (int step = 0; step < 3; step++) {
        double *field = model.field;
#pragma gp offload
        for (int i = 0; i < 4000000; i++)
            field[i] += i % 7;
        record(&model);
    }
    printf("%g\n", model.sum);
    free(model.field);
}
