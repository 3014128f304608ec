/* Read-only pointer chasing over individually allocated nodes: a recursive tree search and hash chains. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define ITEMS 701
#define CHAINS 53
#define QUERIES 4001
struct node { int key; double value; struct node *left, *right, *next; };

static const struct node *search(const struct node *n, int key)
{
    if (n == NULL || n->key == key)
        return n;
    return search(key < n->key ? n->left : n->right, key);
}

int main(void)
{
    static double found[QUERIES], below[QUERIES];
    struct node *root = NULL, *chain[CHAINS] = {NULL};
    double sf = 0, sb = 0;
    int misses = 0;

    for (int i = 0; i < ITEMS; i++) {
        struct node *n = calloc(1, sizeof *n), **slot = &root;
        n->key = (i * 773 + 1000) % 2003;
        n->value = 1.0 + 0.01 * i;
        while (*slot)
            slot = n->key < (*slot)->key ? &(*slot)->left : &(*slot)->right;
        *slot = n;
        n->next = chain[n->key % CHAINS];
        chain[n->key % CHAINS] = n;
    }
#pragma gp offload
    for (int q = 0; q < QUERIES; q++) {
        const struct node *hit = search(root, q * 7 % 2003);
        if (hit)
            found[q] = hit->value;
        else
            misses++;
    }
#pragma gp offload
    for (int q = 0; q < QUERIES; q++)
        for (struct node *n = chain[q % CHAINS]; n; n = n->next)
            if (n->key < q)
                below[q] += n->value;
    for (int q = 0; q < QUERIES; q++) {
        sf += found[q] * (q % 77 + 1);
        sb += below[q] * (q % 77 + 1);
    }
    printf("tree %.10e misses %d\nchains %.10e\n", sf, misses, sb);
    for (int c = 0; c < CHAINS; c++)
        while (chain[c]) {
            struct node *n = chain[c];
            chain[c] = n->next;
            free(n);
        }
    return 0;
}
