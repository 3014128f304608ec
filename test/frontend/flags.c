// The user's flags change what the text means.
// RUN: %lower | FileCheck %s --check-prefix=PLAIN
// RUN: %lower -fsigned-char -fshort-enums -fpack-struct -fsingle-precision-constant | FileCheck %s
enum small { ONLY };
struct mixed { char tag; int value; };

void f(long n, double x)
{
    // PLAIN: n 48<long>)
    // CHECK: n 15<long>)
    n = 10 * sizeof(enum small) + sizeof(struct mixed);
    // PLAIN: x 0.1<double>)
    // CHECK: x 0.10000000149011612<double>)
    x = 0.1;
}
