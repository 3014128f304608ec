#include "model.h"

int main(void)
{
    for (int time = 0; time < STEPS; time++) {
        step(time);
        look(time);
    }
    return 0;
}
