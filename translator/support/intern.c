#include "support/intern.h"

#include <search.h>
#include <string.h>

static int compare_strings(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *intern(const char *string)
{
    static void *tree;
    return *(const char **)tsearch(string, &tree, compare_strings);
}
