// Recurrences along rows and down columns go through shared memory, in their own order.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "../schedule/Inputs/data.h"

enum { TRACKS = 37, TICKS = 150 };
static double raw[TRACKS][TICKS], smooth[TRACKS][TICKS], gain[TICKS], down[TICKS][TRACKS];

static void filter(int tracks, int ticks)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: where its sizes allow, tiles of 'raw', 'gain', 'smooth', 'down' pass
    for (int track = 0; track < tracks; track++) {
        smooth[track][0] = track;
        for (int tick = 1; tick < ticks; tick++)
            smooth[track][tick] = raw[track][tick] / gain[tick] + 0.5 * smooth[track][tick - 1];
        double held = 0;
        for (int tick = ticks - 2; tick >= track; tick--) {
            held = 0.75 * held + smooth[track][tick] - smooth[track][tick + 1];
            if (held > down[tick][track])
                down[tick][track] += held;
        }
    }
}

int main(void)
{
    FILL(raw, 1), FILL(gain, 2), FILL(down, 3);
    filter(TRACKS, TICKS);
    SHOW(smooth), SHOW(down);
}
