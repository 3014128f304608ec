/* A file with no pragma. */
#include <stdio.h>

#include "squares.h"

int main(void)
{
    printf("%ld\n", sum_of_squares(COUNT));
    return 0;
}
