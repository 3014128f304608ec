// The printed code keeps the meaning that the user's flags gave the source.
// RUN: %round_trip agree %s %t -funsigned-char -fshort-enums
// RUN: %round_trip agree %s %t -fpack-struct
#include "Inputs/kernel.h"

enum small { FIRST, SECOND };
struct mixed { char letter; enum small kind; double value; signed int with_sign : 3; };

KERNEL(kernel)
{
    struct mixed *m = memory;
    m[1] = (struct mixed){-1, SECOND, 0.1, -1};
    SHOW(m[1].letter), SHOW(m[1].kind), SHOW(+m[1].with_sign), SHOW("\xff"[m->letter]);
    SHOW((char *)&m[1].value - (char *)m), SHOW_REAL(m[1].value * 0.3);
}
