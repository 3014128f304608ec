// What the unit knows of each variable of static storage that its functions name.
// RUN: %lower | FileCheck %s --implicit-check-not=unused
extern int sized[];
static const double table[] = {1.0 / 3, 2};
const int replaceable __attribute__((weak)) = 1;
int pointed, *pointer = &pointed, unused;
_Thread_local int mine;
struct { int row[2]; } record;

int f(void)
{
    static int calls;
    extern int elsewhere;
    return sized[0] + table[1] + replaceable + pointed + mine + record.row[1] + calls + elsewhere;
}
int sized[4];
// CHECK: variable sized<int[4]> external defined{{$}}
// CHECK: variable table<double[2]> internal defined known{{$}}
// CHECK: variable replaceable<int> external defined{{$}}
// CHECK: variable pointed<int> external defined addressed{{$}}
// CHECK: variable mine<int> external defined thread{{$}}
// CHECK: variable record<struct> external defined addressed{{$}}
// CHECK: variable calls<int> local defined{{$}}
// CHECK: variable elsewhere<int> external{{$}}
