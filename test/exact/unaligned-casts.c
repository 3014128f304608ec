// Loads and stores through a cast work at any address, as on x86.
// RUN: %agree -fno-strict-aliasing %s
#include <stdint.h>
#include <stdio.h>

enum { N = 500, RECORD = 27 };
static unsigned char bytes[N * RECORD + 32], written[N * RECORD + 32];
static int places[N];
static uint64_t out[N];

struct header {
    uint64_t key;
    uint16_t counts[2];
    unsigned flag : 3;
};

static uint64_t word_at(const void *place)
{
    return *(const uint64_t *)place;
}

static void count(struct header *header, int which)
{
    header->counts[which]++;
    header->flag = 5;
}

static void show(void)
{
    uint64_t digest = 0;
    for (int i = 0; i < N; i++)
        digest = digest * 31 + out[i];
    for (size_t i = 0; i < sizeof written; i++)
        digest = digest * 31 + written[i];
    printf("%lx\n", digest);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = i * 13 + i / 251;
    for (int i = 0; i < N; i++)
        places[i] = i * i % 997;
    int pitch = RECORD + argc - 1;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        out[i] = *(const uint32_t *)(bytes + i) + word_at(bytes + places[i]);
        for (int k = 0; k < i % 5; k++)
            out[i] += *(const uint16_t *)(bytes + places[k] + i);
    }
    show();
#pragma gp offload
    for (int i = 0; i < N; i++) {
        struct header *header = (struct header *)(written + i * RECORD);
        struct header copy = *(const struct header *)(bytes + i * pitch);
        header->key = copy.key;
        header->key ^= i;
        count(header, i % 2);
        *(double *)(written + i * RECORD + 17) = i;
    }
    show();
#pragma gp offload
    for (int i = 0; i < N; i++) {
        char own[11];
        for (int k = 0; k < 11; k++)
            own[k] = bytes[i + k];
        out[i] = *(uint64_t *)(own + i % 4);
        *(uint32_t *)(written + 5 * places[i]) += i;
    }
    show();
}
