// GP_VERIFY catches a false 'independent', on every device.
// RUN: %gpcc -fgp-sim %s -o %t
// RUN: env GP_VERIFY=1 GP_DEVICE=sim not %t 2>&1 | FileCheck %s
// RUN: env GP_VERIFY=1 GP_DEVICE=host not %t 2>&1 | FileCheck %s
// RUN: %if cuda %{ env GP_VERIFY=1 GP_DEVICE=cuda not %t 2>&1 | FileCheck %s %}
enum {
    LENGTH = 10000
};

int value[LENGTH], from[LENGTH];

int main(void)
{
    for (int i = 0; i < LENGTH; i++) {
        value[i] = i;
        from[i] = i / 2;
    }
    // CHECK: false-pragma.c:{{[0-9]+}}: error: GP_VERIFY: one iteration writes an element of 'value' that another uses
    // CHECK: remove the clause 'independent'
#pragma gp offload independent
    for (int i = 0; i < LENGTH; i++)
        value[i] = value[from[i]];
}
