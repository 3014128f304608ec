// An unused pointer that leads into AddressSanitizer's shadow memory does not set off a search through it.
// REQUIRES: x86_64
// RUN: %gpcc -fgp-sim -fsanitize=address %s -o %t && env GP_DEVICE=sim timeout 60 %t
int values[] = {0, 1, 2, 3}, *rows[] = {values, (int *)0x30000000000, (int *)0x80000000}, out[4];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 4; i++)
        out[i] = rows[values[i] / 4][values[i]];
    return out[3] != 3;
}
