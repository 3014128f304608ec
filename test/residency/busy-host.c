// Host code that reports node by node gets the data back, and runs at full speed.
// RUN: %agree %s
// RUN: %gpcc -O2 -fgp-sim %s -o %t && env GP_DEVICE=sim GP_PROFILE=%t.json %t && FileCheck %s < %t.json
// The field went home once, so it was uploaded twice.
// CHECK: "bytes_to_device": 160000
#include "Inputs/field.h"

typedef struct Node {
    struct Node *left, *right;
    unsigned key;
} Node;

static Node *insert(Node *node, unsigned key)
{
    if (!node) {
        node = calloc(1, sizeof *node);
        node->key = key;
    } else if (key < node->key) {
        node->left = insert(node->left, key);
    } else if (key > node->key) {
        node->right = insert(node->right, key);
    }
    return node;
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    advance(field);
    advance(field);
    Node *root = NULL;
    for (unsigned i = 0; i < 5000; i++)
        root = insert(root, i * 2654435761u >> 22);
    advance(field);
    printf("%g %u\n", field[1], root->right->key);
    free(field);
}
