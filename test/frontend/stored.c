// Stored IR holds the routines and what they call, and says nothing of the other functions.
// RUN: %gcc -E %s -o %t.i
// RUN: %dump_unit --stored %t.i >%t.ir
// RUN: FileCheck %s --implicit-check-not=secret <%t.ir
// CHECK: gpcc-ir 1
// CHECK-NEXT: struct "cell" size 16 alignment 8
// CHECK: member "cell" kind<unsigned int> at 8 bits 0 3
// CHECK: variable {{.*}} calls<int> defined named-unseen internal
// CHECK: function twice<double>
// CHECK: ^[[@LINE+10]]:{{[0-9]+}} function mass<double>({{.*}} c<"cell" *>) routine
// CHECK: (real<double> 9218868437227405312)
struct cell {
    double mass;
    unsigned kind : 3;
};
static int calls;
static double twice(double x) { return 2 * x + calls; }
int secret(void) { return calls++; }
#pragma gp routine
double mass(const struct cell *c) { return c->kind ? twice(c->mass) : __builtin_inf(); }

// Its records are those of a file that is parsed, whichever comes first.
// RUN: %dump_unit %t.ir %t.i %t.ir | FileCheck %s --check-prefix=SHARED
// SHARED-COUNT-3: record of c: 0

// Another version is refused, and so is a text that is cut short or does not make sense.
// RUN: sed '1s/1/999/' %t.ir >%t.newer.ir
// RUN: not %dump_unit %t.newer.ir 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: its IR is of version 999, and this gpcc reads version 1
// RUN: head -n -1 %t.ir >%t.short.ir
// RUN: not %dump_unit %t.short.ir 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: line {{[0-9]+}} of its IR lacks "end\n"
// RUN: sed 's/(convert<double>/(convert<float>/' %t.ir >%t.wrong.ir
// RUN: not %dump_unit %t.wrong.ir 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: in its IR of 'twice', a node '+' of type 'double' does not fit its operands
