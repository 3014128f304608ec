// Text that a loop wrote is current however a library function comes by its address.
// RUN: %agree %s
#include "Inputs/field.h"

static char text[64];

static void spell(int shift)
{
#pragma gp offload
    for (int i = 0; i < 26; i++)
        text[i] = (char)('a' + (i + shift) % 26);
}

static const char *spelled(int shift)
{
    spell(shift);
    return text;
}

int main(void)
{
    for (int step = 0; step < 3; step++) {
        puts(spelled(step));
        spell(step + 5);
        printf("%s\n", (const void *)text);
        const char *rest = strchr(text, 'm');
        spell(step + 9);
        printf("%s %c\n", rest, *rest);
        spell(step + 2);
        char copy[64];
        snprintf(copy, sizeof copy, "%.5s", step % 2 ? text : text + 3);
        puts(copy);
    }
}
