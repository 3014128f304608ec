// What printf, scanf and the string functions touch follows the format and the cast, not the array's type.
// RUN: %agree -w %s
#include <stdio.h>
#include <string.h>

static unsigned words[16];
static struct {
    char text[64];
} record;

static void fill(int step)
{
#pragma gp offload
    for (int i = 0; i < 15; i++) {
        words[i] = 0x61616161 + 0x01010101 * (i + step);
        for (int k = 0; k < 4; k++)
            record.text[4 * i + k] = 'A' + i + step;
    }
}

static void show(void)
{
    unsigned sum = 0;
#pragma gp offload
    for (int i = 0; i < 16; i++)
        sum += words[i] % 1000 + record.text[i];
    printf("%u\n", sum);
}

int main(void)
{
    fill(0);
    printf("%*d %% %.*s\n", 3, 1, 60, &record);
    puts((const char *)words);
    fill(1);
    printf("%zu %s\n", strlen((char *)&record), (void *)words);
    strcpy((char *)words, "more than one word");
    show();
    sscanf("1 x]y several-words-long", "%*d %*[]xy] %s", &record);
    sprintf((char *)words, "%20d", 5);
    show();
}
