/* Narrow and 64-bit integers: byte pixels with periodic neighbours, promotion, wrap-around,
   negative division, shifts, and a float result stored beside them. */
// RUN: %agree %s
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define CLAMP(v, lo, hi) ((v) < (lo) ? (lo) : (v) > (hi) ? (hi) : (v))

int main(void)
{
    const int w = 131, h = 87;
    const signed char mask[3][3] = {{-1, -2, 0}, {-1, 1, 2}, {0, 1, 1}};
    uint8_t *pix = malloc(w * h), *edge = malloc(w * h);
    int16_t *slope = malloc(w * h * sizeof *slope);
    float *level = malloc(w * h * sizeof *level);
    uint64_t se = 0;
    int64_t ss = 0;
    double sl = 0;

#pragma gp offload
    for (uint32_t p = 0; p < (uint32_t)(w * h); p++) {
        uint64_t z = (p + 1) * UINT64_C(0x9e3779b97f4a7c15);
        z ^= z >> 29;
        pix[p] = (uint8_t)(z * 12345u >> 40);
    }
#pragma gp offload
    for (int p = 0; p < w * h; p++) {
        int y = p / w, x = p % w, acc = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                acc += mask[dy + 1][dx + 1] * pix[(y + dy + h) % h * w + (x + dx + w) % w];
        edge[p] = CLAMP(acc, 0, 255);
        slope[p] = acc / 3 + acc % 5;
        level[p] = (uint8_t)(pix[p] + 200) / 255.0f;
    }
    for (int p = 0; p < w * h; p++) {
        se = se * 31 + edge[p];
        ss += slope[p] * (p % 73 + 1);
        sl += level[p] * (p % 73 + 1);
    }
    printf("edge %" PRIu64 "\nslope %" PRId64 "\nlevel %.5e\n", se, ss, sl);
    free(pix);
    free(edge);
    free(slope);
    free(level);
    return 0;
}
