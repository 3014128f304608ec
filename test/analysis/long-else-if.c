// A long chain of tests of data is analysed well within the usual effort.
// RUN: %gpcc --emit-cuda %s | FileCheck %s
// CHECK: __global__ void classify_line
#define TEST(k) if (value[i] < (k)) bin[i] = (k); else
#define TEST_4(k) TEST(k) TEST(k + 1) TEST(k + 2) TEST(k + 3)
#define TEST_16(k) TEST_4(k) TEST_4(k + 4) TEST_4(k + 8) TEST_4(k + 12)
#define TEST_64(k) TEST_16(k) TEST_16(k + 16) TEST_16(k + 32) TEST_16(k + 48)

void classify(int n, const double *value, int *bin)
{
#pragma gp offload
    for (int i = 0; i < n; i++) {
        TEST_64(0) TEST_64(64) TEST_64(128) TEST_64(192) bin[i] = -1;
    }
}
