// Tables of dynamic programming are filled as wavefronts. The first of equal maxima still wins.
// RUN: %gpcc -O2 -fgp-sim -fgp-info %s -o %t 2>&1 | FileCheck %s
// RUN: %agree --exact --sequential-allowed %s
// RUN: env GP_DEVICE=sim GP_VERIFY=1 %t
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { LONGEST = 700 };
static char first[LONGEST], second[LONGEST];
static int table[LONGEST + 1][LONGEST + 1];

static int least(int a, int b)
{
    return a < b ? a : b;
}

static void local_alignment(int n, int m)
{
    int best = 0, best_i = 0, best_j = 0;
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded as a wavefront over 'i', 'j'
    // CHECK: remark: 'best' is a reduction (argmax)
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++) {
            int score = table[i - 1][j - 1] + (first[i - 1] == second[j - 1] ? 2 : -3);
            score = MAX(score, MAX(table[i - 1][j], table[i][j - 1]) - 4);
            table[i][j] = MAX(score, 0);
            if (table[i][j] > best) {
                best = table[i][j];
                best_i = i;
                best_j = j;
            }
        }
    printf("%d at %d, %d\n", best, best_i, best_j);
}

// Each row sets its own border first.
static void edit_distance(int n, int m, int *cost)
{
    for (int j = 0; j <= m; j++)
        cost[j] = j;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded as a wavefront
    for (int i = 1; i <= n; i++) {
        int *row = cost + i * (m + 1), *above = row - (m + 1);
        row[0] = above[0] + 1;
        for (int j = 1; j <= m; j++)
            row[j] = least(above[j - 1] + (first[i - 1] != second[j - 1]), least(above[j], row[j - 1]) + 1);
    }
    printf("%d edits\n", cost[n * (m + 1) + m]);
}

static void common_subsequence(int n, int m)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded as a wavefront
    for (int i = 0; i <= n; i++)
        for (int j = 0; j <= m; j++)
            if (i == 0 || j == 0)
                table[i][j] = 0;
            else if (first[i - 1] == second[j - 1])
                table[i][j] = table[i - 1][j - 1] + 1;
            else
                table[i][j] = MAX(table[i - 1][j], table[i][j - 1]);
    printf("%d in common\n", table[n][m]);
}

// Only half of the table is used.
static void longest_palindrome(int n)
{
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded as a wavefront
    for (int i = n - 1; i >= 0; i--) {
        table[i][i] = 1;
        for (int j = i + 1; j < n; j++)
            table[i][j] = first[i] != first[j] ? MAX(table[i + 1][j], table[i][j - 1])
                                               : 2 + (j > i + 1 ? table[i + 1][j - 1] : 0);
    }
    printf("a palindrome of %d\n", table[0][n - 1]);
}

int main(void)
{
    static const int sizes[][2] = {{1, 1}, {70, 1}, {2, 65}, {129, 31}, {333, 699}};
    static int cost[(LONGEST + 1) * (LONGEST + 1)];
    for (int i = 0; i < LONGEST; i++) {
        first[i] = "ACGT"[i * i % 37 % 4];
        second[i] = "ACGT"[i * i * i % 41 % 4];
    }
    edit_distance(5, 0, cost);
    for (int k = 0; k < 5; k++) {
        common_subsequence(sizes[k][0], sizes[k][1]);
        local_alignment(sizes[k][0], sizes[k][1]);
        edit_distance(sizes[k][0], sizes[k][1], cost);
        longest_palindrome(sizes[k][1]);
    }
}
